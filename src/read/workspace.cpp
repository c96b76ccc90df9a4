#include "read/workspace.hpp"

#include <algorithm>
#include <cerrno>
#include <mutex>

#include "read/encoding.hpp"
#include "read/glob.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_remembered_folders = 4096;
// `*/../*/../*` visits the same few folders without end.
constexpr std::size_t most_glob_matches = 1'000'000;

bool means_missing(const std::error_code& error) {
  return error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory ||
         error == std::errc::filename_too_long;
}

[[noreturn]] void fail_to_read(const FileName& file, const std::error_code& error, std::size_t limit,
                               const Origin& asked_at) {
  std::string why = error.message();
  if (error == std::errc::is_a_directory) why = "it is a folder, not a file";
  if (error == std::errc::not_supported) why = "it is a device or a pipe, not a regular file";
  if (error == std::errc::too_many_symbolic_link_levels) why = "its symbolic links form a loop";
  if (error == std::errc::file_too_large) {
    why = limit == limits::inventory_bytes
              ? "it is larger than the limit of 1 GiB"
              : format("it is larger than the limit of {} MiB", limit / limits::mebibyte);
  }
  fail({.title = format("cannot read {}: {}", file.name, why),
        .places = {asked_at},
        .error_number = error.value()});
}

// The one name that a component of a glob can match, if it has no wildcard.
std::optional<std::string> literal_of(std::string_view component) {
  std::string name;
  for (std::size_t at = 0; at < component.size(); ++at) {
    if (component[at] == '*' || component[at] == '?' || component[at] == '[') return std::nullopt;
    if (component[at] == '\\' && at + 1 < component.size()) ++at;
    name += component[at];
  }
  return name;
}

}  // namespace

Workspace::Workspace(std::shared_ptr<const FileSystem> files, std::string folder,
                     std::vector<std::string> boundary, SecretFiles is_secret)
    : files_(std::move(files)),
      folder_(std::move(folder)),
      boundary_(std::move(boundary)),
      is_secret_(std::move(is_secret)) {}

void Workspace::map(std::string_view path, const FileName& target) {
  mapped_.try_emplace(fold_path(path), FileName{target.name, fold_path(target.path)});
}

FileName Workspace::locate(std::string_view name) const {
  std::optional<FileName> mapped = find_mapped(name);
  return mapped ? std::move(*mapped) : locate_unmapped(name);
}

std::string Workspace::mapped_path(const std::string& path) const {
  const std::optional<FileName> mapped = find_mapped(path);
  return mapped ? mapped->path : path;
}

std::optional<FileName> Workspace::find_mapped(std::string_view name) const {
  if (mapped_.empty() || !name.starts_with('/')) return std::nullopt;
  const std::string folded = fold_path(name);
  for (const auto& [path, target] : mapped_) {
    // `--map /=root` must not move the project's own files, nor those that it has led to.
    const auto lies_in = [&, size = path.size()](std::string_view inner) {
      return size < inner.size() && is_within(folded, inner);
    };
    if (!is_within(folded, path) || lies_in(folder_) || lies_in(target.path)) continue;
    if (folded == path) return target;
    const std::string inside = relative_path(folded, path);
    return resolve(join_path(target.name, inside), join_path(target.path, inside));
  }
  return std::nullopt;
}

FileName Workspace::locate_unmapped(std::string_view name) const {
  return resolve(name, join_path(folder_, name));
}

std::string Workspace::suggest_map(std::string_view name, const FileName& beside) const {
  if (!name.starts_with('/') || find_mapped(name)) return {};
  const auto advice = [](std::string_view path, std::string_view target) {
    return format("in a checkout, say where it is with `--map {}={}`, or with `map:` in lamina.yaml", path,
                  target);
  };
  // The longest end of the name that is in a folder at or above the file that asks.
  for (std::size_t slash = name.find('/', 1); slash != std::string_view::npos;
       slash = name.find('/', slash + 1)) {
    for (std::string_view folder = beside.name; !folder.empty() && folder != "/";) {
      folder = folder_of(folder);
      const FileName file = locate_unmapped(join_path(folder, name.substr(slash + 1)));
      if (file.path == beside.path || !allows(file.path) || !exists(file)) continue;
      return advice(name.substr(0, slash), folder.empty() ? "." : folder);
    }
  }
  return advice(folder_of(name), "DIR");
}

FileName Workspace::locate(std::string_view name, const FileName& beside) const {
  if (name.starts_with('/') || beside.path.empty() || beside.path.starts_with("/dev/fd/") ||
      beside.path == standard_input)
    return locate(name);
  return resolve(join_path(folder_of(beside.name), name), join_path(folder_of(beside.path), name));
}

FileName Workspace::locate_in(const FileName& folder, std::string_view name) const {
  FileName file = locate(name, {join_path(folder.name, "."), join_path(folder.path, ".")});
  file.named_by_user = folder.named_by_user;
  return file;
}

