#include "fleet/folder_guard.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina {

FolderGuard::FolderGuard(std::shared_ptr<const FileSystem> files, const std::string& path, std::string name)
    : files_(std::move(files)),
      folder_(resolve(path)),
      name_(std::move(name)),
      is_new_(files_->kind(folder_) == FileKind::missing) {}

std::string FolderGuard::resolve(const std::string& path) const {
  std::error_code error;
  std::string real = files_->real_path(path, error);
  if (!error || path == "/") return real;
  // What is missing may be undone by a `..`, and lead to a link after all.
  std::string folded = fold_path(join_path(resolve(std::string(folder_of(path))), base_name(path)));
  std::error_code still_missing;
  real = files_->real_path(folded, still_missing);
  return still_missing ? folded : real;
}

void FolderGuard::protect(const Fleet& fleet, std::vector<std::string> targets) {
  targets_ = std::move(targets);
  std::sort(targets_.begin(), targets_.end());
  if (targets_.empty()) return;
  for (const std::string& pattern : fleet.hierarchy().patterns())
    check_pattern(pattern, fleet.workspace().folder());
  for (const FileName& file : fleet.inventory().files(0)) {
    const std::string_view name = base_name(file.path);
    if (folder_of(file.path) == folder_ && name.substr(0, name.rfind('.')) == fleet.inventory().name(0)) {
      refuse(targets_.front(), "that folder is the inventory");
    }
  }
  check();
}

void FolderGuard::check_pattern(const std::string& pattern, const std::string& project) const {
  // The folders before the first wildcard may be links.
  const std::size_t wildcard = pattern.find_first_of("*?[\\");
  const std::size_t rest = pattern.rfind('/', wildcard) + 1;
  const std::string start = resolve(join_path(project, pattern.substr(0, rest) + '.'));
  const std::string whole = fold_path(join_path(escape_glob(start), pattern.substr(rest)));
  if (fnmatch(std::string(folder_of(whole)).c_str(), folder_.c_str(), FNM_PATHNAME) != 0) return;
  const std::string last(base_name(whole));
  for (const std::string& target : targets_) {
    if (fnmatch(last.c_str(), target.c_str(), 0) == 0)
      refuse(target, format("it fits the layer `{}`", pattern));
  }
}

void FolderGuard::check() const {
  if (!suspect_) return;
  const std::scoped_lock lock(mutex_);
  for (const std::string& target : targets_) {
    if (read_.contains(target)) refuse(target, "the project reads it");
  }
  suspect_ = false;
}

void FolderGuard::refuse(std::string_view file, std::string_view why) const {
  fail(format("refusing to write `{}`: {}", fold_path(join_path(name_, file)), why), {},
       "give `--out` a folder of its own");
}

bool FolderGuard::was_read(const std::string& file) const {
  const std::scoped_lock lock(mutex_);
  return read_.contains(file);
}

void FolderGuard::note(std::string_view path) const {
  if (folder_of(path) != folder_) return;
  const std::scoped_lock lock(mutex_);
  const std::string& file = *read_.emplace(base_name(path)).first;
  if (std::binary_search(targets_.begin(), targets_.end(), file)) suspect_ = true;
}

std::string FolderGuard::read(const std::string& path, std::size_t limit, Access access,
                              std::error_code& error) const {
  note(path);
  if (access == Access::anything) note(resolve(path));  // for strict access, the caller follows links
  return files_->read(path, limit, access, error);
}

std::string FolderGuard::real_path(const std::string& path, std::error_code& error) const {
  std::string real = files_->real_path(path, error);
  if (!error || !is_new_ || resolve(path) != folder_) return real;
  error.clear();
  return folder_;
}

std::vector<FolderEntry> FolderGuard::list(const std::string& folder, std::error_code& error) const {
  std::vector<FolderEntry> entries = files_->list(folder, error);
  if (targets_.empty() || folder != folder_) return entries;
  error.clear();
  std::erase_if(entries, [&](const FolderEntry& entry) {
    return std::binary_search(targets_.begin(), targets_.end(), entry.name);
  });
  for (const std::string& target : targets_) entries.push_back({target, FileKind::file});
  return entries;
}

}  // namespace lamina
