#include "model/levels.hpp"

#include <algorithm>
#include <set>

#include "read/glob.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

/// A glob's piece and a name's piece, which need not start a component.
bool piece_fits(std::string_view glob, std::string_view text) {
  if (glob.find_first_of("*?[\\") == std::string_view::npos) return glob == text;
  return std::ranges::count(glob, '/') == std::ranges::count(text, '/') &&
         matches_file_name(format("-{}", glob), format("-{}", text));
}

/// Each placeholder takes as much as it can, but no `/`.
class Filling {
 public:
  Filling(const LevelPath& path, std::string_view name)
      : path_(path), name_(name), values_(path.parts.size()) {}

  std::optional<std::vector<std::string>> find() && {
    return fits(0, 0) ? std::optional(std::move(values_)) : std::nullopt;
  }

 private:
  bool fits(std::size_t part, std::size_t start) {
    if (part == path_.parts.size()) return piece_fits(path_.end, name_.substr(start));
    if (dead_ends_.contains({part, start})) return false;
    for (std::size_t from = start; from < name_.size(); ++from) {
      if (!piece_fits(path_.parts[part].glob, name_.substr(start, from - start))) continue;
      for (std::size_t to = std::min(name_.find('/', from), name_.size()); to > from; --to) {
        if (!fits(part + 1, to)) continue;
        values_[part] = name_.substr(from, to - from);
        return true;
      }
    }
    dead_ends_.emplace(part, start);
    return false;
  }

  const LevelPath& path_;
  std::string_view name_;
  std::set<std::pair<std::size_t, std::size_t>> dead_ends_;
  std::vector<std::string> values_;
};

}  // namespace

std::string LevelPath::glob() const {
  std::string text;
  for (const Part& part : parts) text += part.glob + '*';
  return text + end;
}

std::vector<std::string> globs_of(const std::vector<LevelPath>& levels) {
  std::vector<std::string> globs;
  globs.reserve(levels.size());
  for (const LevelPath& level : levels) globs.push_back(level.glob());
  return globs;
}

bool LevelPath::is_for_one_host() const {
  return !is_elsewhere && std::ranges::any_of(parts, [](const Part& part) {
    return part.holds == Holds::name || part.holds == Holds::short_name;
  });
}

std::optional<std::vector<std::string>> LevelPath::fill_for(std::string_view name) const {
  return Filling(*this, name).find();
}

}  // namespace lamina
