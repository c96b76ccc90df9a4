#include "frontends/salt/roots.hpp"

#include <algorithm>

#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina::salt {
namespace {

/// Links to folders can lead to one folder in exponentially many ways.
constexpr std::size_t most_listed_names = 1'000'000;

void sort_once_each(std::vector<std::string>& names) {
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
}

}  // namespace

FileName Roots::inside(const NamedFile& root) {
  return {join_path(root.file.name, "."), join_path(root.file.path, ".")};
}

FileName Roots::in(const NamedFile& root, std::string_view name) const {
  return workspace_.locate(name, inside(root));
}

std::optional<FileName> Roots::find(std::string_view name) const {
  const std::string folded = fold_path(name);
  if (folded.starts_with('/') || folded.starts_with("../") || folded.find('\0') != std::string::npos)
    return std::nullopt;
  for (const NamedFile& root : folders_) {
    FileName file = in(root, folded);
    const FileKind kind = workspace_.files().kind(file.path);
    if (kind == FileKind::file || (kind == FileKind::missing && workspace_.exists(file))) return file;
  }
  return std::nullopt;
}

void Roots::list(const NamedFile& root, const std::string& folder, std::vector<std::string>& above,
                 std::vector<std::string>& names) const {
  const FileName here = in(root, join_path(folder, "."));
  if (std::ranges::find(above, here.path) != above.end()) return;
  above.push_back(here.path);
  for (const FolderEntry& entry : workspace_.list(here, root.asked_at)) {
    if (entry.name == ".git") continue;
    // A folder counts toward the limit too.
    names.push_back(entry.kind == FileKind::file ? join_path(folder, entry.name) : "");
    if (names.size() > most_listed_names)
      fail(format("{} holds more than the limit of 1 million names", root.file.name), {root.asked_at});
    if (entry.kind == FileKind::folder) list(root, join_path(folder, entry.name), above, names);
  }
  above.pop_back();
}

void Roots::list_once() const {
  const std::lock_guard lock(mutex_);
  if (is_listed_) return;
  std::vector<std::string> names;
  std::vector<std::string> above;
  for (const NamedFile& root : folders_) list(root, "", above, names);
  std::erase(names, "");
  names_ = std::move(names);
  sort_once_each(names_);
  for (std::string name : names_) {
    if (!name.ends_with(".sls")) continue;
    name.resize(name.size() - std::string_view(name.ends_with("/init.sls") ? "/init.sls" : ".sls").size());
    std::replace(name.begin(), name.end(), '/', '.');
    sls_names_.push_back(std::move(name));
  }
  sort_once_each(sls_names_);
  is_listed_ = true;
}

const std::vector<std::string>& Roots::names() const {
  list_once();
  return names_;
}

const std::vector<std::string>& Roots::sls_names() const {
  list_once();
  return sls_names_;
}

std::string Roots::describe() const {
  std::string text;
  for (const NamedFile& root : folders_)
    add_listed(text, root.file.name == "." ? "the project's folder" : root.file.name, " or ");
  return text;
}

}  // namespace lamina::salt
