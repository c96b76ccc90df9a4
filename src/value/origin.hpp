#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace lamina {

/// Text that values were read from: a file, standard input or an option such as `--set`.
struct Source : std::enable_shared_from_this<Source> {
  std::string name;              ///< as shown to users
  std::string path;              ///< absolute, with its folder's links resolved; empty if this is no file
  std::string text;              ///< UTF-8, without a byte order mark
  std::size_t value_offset = 0;  ///< in an option, where the YAML of `KEY=YAML` starts
  bool had_byte_order_mark = false;
  bool has_real_path = false;  ///< its file is known to be no link
  /// It is not what its file holds: a template's output, or decrypted text. Nothing in it may be edited.
  bool is_generated = false;
  bool is_template = false;  ///< a program has made its values, or has read it to make some
  bool is_secret = false;    ///< each of its scalars is read as if it were tagged `!secret`

  [[nodiscard]] bool is_json() const { return name.ends_with(".json"); }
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

/// Turns rising byte offsets into origins, in one pass over JSON text.
class Locator {
 public:
  /// `start` is the origin of the byte at `offset`.
  Locator(const Origin& start, std::size_t offset) : origin_(start), offset_(offset) {}
  explicit Locator(const Source& source) : Locator({&source, 1, 1}, 0) {}

  Origin advance_to(std::size_t offset);

 private:
  Origin origin_;
  std::size_t offset_;
};

std::size_t count_bytes(std::string_view text, char byte);

Origin origin_at(const Source& source, std::size_t byte_offset);

/// `file:line`.
std::string to_string(const Origin& origin);

}  // namespace lamina
