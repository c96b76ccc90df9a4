#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace lamina {

/// Text that values were read from: a file, standard input or an option such as `--set`.
struct Source : std::enable_shared_from_this<Source> {
  std::string name;  ///< as shown to users
  std::string path;  ///< absolute, with its folder's links resolved; empty if this is no file
  std::string text;  ///< UTF-8, without a byte order mark

  /// Counted from 1, without its line end. Empty past the last.
  [[nodiscard]] std::string_view line(std::uint32_t number) const;
};

/// Where a value was written. A mapping entry's place is its key. Valid as long as its node is.
struct Origin {
  const Source* source = nullptr;  ///< null for what nobody wrote, such as the `{}` below all layers
  std::uint32_t line = 0;          ///< from 1; 0 means the source as a whole
  std::uint32_t column = 0;        ///< from 1, in characters

  bool operator==(const Origin&) const = default;
};

Origin origin_at(const Source& source, std::size_t byte_offset);

/// `file:line`.
std::string to_string(const Origin& origin);

}  // namespace lamina
