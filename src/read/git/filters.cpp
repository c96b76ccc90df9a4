#include "read/git/filters.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "read/git/process.hpp"
#include "read/paths.hpp"
#include "read/workspace.hpp"

namespace lamina {
namespace {

using FilterNames = std::set<std::string, std::less<>>;

// Each key is `filter.NAME.SETTING`.
FilterNames configured_filters(const std::string& work_tree) {
  const std::string keys =
      run_git(work_tree, {"config", "-z", "--name-only", "--get-regexp", R"(^filter\..+\.)"}).output;
  FilterNames names;
  for (std::string_view rest = keys; !rest.empty();) {
    take_git_field(rest, '.');
    const std::string_view key = take_git_field(rest, '\0');
    names.emplace(key.substr(0, key.rfind('.')));
  }
  names.erase("lfs");
  return names;
}

class FilterAttributes {
 public:
  FilterAttributes(const std::string& work_tree, FilterNames names)
      : work_tree_(work_tree),
        names_(std::move(names)),
        git_(work_tree, {"check-attr", "-z", "--stdin", "filter"}) {}

  // The answer is three fields: the path, `filter` and its value. Without one, hiding is the safe choice.
  bool is_filtered(const std::string& path) {
    if (!is_within(path, work_tree_)) return false;
    const std::lock_guard lock(mutex_);
    git_.send(relative_path(path, work_tree_) + '\0');
    std::string answer;
    while (std::count(answer.begin(), answer.end(), '\0') < 3) {
      if (!git_.receive(answer)) return true;
    }
    answer.pop_back();
    return names_.contains(std::string_view(answer).substr(answer.rfind('\0') + 1));
  }

 private:
  std::string work_tree_;
  FilterNames names_;
  std::mutex mutex_;
  GitProcess git_;
};

using IsFiltered = std::function<bool(const std::string& path)>;

IsFiltered filters_of(const std::string& work_tree) {
  FilterNames names = configured_filters(work_tree);
  if (names.empty()) return {};
  return [attributes = std::make_shared<FilterAttributes>(work_tree, std::move(names))](
             const std::string& path) { return attributes->is_filtered(path); };
}

/// Each submodule has its own configuration and attributes.
class SubmoduleFilters {
 public:
  explicit SubmoduleFilters(std::string top) : top_(std::move(top)) {}

  bool is_filtered(const std::string& path) {
    if (!is_within(path, top_)) return false;
    const std::lock_guard lock(mutex_);
    const IsFiltered& filters = of_folder(std::string(folder_of(path)));
    return filters && filters(path);
  }

 private:
  const IsFiltered& of_folder(const std::string& folder) {
    if (const auto known = by_folder_.find(folder); known != by_folder_.end()) return known->second;
    const std::string work_tree = find_work_tree(*disk(), folder).value_or(top_);
    return by_folder_[folder] = folder == work_tree ? filters_of(folder) : of_folder(work_tree);
  }

  std::string top_;
  std::mutex mutex_;
  std::map<std::string, IsFiltered> by_folder_;
};

}  // namespace

IsFiltered find_filtered_files(const std::string& work_tree) {
  if (disk()->kind(join_path(work_tree, ".gitmodules")) == FileKind::missing) return filters_of(work_tree);
  return [filters = std::make_shared<SubmoduleFilters>(work_tree)](const std::string& path) {
    return filters->is_filtered(path);
  };
}

}  // namespace lamina
