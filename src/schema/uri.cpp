#include "schema/uri.hpp"

#include <algorithm>
#include <charconv>

#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina::schema {

std::string_view scheme_of(std::string_view uri) {
  const std::size_t end = uri.find_first_of(":/?#");
  return end != std::string_view::npos && uri[end] == ':' ? uri.substr(0, end) : std::string_view{};
}

std::string resolve_uri(std::string_view base, std::string_view reference) {
  if (reference.empty()) return std::string(base);
  if (!scheme_of(reference).empty()) return std::string(reference);
  if (reference.starts_with("//")) return format("{}:{}", scheme_of(base), reference);
  base = base.substr(0, base.find('?'));
  const std::size_t slashes = base.find("//");
  const std::size_t path_start = slashes == std::string_view::npos
                                     ? base.find(':') + 1
                                     : std::min(base.find('/', slashes + 2), base.size());
  const std::string_view folder = folder_of(base.substr(path_start));
  std::string path = fold_path(join_path(folder.empty() ? "/" : folder, reference));
  if (reference.ends_with('/') && !path.ends_with('/')) path += '/';
  return format("{}{}", base.substr(0, path_start), path);
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned byte = 0;
    const char* const digits = text.data() + at + 1;
    if (text[at] == '%' && at + 2 < text.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      decoded += static_cast<char>(byte);
      at += 2;
    } else {
      decoded += text[at];
    }
  }
  return decoded;
}

}  // namespace lamina::schema
