#include "report/lint/naming_files.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "read/overlay.hpp"
#include "read/paths.hpp"
#include "value/limits.hpp"
#include "value/text.hpp"

namespace lamina::audit {
namespace {

/// Empty for prose, data and all else that runs nothing.
std::string instructions_in(const FileSystem& files, const std::string& path) {
  constexpr auto endings = std::to_array<std::string_view>(
      {"", ".yaml", ".yml", ".gotmpl", ".toml", ".tf", ".hcl", ".jsonnet", ".sh", ".bash", ".mk"});
  const std::string_view ending = extension_of(base_name(path));
  if (std::ranges::find(endings, ending) == endings.end()) return {};
  std::error_code error;
  std::string text = files.read(path, limits::mebibyte, FileSystem::Access::strict, error);
  // As in Makefile and Jenkinsfile.
  return !ending.empty() || path.ends_with("file") || text.starts_with("#!") ? text : "";
}

/// A name that leads nowhere from its file's folder starts from some other, so only its end is compared.
bool may_mean(const FileSystem& files, std::string_view folder, std::string_view name,
              const std::string& path) {
  const std::string beside = fold_path(join_path(folder, name));
  if (files.kind(beside) == FileKind::file) return real_path_so_far(files, beside) == path;
  for (const std::string_view unknown : {"../", "./", "$"}) {
    if (const std::size_t at = name.rfind(unknown); at != std::string_view::npos)
      name.remove_prefix(std::min(name.find('/', at), name.size()));
  }
  return !name.empty() && path.ends_with((name.starts_with('/') ? "" : "/") + std::string(name));
}

bool names_file(const FileSystem& files, const std::string& candidate, std::string_view text,
                const std::string& path) {
  if (text.find(base_name(path)) == std::string_view::npos) return false;
  for (const std::string_view line : lines_of(text)) {
    if (trimmed(line).starts_with('#') || line.find("lamina lint") != std::string_view::npos) continue;
    for (const std::string& word : split_at(line, " \t\r\n\"'`,;:=<>()[]{}")) {
      if (base_name(word) == base_name(path) && may_mean(files, folder_of(candidate), word, path))
        return true;
    }
  }
  return false;
}

}  // namespace

std::map<std::string, std::string> find_naming_files(const FileSystem& files,
                                                     const std::set<std::string>& paths,
                                                     const std::vector<std::string>& candidates) {
  std::map<std::string, std::string> found;
  for (const std::string& candidate : candidates) {
    const std::string text = instructions_in(files, candidate);
    for (const std::string& path : paths) {
      if (!names_file(files, candidate, text, path)) continue;
      std::string& first = found.try_emplace(path, candidate).first->second;
      first = std::min(first, candidate);
    }
  }
  return found;
}

}  // namespace lamina::audit
