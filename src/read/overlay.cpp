#include "read/overlay.hpp"

#include <algorithm>

#include "read/paths.hpp"

namespace lamina {
namespace {

class OverlayFiles final : public FileSystem {
 public:
  OverlayFiles(std::shared_ptr<const FileSystem> below, const FileTexts& files) : below_(std::move(below)) {
    for (const auto& [name, text] : files) {
      std::string path = resolve(name);
      files_[path] = text;
      for (FileKind kind = FileKind::file; path.size() > 1; kind = FileKind::folder) {
        std::string folder(folder_of(path));
        folders_[folder].emplace(base_name(path), kind);
        path = std::move(folder);
      }
    }
  }

  std::string read(const std::string& path, std::size_t limit, Access access,
                   std::error_code& error) const override {
    const std::string real = resolve(path);
    const auto found = files_.find(real);
    if (found == files_.end() && below_ != nullptr && !folders_.contains(real))
      return below_->read(path, limit, access, error);
    if (found == files_.end()) {
      error = make_error_code(folders_.contains(real) ? std::errc::is_a_directory : missing);
    } else if (access == Access::strict &&
               real != join_path(resolve(std::string(folder_of(path))), base_name(path))) {
      error = make_error_code(std::errc::too_many_symbolic_link_levels);
    } else {
      error = found->second.size() > limit ? make_error_code(std::errc::file_too_large) : std::error_code{};
    }
    return error ? "" : found->second;
  }

  std::string real_path(const std::string& path, std::error_code& error) const override {
    error.clear();
    if (std::string real = resolve(path); own_kind(real) != FileKind::missing) return real;
    if (below_ != nullptr) return below_->real_path(path, error);
    error = make_error_code(missing);
    return {};
  }

  std::vector<FolderEntry> list(const std::string& folder, std::error_code& error) const override {
    error = below_ != nullptr ? std::error_code{} : make_error_code(missing);
    std::vector<FolderEntry> entries =
        below_ != nullptr ? below_->list(folder, error) : std::vector<FolderEntry>{};
    const auto own = folders_.find(resolve(folder));
    if (own == folders_.end()) return entries;
    if (error == missing) error.clear();
    std::erase_if(entries, [&](const FolderEntry& entry) { return own->second.contains(entry.name); });
    for (const auto& [name, kind] : own->second) entries.push_back({name, kind});
    return entries;
  }

  [[nodiscard]] FileKind kind(const std::string& path) const override {
    const FileKind own = own_kind(resolve(path));
    return own != FileKind::missing || below_ == nullptr ? own : below_->kind(path);
  }

  [[nodiscard]] std::string version(const std::string& path) const override {
    return own_kind(resolve(path)) == FileKind::missing && below_ != nullptr ? below_->version(path) : "";
  }

  [[nodiscard]] bool is_submodule(const std::string& path) const override {
    return below_ != nullptr && below_->is_submodule(path);
  }

 private:
  static constexpr std::errc missing = std::errc::no_such_file_or_directory;

  [[nodiscard]] std::string resolve(const std::string& path) const {
    return below_ != nullptr ? real_path_so_far(*below_, path) : fold_path(path);
  }

  [[nodiscard]] FileKind own_kind(const std::string& real) const {
    if (files_.contains(real)) return FileKind::file;
    return folders_.contains(real) ? FileKind::folder : FileKind::missing;
  }

  std::shared_ptr<const FileSystem> below_;
  FileTexts files_;
  std::map<std::string, std::map<std::string, FileKind>> folders_;
};

}  // namespace

std::string real_path_so_far(const FileSystem& files, const std::string& path) {
  if (path.size() <= 1) return fold_path(path);
  std::error_code error;
  std::string real = files.real_path(path, error);
  return error ? fold_path(join_path(real_path_so_far(files, std::string(folder_of(path))), base_name(path)))
               : real;
}

std::shared_ptr<const FileSystem> overlay(std::shared_ptr<const FileSystem> below, const FileTexts& files) {
  return std::make_shared<OverlayFiles>(std::move(below), files);
}

}  // namespace lamina
