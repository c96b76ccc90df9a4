#include "read/paths.hpp"

#include <cstdlib>
#include <filesystem>

#include "os/system.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {

std::string join_path(std::string_view folder, std::string_view name) {
  if (folder.empty() || name.starts_with('/')) return std::string(name);
  std::string path;
  path.reserve(folder.size() + 1 + name.size());
  path.append(folder);
  if (!folder.ends_with('/')) path += '/';
  return path.append(name);
}

std::string_view folder_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? std::string_view{} : path.substr(0, slash == 0 ? 1 : slash);
}

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view extension_of(std::string_view path) {
  const std::string_view name = base_name(path);
  const std::size_t dot = name.rfind('.');
  return dot != std::string_view::npos && dot > name.find_first_not_of('.') ? name.substr(dot) : "";
}

std::string fold_path(std::string_view path) {
  // std::filesystem allocates for each component, and nearly every path is folded already.
  const bool is_folded = !path.starts_with('.') && !path.ends_with('/') &&
                         path.find("/.") == std::string_view::npos &&
                         path.find("//") == std::string_view::npos;
  if (is_folded) return std::string(path);
  std::string folded = std::filesystem::path(path).lexically_normal();
  if (folded.size() > 1 && folded.ends_with('/')) folded.pop_back();
  return folded;
}

std::string relative_path(std::string_view path, std::string_view from_folder) {
  return std::filesystem::path(path).lexically_relative(from_folder);
}

bool is_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/');
}

std::string expand_home(std::string_view name) {
  if (!name.starts_with('~')) return std::string(name);
  const std::string user(name.substr(1, name.find('/') - 1));
  const std::string_view rest = name.substr(1 + user.size());
  if (const char* home = user.empty() ? std::getenv("HOME") : nullptr) return home + std::string(rest);
  const std::optional<std::string> home = os::home_folder(user);
  return home ? *home + std::string(rest) : std::string(name);
}

std::string working_directory() {
  std::error_code error;
  std::string path = std::filesystem::current_path(error);
  if (error) fail(format("cannot find the working directory: {}", error.message()));
  return path;
}

bool is_glob(std::string_view name) { return name.find_first_of("*?") != std::string_view::npos; }

std::string_view fixed_folder_of(std::string_view glob) {
  return folder_of(glob.substr(0, glob.find_first_of("*?[\\")));
}

std::string escape_glob(std::string_view text) {
  std::string glob;
  for (const char c : text) {
    if (c == '*' || c == '?' || c == '[' || c == '\\') glob += '\\';
    glob += c;
  }
  return glob;
}

bool is_plain_file_name(std::string_view name) {
  return !name.empty() && name != "." && name != ".." && name.find('/') == std::string_view::npos &&
         name.find('\0') == std::string_view::npos;
}

std::string with_other_yaml_ending(std::string_view name) {
  if (!name.ends_with(".yaml") && !name.ends_with(".yml")) return {};
  return std::string(name.substr(0, name.rfind('.'))) + (name.ends_with(".yml") ? ".yaml" : ".yml");
}

}  // namespace lamina
