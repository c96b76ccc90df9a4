#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "value/origin.hpp"

namespace lamina {

/// Takes bytes as they were saved: UTF-8 or UTF-16, with a byte order mark or, for UTF-8, without.
std::shared_ptr<Source> make_source(std::string name, std::string bytes, std::string path = {});

/// Fails at the first byte that is not UTF-8.
void check_utf8(const Source& source);
/// The same, for a part of its text.
void check_utf8(const Source& source, std::string_view part);

inline bool is_encrypted_by_git_crypt(std::string_view bytes) {
  using namespace std::string_view_literals;
  return bytes.starts_with("\0GITCRYPT\0"sv);
}

}  // namespace lamina