FileName Workspace::resolve(std::string_view name, const std::string& path) const {
  FileName file{fold_path(name), join_path(real_folder(std::string(folder_of(path))), base_name(path))};
  if (!boundary_.empty() && is_within(file.name, folder_)) file.name = relative_path(file.name, folder_);
  return file;
}

std::string Workspace::real_folder(const std::string& folder) const {
  if (folder == folder_ || folder == "/dev/fd") return folder;
  {
    const std::shared_lock lock(mutex_);
    if (const auto known = real_folders_.find(folder); known != real_folders_.end()) return known->second;
  }
  std::error_code error;
  std::string real = files_->real_path(folder, error);
  if (error) real = folder;  // Reading will meet the same error, and name the file.
  const std::lock_guard lock(mutex_);
  if (real_folders_.size() < most_remembered_folders) real_folders_.emplace(folder, real);
  return real;
}

std::vector<FileName> Workspace::glob(std::string_view pattern, const Origin& asked_at) const {
  return glob(pattern, FileName{}, asked_at);
}

std::vector<FileName> Workspace::glob(std::string_view pattern, const FileName& beside,
                                      const Origin& asked_at) const {
  std::vector<FileName> files;
  for (const std::string& name : glob_names(pattern, beside, asked_at)) files.push_back(locate(name, beside));
  return files;
}

std::vector<std::string> Workspace::glob_names(std::string_view pattern, const FileName& beside,
                                               const Origin& asked_at) const {
  // A broken link matches, as it does a wildcard, so that reading it can say what is wrong.
  const auto is_match = [&](const FileName& file) {
    const FileKind kind = files_->kind(file.path);
    return kind == FileKind::file || (kind == FileKind::missing && exists(file));
  };
  std::vector<std::string> names{pattern.starts_with('/') ? "/" : ""};
  for (std::string_view rest = pattern; !rest.empty();) {
    const std::string component(rest.substr(0, rest.find('/')));
    const bool is_last = component.size() == rest.size();
    rest.remove_prefix(std::min(rest.size(), component.size() + 1));
    const std::optional<std::string> literal = literal_of(component);
    std::vector<std::string> matches;
    for (const std::string& folder : names) {
      if (literal) {
        std::string name = join_path(folder, *literal);
        if (!is_last || is_match(locate(name, beside))) matches.push_back(std::move(name));
        continue;
      }
      for (const FolderEntry& entry : list(locate(join_path(folder, "."), beside), asked_at)) {
        // What cannot be looked at may be either, and going on says what is wrong with it.
        if (entry.kind != (is_last ? FileKind::folder : FileKind::file) &&
            matches_file_name(component, entry.name)) {
          matches.push_back(join_path(folder, entry.name));
        }
      }
      if (matches.size() > most_glob_matches)
        fail("a glob matches more than the limit of 1 million names", {asked_at});
    }
    names = std::move(matches);
  }
  if (!std::ranges::is_sorted(names)) std::ranges::sort(names);
  return names;
}

std::shared_ptr<const Source> Workspace::read(const FileName& file, const Origin& asked_at,
                                              std::size_t limit) const {
  if (file.path.find('\0') != std::string::npos) fail("a file name cannot hold a NUL character", {asked_at});
  std::error_code error;
  std::string bytes;
  bool has_real_path = false;
  if (file.named_by_user) {
    bytes = files_->read(file.path, limit, FileSystem::Access::anything, error);
  } else {
    const bool is_inside = allows(file.path);
    if (!is_inside && files_->kind(file.path) == FileKind::missing) return nullptr;
    if (is_inside) bytes = files_->read(file.path, limit, FileSystem::Access::strict, error);
    has_real_path = is_inside && !error;
    if (!is_inside || error == std::errc::too_many_symbolic_link_levels) {
      error.clear();
      bytes = files_->read(follow_link(file, asked_at), limit, FileSystem::Access::strict, error);
    }
  }
  if (means_missing(error)) return nullptr;
  if (error) fail_to_read(file, error, limit, asked_at);
  if (is_encrypted_by_git_crypt(bytes))
    fail(format("cannot read {}: it is encrypted with git-crypt", file.name), {asked_at},
         "run `git-crypt unlock`");
  std::shared_ptr<Source> source = make_source(file.name, std::move(bytes), file.path);
  source->has_real_path = has_real_path;
  source->is_secret = is_secret_ && is_secret_(files_->real_path(file.path, error));
  return source;
}

std::string Workspace::real_path_of(const Source& source) const {
  if (source.has_real_path || source.path.empty()) return source.path;
  std::error_code error;
  std::string real = files_->real_path(source.path, error);
  return error ? source.path : real;
}

std::string Workspace::follow_link(const FileName& file, const Origin& asked_at) const {
  std::error_code error;
  std::string target = files_->real_path(file.path, error);
  // Taking a broken link for a missing file would drop a layer unseen.
  if (means_missing(error)) {
    fail({.title = format("cannot read {}: it is a link to a file that does not exist", file.name),
          .places = {asked_at},
          .error_number = ENOENT});
  }
  if (error) fail_to_read(file, error, 0, asked_at);
  check_boundary(file, target, asked_at);
  return target;
}

