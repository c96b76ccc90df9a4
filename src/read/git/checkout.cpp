#include "read/git/checkout.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "read/git/process.hpp"
#include "read/overlay.hpp"
#include "read/paths.hpp"
#include "read/workspace.hpp"

namespace lamina {
namespace {

class LeftOutCategory final : public std::error_category {
 public:
  explicit LeftOutCategory(const char* why) noexcept : why_(why) {}
  [[nodiscard]] const char* name() const noexcept override { return "checkout"; }
  [[nodiscard]] std::string message(int /*value*/) const override { return why_; }

 private:
  const char* why_;
};

std::error_code left_out_as_sparse() {
  static const LeftOutCategory category(
      "a sparse checkout left it out; bring it in with `git sparse-checkout add`");
  return {left_out_error, category};
}

std::error_code left_out_as_submodule() {
  static const LeftOutCategory category(
      "its submodule is not checked out; run `git submodule update --init`");
  return {left_out_error, category};
}

class PartialCheckout final : public FileSystem {
 public:
  PartialCheckout(std::shared_ptr<const FileSystem> below, const std::vector<std::string>& sparse,
                  std::vector<std::string> submodules)
      : below_(std::move(below)), submodules_(std::move(submodules)), files_(sparse.begin(), sparse.end()) {
    for (std::string_view path : sparse) {
      for (FileKind kind = FileKind::file; path.size() > 1; kind = FileKind::folder, path = folder_of(path)) {
        if (!folders_[std::string(folder_of(path))].emplace(base_name(path), kind).second) break;
      }
    }
  }

  std::string read(const std::string& path, std::size_t limit, Access access,
                   std::error_code& error) const override {
    std::string bytes = below_->read(path, limit, access, error);
    if (error != std::errc::no_such_file_or_directory) return bytes;
    const std::string real = resolve(path);
    if (files_.contains(real)) error = left_out_as_sparse();
    if (folders_.contains(real)) error = make_error_code(std::errc::is_a_directory);
    if (is_in_submodule(real)) error = left_out_as_submodule();
    return {};
  }

  std::string real_path(const std::string& path, std::error_code& error) const override {
    std::string real = below_->real_path(path, error);
    if (!error || own_kind(real = resolve(path)) == FileKind::missing) return error ? "" : real;
    error.clear();
    return real;
  }

  std::vector<FolderEntry> list(const std::string& folder, std::error_code& error) const override {
    std::vector<FolderEntry> entries = below_->list(folder, error);
    const std::string real = resolve(folder);
    if (is_in_submodule(real)) error = left_out_as_submodule();
    const auto own = folders_.find(real);
    if (own == folders_.end()) return entries;
    if (error == std::errc::no_such_file_or_directory) error.clear();
    std::map<std::string, FileKind> absent = own->second;
    for (const FolderEntry& entry : entries) absent.erase(entry.name);
    for (const auto& [name, kind] : absent) entries.push_back({name, kind});
    return entries;
  }

  [[nodiscard]] FileKind kind(const std::string& path) const override {
    const FileKind kind = below_->kind(path);
    return kind != FileKind::missing ? kind : own_kind(resolve(path));
  }

 private:
  [[nodiscard]] std::string resolve(const std::string& path) const { return real_path_so_far(*below_, path); }

  [[nodiscard]] bool is_in_submodule(const std::string& real) const {
    return std::ranges::any_of(submodules_, [&](const std::string& root) { return is_within(real, root); });
  }

  /// What a submodule holds is not known, and stays missing until it is read.
  [[nodiscard]] FileKind own_kind(const std::string& real) const {
    if (files_.contains(real)) return FileKind::file;
    return folders_.contains(real) ? FileKind::folder : FileKind::missing;
  }

  std::shared_ptr<const FileSystem> below_;
  std::vector<std::string> submodules_;
  std::set<std::string> files_;
  std::map<std::string, std::map<std::string, FileKind>> folders_;
};

std::string text_if_any(const FileSystem& files, const std::string& path) {
  constexpr std::size_t most_bytes = 16 * limits::mebibyte;
  std::error_code ignored;
  return files.read(path, most_bytes, FileSystem::Access::strict, ignored);
}

/// The values of a setting in the text of a git configuration, as git itself writes it.
std::vector<std::string> git_settings(std::string_view text, std::string_view start) {
  std::vector<std::string> values;
  while (!text.empty()) {
    std::string_view line = take_git_field(text, '\n');
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (line.starts_with(start))
      values.emplace_back(line.substr(start.size(), line.find('\r') - start.size()));
  }
  return values;
}

/// The patterns stay when a sparse checkout is turned off, and git may then be absent or unwilling.
bool is_sparse(const FileSystem& files, const std::string& work_tree) {
  std::string git_folder = join_path(work_tree, ".git");
  for (const std::string& elsewhere : git_settings(text_if_any(files, git_folder), "gitdir: "))
    git_folder = join_path(work_tree, elsewhere);
  if (files.kind(join_path(git_folder, "info/sparse-checkout")) == FileKind::missing) return false;
  const std::string own = text_if_any(files, join_path(git_folder, "config.worktree"));
  return own.find("sparseCheckout = false") == std::string::npos;
}

// `TAG PATH`, where `S` is for a file that git overlooks.
std::vector<std::string> sparse_files(const FileSystem& files, const std::string& work_tree) {
  std::vector<std::string> paths;
  if (!is_sparse(files, work_tree)) return paths;
  const std::string index = list_git_files(work_tree, {"-t"});
  for (std::string_view rest = index; !rest.empty();) {
    const std::string_view line = take_git_field(rest, '\0');
    if (line.starts_with("S ")) paths.push_back(join_path(work_tree, line.substr(2)));
  }
  return paths;
}

std::vector<std::string> empty_submodules(const FileSystem& files, const std::string& work_tree) {
  std::vector<std::string> paths;
  for (const std::string& name :
       git_settings(text_if_any(files, join_path(work_tree, ".gitmodules")), "path = ")) {
    std::string path = fold_path(join_path(work_tree, name));
    std::error_code error;
    if (files.kind(join_path(path, ".git")) == FileKind::missing && files.list(path, error).empty() && !error)
      paths.push_back(std::move(path));
  }
  return paths;
}

}  // namespace

std::shared_ptr<const FileSystem> with_left_out(std::shared_ptr<const FileSystem> files,
                                                const std::string& folder) {
  const std::optional<std::string> work_tree = find_work_tree(*files, folder);
  if (!work_tree) return files;
  const std::vector<std::string> sparse = sparse_files(*files, *work_tree);
  std::vector<std::string> submodules = empty_submodules(*files, *work_tree);
  if (sparse.empty() && submodules.empty()) return files;
  return std::make_shared<PartialCheckout>(std::move(files), sparse, std::move(submodules));
}

}  // namespace lamina
