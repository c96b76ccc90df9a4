#include "read/git/files.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "read/git/blobs.hpp"
#include "read/paths.hpp"
#include "value/failure.hpp"

namespace lamina {
namespace {

using GitForm = GitListing::Item::Form;

constexpr int most_links_in_a_path = 40;  // as in Linux

}  // namespace

/// The project's own, or a submodule at the commit that its parent names.
struct GitFiles::Repository {
  Repository(std::string root, const GitTree& tree)
      : root(std::move(root)), tree(tree), listing(tree), blobs(tree) {}

  [[nodiscard]] std::optional<std::string_view> inside(std::string_view path) const {
    if (!is_within(path, root)) return std::nullopt;
    path.remove_prefix(root.size());
    return path.substr(path.starts_with('/') ? 1 : 0);
  }

  std::string root;  ///< where its files stand
  GitTree tree;
  GitListing listing;
  GitBlobs blobs;
};

/// What stands at a path whose folders are no links.
struct GitFiles::Found {
  std::string path;
  std::optional<GitForm> form;             ///< nothing if it is missing; a submodule is a folder
  const GitListing::Item* item = nullptr;  ///< null if it is the disk's
  Repository* repository = nullptr;        ///< null outside the work tree

  [[nodiscard]] std::string_view name() const { return repository->inside(path).value(); }
};

GitFiles::GitFiles(const std::string& work_tree, const GitTree& tree)
    : top_(std::make_unique<Repository>(work_tree, tree)) {}

GitFiles::~GitFiles() = default;

void GitFiles::borrow(const std::string& path) {
  if (const auto name = top_->inside(path)) top_->listing.treat_as_ignored(*name);
}

const GitListing::Item* GitFiles::top_item(std::string_view path) const {
  const std::optional<std::string_view> name = top_->inside(path);
  return name ? top_->listing.find(*name) : nullptr;
}

bool GitFiles::holds(const std::string& path) const { return top_item(path) != nullptr; }

bool GitFiles::is_submodule(const std::string& path) const {
  const GitListing::Item* item = top_item(path);
  return item != nullptr && item->form == GitForm::submodule;
}

bool GitFiles::shares(const std::string& path, const GitFiles* other) const {
  const GitListing::Item* own = top_item(path);
  if (own == nullptr || own->form != GitForm::file) return false;
  if (other == nullptr) return own->is_on_disk;
  const GitListing::Item* others = other->top_item(path);
  return others != nullptr && others->form == GitForm::file && others->id == own->id;
}

GitFiles::Repository& GitFiles::submodule(const Repository& parent, std::string_view name) const {
  check();
  const std::string root = join_path(parent.root, name);
  const std::lock_guard lock(mutex_);
  std::unique_ptr<Repository>& known = submodules_[root];
  if (known == nullptr)
    known = std::make_unique<Repository>(
        root, find_submodule_tree(parent.tree, name, parent.listing.find(name)->id));
  return *known;
}

// A submodule is opened only for what lies inside it, so that one which no layer needs may be absent.
GitFiles::Found GitFiles::look_at(const std::string& path, Repository& repository) const {
  const GitListing& listing = repository.listing;
  const std::optional<std::string_view> name = repository.inside(path);
  if (name) {
    if (const GitListing::Item* item = listing.find(*name))
      return {path, item->form == GitForm::submodule ? GitForm::folder : item->form, item, &repository};
    std::string_view held = folder_of(*name);
    while (listing.find(held) == nullptr) held = folder_of(held);
    if (listing.find(held)->form == GitForm::submodule) return look_at(path, submodule(repository, held));
  }
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return {path};
  const GitForm form = S_ISLNK(status.st_mode)   ? GitForm::link
                       : S_ISDIR(status.st_mode) ? GitForm::folder
                                                 : GitForm::file;
  if (!name) return {path, form};
  // `.git` marks the boundary. A file that is merely untracked is new, so the tree lacks it.
  const bool is_disks =
      *name == ".git" || !listing.ignored_part(*name).empty() || listing.holds_ignored(*name);
  return is_disks ? Found{path, form, nullptr, &repository} : Found{path};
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
  if (target.empty()) target = link.repository->blobs.link_target(link.item->id, link.name());
  if (target.empty()) error = std::make_error_code(std::errc::no_such_file_or_directory);
  return target;
}

GitFiles::Found GitFiles::walk(std::string_view path, bool follow_last, std::error_code& error) const {
  const auto stop = [&](std::errc cause) {
    error = std::make_error_code(cause);
    return Found{};
  };
  const std::optional<std::string_view> name = top_->inside(path);
  Found at = look_at(name ? top_->root : "/", *top_);
  std::string rest(name.value_or(path));
  for (int links = 0; !rest.empty();) {
    const std::size_t end = std::min(rest.find('/'), rest.size());
    const std::string step = rest.substr(0, end);
    const bool is_last = end == rest.size();
    rest.erase(0, end + 1);
    if (at.form != GitForm::folder) return stop(std::errc::not_a_directory);
    if (step.empty() || step == ".") continue;

    Found next = look_at(step == ".." ? fold_path(at.path + "/..") : join_path(at.path, step), *top_);
    if (!next.form) return stop(std::errc::no_such_file_or_directory);
    if (next.form != GitForm::link || (is_last && !follow_last)) {
      at = std::move(next);
      continue;
    }
    if (++links > most_links_in_a_path) return stop(std::errc::too_many_symbolic_link_levels);
    rest.insert(0, link_target(next, error) + (is_last ? "" : "/"));
    if (error) return {};
    if (rest.starts_with('/')) at = look_at("/", *top_);
  }
  return at;
}

GitFiles::Found GitFiles::resolve(const std::string& path, bool follow_last, std::error_code& error) const {
  error.clear();
  const GitListing::Item* item = top_item(path);
  if (item != nullptr && item->form == GitForm::file) return {path, item->form, item, top_.get()};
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
            file.repository->blobs.checked_out(file.item->id, file.name(), limit)) {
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

  DiskRead record{DiskRead::Why::outside, found.path};
  if (const Repository* holder = found.repository)
    record = {DiskRead::Why::untracked, join_path(holder->root, holder->listing.ignored_part(found.name()))};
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
  Found found = resolve(folder, true, error);
  if (!error && found.form != GitForm::folder) error = std::make_error_code(std::errc::not_a_directory);
  if (error) return {};

  if (found.item != nullptr && found.item->form == GitForm::submodule) {
    try {
      found = look_at(found.path, submodule(*found.repository, found.name()));
    } catch (const Failure&) {
      remember_fault(error);
      return {};
    }
  }
  std::vector<FolderEntry> entries;
  if (found.item != nullptr) {
    for (const auto& [name, form] : found.item->names)
      entries.push_back(
          {std::string(name), form == GitForm::file ? FileKind::file : kind(join_path(found.path, name))});
  }
  std::error_code disk_error;
  for (FolderEntry& entry : disk_->list(found.path, disk_error)) {
    if (found.item != nullptr &&
        found.repository->listing.find(join_path(found.name(), entry.name)) != nullptr)
      continue;
    const std::string path = join_path(found.path, entry.name);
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
