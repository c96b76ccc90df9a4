#include "read/git/files.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "read/paths.hpp"
#include "value/failure.hpp"

namespace lamina {
namespace {

using GitForm = GitListing::Item::Form;

constexpr int most_links_in_a_path = 40;  // as in Linux

std::vector<std::string> paths_within(const std::vector<std::string>& paths, const std::string& folder) {
  std::vector<std::string> relative;
  for (const std::string& path : paths) {
    if (path != folder && is_within(path, folder)) relative.push_back(relative_path(path, folder));
  }
  return relative;
}

}  // namespace

/// What stands at a path whose folders are no links.
struct GitFiles::Found {
  std::string path;
  std::optional<GitForm> form;             ///< nothing if it is missing; never a submodule
  const GitListing::Item* item = nullptr;  ///< null if it is the disk's
};

GitFiles::GitFiles(const std::string& work_tree, const std::string& tree,
                   const std::vector<std::string>& named)
    : work_tree_(work_tree), listing_(work_tree, tree, paths_within(named, work_tree)), blobs_(work_tree) {}

std::optional<std::string_view> GitFiles::inside(std::string_view path) const {
  if (!is_within(path, work_tree_)) return std::nullopt;
  path.remove_prefix(work_tree_.size());
  return path.substr(path.starts_with('/') ? 1 : 0);
}

bool GitFiles::holds(const std::string& path) const {
  const std::optional<std::string_view> name = inside(path);
  return name && listing_.find(*name) != nullptr;
}

GitFiles::DiskRead GitFiles::why_from_disk(const std::string& path) const {
  const std::optional<std::string_view> name = inside(path);
  if (!name) return {DiskRead::Why::outside, path};
  std::string_view held = *name;
  while (listing_.find(held) == nullptr) held = folder_of(held);
  if (listing_.find(held)->form == GitForm::submodule) {
    return {DiskRead::Why::submodule, join_path(work_tree_, held)};
  }
  const std::string_view ignored = listing_.ignored_part(*name);
  return {DiskRead::Why::untracked, ignored.empty() ? "" : join_path(work_tree_, ignored)};
}

// One that is not checked out has no file to read, and would otherwise go unmentioned.
void GitFiles::note_if_submodule(std::string_view folder) const {
  const GitListing::Item* item = listing_.find(folder);
  if (item == nullptr || item->form != GitForm::submodule) return;
  const std::lock_guard lock(mutex_);
  disk_reads_.insert({DiskRead::Why::submodule, join_path(work_tree_, folder)});
}

GitFiles::Found GitFiles::look_at(const std::string& path) const {
  const std::optional<std::string_view> name = inside(path);
  const GitListing::Item* item = name ? listing_.find(*name) : nullptr;
  if (item != nullptr && item->form != GitForm::submodule) return {path, item->form, item};

  if (name) note_if_submodule(folder_of(*name));
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return {path};
  const GitForm form = S_ISLNK(status.st_mode)   ? GitForm::link
                       : S_ISDIR(status.st_mode) ? GitForm::folder
                                                 : GitForm::file;
  // `.git` marks the boundary. A file that is merely untracked is new, so the tree lacks it.
  const bool is_disks =
      !name || *name == ".git" || !why_from_disk(path).path.empty() || listing_.holds_ignored(*name);
  return is_disks ? Found{path, form} : Found{path};
}

std::string GitFiles::link_target(const Found& link, std::error_code& error) const {
  if (link.item == nullptr || link.item->is_on_disk) {
    std::string target = std::filesystem::read_symlink(link.path, error);
    // Under `core.symlinks=false` the disk has a plain file in a link's place.
    if (!error || link.item == nullptr) return target;
    error.clear();
  }
  const std::lock_guard lock(mutex_);
  std::string& target = link_targets_[link.item->id];
  if (target.empty()) target = blobs_.link_target(link.item->id, inside(link.path).value());
  if (target.empty()) error = std::make_error_code(std::errc::no_such_file_or_directory);
  return target;
}

GitFiles::Found GitFiles::walk(std::string_view path, bool follow_last, std::error_code& error) const {
  const auto stop = [&](std::errc cause) {
    error = std::make_error_code(cause);
    return Found{};
  };
  const std::optional<std::string_view> name = inside(path);
  Found at = look_at(name ? work_tree_ : "/");
  std::string rest(name.value_or(path));
  for (int links = 0; !rest.empty();) {
    const std::size_t end = std::min(rest.find('/'), rest.size());
    const std::string step = rest.substr(0, end);
    const bool is_last = end == rest.size();
    rest.erase(0, end + 1);
    if (at.form != GitForm::folder) return stop(std::errc::not_a_directory);
    if (step.empty() || step == ".") continue;

    Found next = look_at(step == ".." ? fold_path(at.path + "/..") : join_path(at.path, step));
    if (!next.form) return stop(std::errc::no_such_file_or_directory);
    if (next.form != GitForm::link || (is_last && !follow_last)) {
      at = std::move(next);
      continue;
    }
    if (++links > most_links_in_a_path) return stop(std::errc::too_many_symbolic_link_levels);
    rest.insert(0, link_target(next, error) + (is_last ? "" : "/"));
    if (error) return {};
    if (rest.starts_with('/')) at = look_at("/");
  }
  return at;
}

GitFiles::Found GitFiles::resolve(const std::string& path, bool follow_last, std::error_code& error) const {
  error.clear();
  const std::optional<std::string_view> name = inside(path);
  const GitListing::Item* item = name ? listing_.find(*name) : nullptr;
  if (item != nullptr && item->form == GitForm::file) return {path, item->form, item};
  try {
    return walk(path, follow_last, error);
  } catch (const Failure&) {
    remember_fault(error);
    return {};
  }
}

std::string GitFiles::read_blob(const Found& file, std::size_t limit, std::error_code& error) const {
  if (file.item->is_on_disk) {
    std::error_code disk_error;
    std::string bytes = disk_->read(file.path, limit, Access::strict, disk_error);
    if (!disk_error) return bytes;
  }
  try {
    check();
    if (std::optional<std::string> bytes =
            blobs_.checked_out(file.item->id, inside(file.path).value(), limit)) {
      return std::move(*bytes);
    }
    error = std::make_error_code(std::errc::file_too_large);
  } catch (const Failure&) {
    remember_fault(error);
  }
  return {};
}

std::string GitFiles::read(const std::string& path, std::size_t limit, Access access,
                           std::error_code& error) const {
  const Found found = resolve(path, access == Access::anything, error);
  if (error) return {};
  if (found.form != GitForm::file) {
    error = std::make_error_code(found.form == GitForm::link ? std::errc::too_many_symbolic_link_levels
                                                             : std::errc::is_a_directory);
    return {};
  }
  if (found.item != nullptr) return read_blob(found, limit, error);

  DiskRead record = why_from_disk(found.path);
  std::string bytes = disk_->read(found.path, limit, access, error);
  const std::lock_guard lock(mutex_);
  disk_reads_.insert(std::move(record));
  return bytes;
}

std::string GitFiles::real_path(const std::string& path, std::error_code& error) const {
  return resolve(path, true, error).path;
}

FileKind GitFiles::kind(const std::string& path) const {
  std::error_code error;
  const Found found = resolve(path, true, error);
  if (error) return FileKind::missing;
  return found.form == GitForm::folder ? FileKind::folder : FileKind::file;
}

std::vector<FolderEntry> GitFiles::list(const std::string& folder, std::error_code& error) const {
  const Found found = resolve(folder, true, error);
  if (!error && found.form != GitForm::folder) error = std::make_error_code(std::errc::not_a_directory);
  if (error) return {};

  if (const auto name = inside(found.path)) note_if_submodule(*name);
  std::vector<FolderEntry> entries;
  if (found.item != nullptr) {
    for (const std::string_view name : found.item->names) {
      entries.push_back({std::string(name), kind(join_path(found.path, name))});
    }
  }
  std::error_code disk_error;
  for (FolderEntry& entry : disk_->list(found.path, disk_error)) {
    const std::string path = join_path(found.path, entry.name);
    if (found.item != nullptr && holds(path)) continue;
    std::error_code absent;
    if (resolve(path, false, absent).form) entries.push_back({std::move(entry.name), kind(path)});
  }
  if (found.item == nullptr) error = disk_error;
  return entries;
}

std::set<GitFiles::DiskRead> GitFiles::disk_reads() const {
  const std::lock_guard lock(mutex_);
  return disk_reads_;
}

void GitFiles::remember_fault(std::error_code& error) const {
  error = std::make_error_code(std::errc::io_error);
  const std::lock_guard lock(mutex_);
  if (!fault_) fault_ = std::current_exception();
}

void GitFiles::check() const {
  const std::lock_guard lock(mutex_);
  if (fault_) std::rethrow_exception(fault_);
}

}  // namespace lamina
