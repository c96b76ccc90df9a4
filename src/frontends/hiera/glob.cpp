#include "frontends/hiera/glob.hpp"

#include <algorithm>
#include <climits>
#include <set>

#include "read/git/checkout.hpp"
#include "read/glob.hpp"
#include "read/paths.hpp"

namespace lamina::hiera {
namespace {

constexpr std::size_t most_alternatives = 10'000;
constexpr std::size_t most_repeats = 50'000;

void check_length(std::string_view pattern, const Origin& origin) {
  if (pattern.size() > PATH_MAX) fail("this glob is longer than a path can be", {origin});
}

/// The first of `stops` that is neither escaped nor inside braces; the size if there is none.
std::size_t find_outside_braces(std::string_view text, std::string_view stops, std::size_t from = 0) {
  std::size_t depth = 0;
  for (std::size_t i = from; i < text.size(); ++i) {
    if (depth == 0 && stops.find(text[i]) != std::string_view::npos) return i;
    if (text[i] == '{') ++depth;
    if (text[i] == '}' && depth > 0) --depth;
    if (text[i] == '\\') ++i;
  }
  return text.size();
}

void add_alternatives(const std::string& pattern, std::vector<std::string>& results, const Origin& origin) {
  const std::size_t open = find_outside_braces(pattern, "{");
  if (open == pattern.size()) {
    if (results.size() == most_alternatives) fail("this glob has over 10,000 alternatives", {origin});
    results.push_back(pattern);
    return;
  }
  const std::size_t close = find_outside_braces(pattern, "}", open + 1);
  if (close == pattern.size()) fail("this glob has a `{` without a `}`", {origin});
  for (std::size_t start = open + 1; start <= close;) {
    const std::size_t end = find_outside_braces(pattern, ",}", start);
    add_alternatives(pattern.substr(0, open) + pattern.substr(start, end - start) + pattern.substr(close + 1),
                     results, origin);
    start = end + 1;
  }
}

class GlobWalk {
 public:
  GlobWalk(const Workspace& workspace, FileKind wanted, const Origin& asked_at)
      : workspace_(workspace), wanted_(wanted), asked_at_(asked_at) {}

  /// Each pattern is what remains of the glob here; an empty one has been matched. There are several only
  /// below a `**/`.
  void visit(const std::string& path, FileKind kind, std::set<std::string> patterns) {
    if (kind == FileKind::missing && !patterns.empty() && is_out_of_reach(workspace_.files(), path))
      static_cast<void>(workspace_.read(workspace_.locate(path), asked_at_));  // fails, and says why
    if (patterns.erase("") != 0 && kind == wanted_) found.push_back(path);
    if (kind != FileKind::folder || patterns.empty()) return;
    if (patterns.size() == 1 && visit_unlisted(path, *patterns.begin())) return;

    const std::vector<FolderEntry> entries = workspace_.list(workspace_.locate(path), asked_at_);
    count_repeats(path, entries.size());
    for (const FolderEntry& entry : entries) {
      std::set<std::string> next;
      for (const std::string& pattern : patterns) advance(path, entry, pattern, next);
      visit(join_path(path, entry.name), entry.kind, std::move(next));
    }
  }

  std::vector<std::string> found;

 private:
  static std::pair<std::string, std::string> split_first(std::string_view pattern) {
    const std::size_t end = find_outside_braces(pattern, "/");
    const std::size_t rest = std::min(pattern.find_first_not_of('/', end), pattern.size());
    return {std::string(pattern.substr(0, end)), std::string(pattern.substr(rest))};
  }

  /// Links and `..` can lead to the same folders an exponential number of times.
  void count_repeats(const std::string& folder, std::size_t names) {
    std::error_code error;
    if (listed_.insert(workspace_.files().real_path(folder, error)).second) return;
    repeats_ += names + 1;
    if (repeats_ > most_repeats)
      fail("this glob comes back to more than the limit of 50,000 names", {asked_at_});
  }

  /// Braces go in written order, and a plain name needs no listing.
  bool visit_unlisted(const std::string& folder, const std::string& pattern) {
    const auto [first, rest] = split_first(pattern);
    if (find_outside_braces(first, "{") < first.size()) {
      for (std::string& choice : expand_braces(pattern, asked_at_)) {
        visit(folder, FileKind::folder, {std::move(choice)});
      }
      return true;
    }
    if (first.find_first_of("*?[\\") != std::string::npos) return false;
    const std::string path = join_path(folder, first);
    visit(path, workspace_.files().kind(path), {rest});
    return true;
  }

  void advance(const std::string& folder, const FolderEntry& entry, std::string_view pattern,
               std::set<std::string>& next) const {
    if (pattern.starts_with("**/") && entry.kind != FileKind::file && !entry.name.starts_with('.') &&
        (entry.kind == FileKind::missing || !is_link(folder, entry.name))) {
      next.emplace(pattern);
    }
    while (pattern.starts_with("**/")) pattern.remove_prefix(3);
    for (const std::string& choice : expand_braces(pattern, asked_at_)) {
      auto [first, rest] = split_first(choice);
      if (matches_file_name(first, entry.name)) next.insert(std::move(rest));
    }
  }

  [[nodiscard]] bool is_link(const std::string& folder, const std::string& name) const {
    std::error_code error;
    const FileSystem& files = workspace_.files();
    return files.real_path(join_path(folder, name), error) != join_path(files.real_path(folder, error), name);
  }

  const Workspace& workspace_;
  FileKind wanted_;
  Origin asked_at_;
  std::set<std::string> listed_;
  std::size_t repeats_ = 0;
};

}  // namespace

bool is_out_of_reach(const FileSystem& files, const std::string& path) {
  std::error_code error;
  files.read(path, 0, FileSystem::Access::strict, error);
  if (error == std::errc::too_many_symbolic_link_levels) files.real_path(path, error);
  return error == std::errc::permission_denied || error.value() == left_out_error;
}

std::vector<std::string> expand_braces(std::string_view pattern, const Origin& origin) {
  check_length(pattern, origin);
  std::vector<std::string> results;
  add_alternatives(std::string(pattern), results, origin);
  return results;
}

std::vector<std::string> ruby_glob(const Workspace& workspace, const std::string& folder,
                                   std::string_view pattern, FileKind wanted, const Origin& asked_at) {
  check_length(pattern, asked_at);
  GlobWalk walk(workspace, wanted, asked_at);
  walk.visit(folder, workspace.files().kind(folder), {std::string(pattern)});
  return std::move(walk.found);
}

}  // namespace lamina::hiera
