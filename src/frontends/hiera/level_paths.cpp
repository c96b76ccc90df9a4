#include "frontends/hiera/level_paths.hpp"

#include <algorithm>

#include "frontends/hiera/glob.hpp"
#include "frontends/hiera/provider.hpp"
#include "frontends/hiera/variables.hpp"
#include "read/paths.hpp"

namespace lamina::hiera {
namespace {

/// lamina's own globs have no `**/`, so it is spelled out to this depth.
constexpr int spelled_depths = 6;
/// Stands on both sides of a variable's number, while braces are expanded and the path is folded.
constexpr char variable_mark = '\x01';

class PathReader {
 public:
  /// `here` is the environment's name, or empty for any.
  PathReader(const Environment& environment, const Level& level, std::string_view here)
      : environment_(environment), level_(level), here_(here) {}

  std::vector<LevelPath> read(const Node& written) {
    const Environment::Folder datadir = environment_.datadir_of(level_);
    if (!datadir.allowed) return {};
    const std::string folder = marked(relative_path(datadir.path, environment_.workspace().folder()), false);
    const bool is_glob = level_.form == Level::Form::globs;
    const std::string name = marked(written.text(), is_glob);
    std::vector<LevelPath> paths;
    for (const std::string& choice : is_glob ? expand_braces(name, written.origin) : std::vector{name}) {
      std::string glob = fold_path(join_path(folder, choice));
      const std::size_t deep = is_glob ? glob.find("**/") : std::string::npos;
      if (deep != std::string::npos) glob.erase(deep, 3);
      paths.push_back(split(glob));
      for (int depth = 0; deep != std::string::npos && depth < spelled_depths; ++depth)
        paths.push_back(split(glob.insert(deep, "*/")));
    }
    return paths;
  }

 private:
  std::string marked(std::string_view text, bool is_glob) {
    std::string glob;
    while (!text.empty()) {
      const auto [literal, name] = take_piece(text);
      std::string plain(literal);
      std::ranges::replace(plain, variable_mark, '?');
      glob += is_glob ? plain : escape_glob(plain);
      if (!name || names_nothing(*name)) continue;
      KeyPath fact = fact_of_variable(*name);
      if (is_environment(fact) && !here_.empty()) {
        glob += escape_glob(here_);
        continue;
      }
      const bool is_mapped = level_.mapped_name != nullptr && fact.front().key == level_.mapped_name->text();
      glob += variable_mark + std::to_string(facts_.size()) + variable_mark;
      facts_.push_back(is_mapped ? fact_of_variable(level_.mapped_list->text()) : std::move(fact));
    }
    return glob;
  }

  [[nodiscard]] LevelPath split(const std::string& glob) const {
    LevelPath path{.is_elsewhere = here_.empty()};
    std::size_t start = 0;
    for (std::size_t open = 0; (open = glob.find(variable_mark, start)) != std::string::npos;) {
      const KeyPath& fact = facts_.at(std::stoul(glob.substr(open + 1)));
      path.parts.push_back({glob.substr(start, open - start), fact, part_of_name(fact), is_built_in(fact)});
      start = glob.find(variable_mark, open + 1) + 1;
    }
    path.end = glob.substr(start);
    return path;
  }

  const Environment& environment_;
  const Level& level_;
  std::string_view here_;
  std::vector<KeyPath> facts_;
};

bool names_environment(std::string_view text) {
  while (!text.empty()) {
    const auto name = take_piece(text).expression;
    if (name && is_environment(fact_of_variable(*name))) return true;
  }
  return false;
}

}  // namespace

bool depends_on_environment(const Environment& environment, const Level& level, const Node& written) {
  return names_environment(written.text()) ||
         (names_environment(level.datadir) && names_environment(environment.folder(level.datadir).path));
}

std::vector<std::string> globs_anywhere(const Environment& environment, const Level& level,
                                        const Node& written) {
  return globs_of(PathReader(environment, level, {}).read(written));
}

std::vector<LevelPath> level_paths(const Environment& environment) {
  std::vector<LevelPath> paths;
  const auto add = [&](const std::vector<Level>& levels, std::string_view module) {
    for (const Level& level : levels) {
      const std::size_t first = paths.size();
      for (const Node* written : level.templates) {
        std::ranges::move(PathReader(environment, level, environment.name()).read(*written),
                          std::back_inserter(paths));
        if (depends_on_environment(environment, level, *written))
          std::ranges::move(PathReader(environment, level, {}).read(*written), std::back_inserter(paths));
      }
      // Modules are many, and ask for much the same facts.
      const std::string name = module.empty() ? describe_level(level, {}) : "some of the modules' data";
      for (std::size_t at = first; at < paths.size(); ++at) paths[at].level = name;
    }
  };
  add(environment.config().hierarchy, {});
  for (const auto& [name, module] : environment.modules()) {
    add(module.config.hierarchy, name);
    add(module.config.default_hierarchy, name);
  }
  return paths;
}

}  // namespace lamina::hiera
