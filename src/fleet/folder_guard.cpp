#include "fleet/folder_guard.hpp"

#include <algorithm>
#include <filesystem>

#include "read/glob.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

constexpr int most_dangling_links = 40;  // as many as Linux follows

/// Unlike a glob's star, a placeholder can stand for a leading dot, so both sides get a letter in front.
bool fits_name(std::string_view pattern, std::string_view name) {
  return matches_file_name(format("x{}", pattern), format("x{}", name));
}

/// Both are absolute and folded.
bool fits_folder(std::string_view pattern, std::string_view folder) {
  for (; pattern != "/" && folder != "/"; pattern = folder_of(pattern), folder = folder_of(folder)) {
    if (!fits_name(base_name(pattern), base_name(folder))) return false;
  }
  return pattern == folder;
}

/// Where a path will lead once the missing folders have been made.
std::string future_path(const FileSystem& files, const std::string& path, int& links) {
  std::error_code error;
  std::string real = files.real_path(path, error);
  if (!error || path == "/") return real;
  // What is missing may be undone by a `..`, and lead to a link after all.
  const std::string folder = future_path(files, std::string(folder_of(path)), links);
  std::string folded = fold_path(join_path(folder, base_name(path)));
  const std::string target = std::filesystem::read_symlink(folded, error);
  if (error || ++links > most_dangling_links) return folded;
  return future_path(files, join_path(folder, target), links);
}

}  // namespace

FolderGuard::FolderGuard(std::shared_ptr<const FileSystem> files, const std::string& path, std::string name)
    : files_(std::move(files)),
      folder_(resolve(path)),
      name_(std::move(name)),
      is_new_(files_->kind(folder_) == FileKind::missing) {}

std::string FolderGuard::resolve(const std::string& path) const {
  int links = 0;
  return future_path(*files_, path, links);
}

void FolderGuard::protect(const Fleet& fleet, std::vector<std::string> targets) {
  targets_ = std::move(targets);
  std::sort(targets_.begin(), targets_.end());
  if (targets_.empty()) return;
  for (const std::string& target : targets_) {
    std::string path = join_path(folder_, target);
    for (FileKind kind = FileKind::file; path != folder_; kind = FileKind::folder) {
      std::string parent(folder_of(path));
      future_[parent].emplace(base_name(path), kind);
      path = std::move(parent);
    }
  }
  for (const std::string& pattern : fleet.model().patterns())
    check_pattern(pattern, fleet.workspace().folder());
  for (const FileName& file : fleet.inventory().files(0)) {
    const std::string_view name = base_name(file.path);
    if (folder_of(file.path) == folder_ && name.substr(0, name.rfind('.')) == fleet.inventory().name(0)) {
      refuse(targets_.front(), "that folder is the inventory");
    }
  }
  if (const auto& own = fleet.own_inventory()) {
    const std::string real = resolve(own->path);
    if (real == folder_) refuse(targets_.front(), "that folder is the inventory");
    note(own->path);
    note(real);
  }
  check();
}

void FolderGuard::check_pattern(const std::string& pattern, const std::string& project) const {
  // The folders before the first wildcard may be links.
  const std::size_t wildcard = pattern.find_first_of("*?[\\");
  const std::size_t rest = pattern.rfind('/', wildcard) + 1;
  const std::string start = resolve(join_path(project, pattern.substr(0, rest) + '.'));
  const std::string whole = fold_path(join_path(escape_glob(start), pattern.substr(rest)));
  for (const auto& [folder, entries] : future_) {
    if (!fits_folder(folder_of(whole), folder)) continue;
    for (const auto& [name, kind] : entries) {
      if (kind == FileKind::file && fits_name(base_name(whole), name))
        refuse(relative_path(join_path(folder, name), folder_), format("it fits the layer `{}`", pattern));
    }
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
  if (!is_within(path, folder_)) return;
  const std::scoped_lock lock(mutex_);
  const std::string& file = *read_.insert(relative_path(path, folder_)).first;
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
  if (!error || (!is_new_ && future_.size() <= 1)) return real;
  std::string future = resolve(path);
  if (future != folder_ && !future_.contains(future)) return real;
  error.clear();
  return future;
}

std::vector<FolderEntry> FolderGuard::list(const std::string& folder, std::error_code& error) const {
  std::vector<FolderEntry> entries = files_->list(folder, error);
  const auto future = future_.find(folder);
  if (future == future_.end()) return entries;
  error.clear();
  std::erase_if(entries, [&](const FolderEntry& entry) { return future->second.contains(entry.name); });
  for (const auto& [name, kind] : future->second) entries.push_back({name, kind});
  return entries;
}

}  // namespace lamina