std::vector<FolderEntry> Workspace::list(const FileName& folder, const Origin& asked_at) const {
  std::error_code error;
  std::vector<FolderEntry> entries;
  const std::string real = files_->real_path(folder.path, error);
  if (!error) {
    if (!folder.named_by_user) check_boundary(folder, real, asked_at);
    entries = files_->list(real, error);
  }
  if (error && !means_missing(error)) fail_to_read(folder, error, 0, asked_at);
  std::ranges::sort(entries, {}, &FolderEntry::name);
  return entries;
}

std::shared_ptr<const void> Workspace::recall_any(const FileName& file, std::string_view purpose,
                                                  const std::function<Made<void>()>& make) const {
  const std::string version = is_secret_ ? "" : files_->version(file.path);
  std::error_code error;
  if (version.empty() || !(file.named_by_user || allows(files_->real_path(file.path, error))))
    return make().value;
  return lamina::recall(format("{1}{0}{2}{0}{3}", '\0', file.path, file.name, purpose), version, make);
}

bool Workspace::exists(const FileName& file) const {
  if (files_->kind(file.path) != FileKind::missing) return true;
  std::error_code error;
  if (allows(file.path)) files_->read(file.path, 0, FileSystem::Access::strict, error);
  return error && !means_missing(error);
}

void Workspace::reject_broken_folder(const FileName& file, const Origin& asked_at) const {
  for (std::string folder(folder_of(file.path));
       folder.size() > 1 && files_->kind(folder) == FileKind::missing;
       folder = std::string(folder_of(folder))) {
    if (!allows(folder) || !is_broken_link(*files_, folder)) continue;
    fail({.title = format("cannot look for {}: `{}` is a link to a folder that does not exist", file.name,
                          base_name(folder)),
          .places = {asked_at},
          .error_number = ENOENT});
  }
}

void Workspace::fail_missing(const FileName& file, const Origin& asked_at, std::string hint) const {
  // What follows the `=` may be a password.
  if (const std::size_t equals = file.name.find('='); file.named_by_user && equals != std::string::npos) {
    fail({.title = format("cannot read {}=...: there is no such file", file.name.substr(0, equals)),
          .hint = "to set a value, write --set KEY=YAML; each --set and --fact takes one",
          .error_number = ENOENT});
  }
  std::string suggestion = suggest_name(file);
  fail({.title = format("cannot read {}: there is no such file", file.name),
        .places = {asked_at},
        .hint = suggestion.empty() ? std::move(hint) : std::move(suggestion),
        .error_number = ENOENT});
}

bool Workspace::has_folder(const FileName& folder) const {
  return files_->kind(folder.path) == FileKind::folder;
}

void Workspace::fail_missing_folder(const FileName& folder, const Origin& asked_at, std::string hint) const {
  const std::string suggestion = suggest_name(folder);
  fail({.title = format("there is no folder {}, so this pattern can match nothing", folder.name),
        .places = {asked_at},
        .hint = suggestion.empty() ? std::move(hint) : format("{} If not, {}", suggestion, hint),
        .error_number = ENOENT});
}

std::string Workspace::suggest_name(const FileName& file) const {
  std::error_code ignored;
  std::vector<FolderEntry> entries;
  if (file.named_by_user || allows(file.path))
    entries = files_->list(std::string(folder_of(file.path)), ignored);
  std::vector<std::string_view> names;
  for (const FolderEntry& entry : entries) {
    if (entry.kind != FileKind::missing) names.emplace_back(entry.name);
  }
  std::sort(names.begin(), names.end());
  return did_you_mean(base_name(file.name), names);
}

bool Workspace::allows(std::string_view real_path) const {
  return boundary_.empty() || std::any_of(boundary_.begin(), boundary_.end(), [&](const std::string& root) {
           if (!is_within(real_path, root)) return false;
           const std::string_view inside = real_path.substr(root == "/" ? 0 : root.size());
           return inside.find("/.git/") == std::string_view::npos && !inside.ends_with("/.git");
         });
}

void Workspace::check_boundary(const FileName& file, std::string_view real_path,
                               const Origin& asked_at) const {
  if (allows(real_path)) return;
  fail(
      {.title = format("{} is outside the project's boundary", file.name),
       .places = {asked_at},
       .hint = "if the project should read it, name its folder with --allow DIR",
       .notes = {format("it is {}", real_path), format("the boundary is {}, less .git", boundary_.front())}});
}

bool is_broken_link(const FileSystem& files, const std::string& path) {
  std::error_code error;
  const std::string folder = files.real_path(std::string(folder_of(path)), error);
  if (!error) files.read(join_path(folder, base_name(path)), 0, FileSystem::Access::strict, error);
  return error == std::errc::too_many_symbolic_link_levels;
}

std::optional<std::string> find_work_tree(const FileSystem& files, std::string folder) {
  while (files.kind(join_path(folder, ".git")) == FileKind::missing) {
    if (folder == "/" || folder.empty()) return std::nullopt;
    folder = std::string(folder_of(folder));
  }
  return folder;
}

}  // namespace lamina
