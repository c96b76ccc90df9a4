#pragma once

#include <yaml.h>

#include <cstdint>
#include <string_view>

namespace lamina {

inline std::string_view yaml_text(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : std::string_view{};
}

/// libyaml's events for some UTF-8 text, one at a time.
///
/// libyaml takes quadratic time over three things. The caller must stop at deep nesting. The other two
/// happen inside one event, so they are stopped here, by refusing it more input.
class Libyaml {
 public:
  enum class Excess : std::uint8_t {
    none,
    tag_directives,  ///< it compares each `%TAG` with all before it
    white_space,     ///< at each word of a scalar, it wipes a buffer as long as the longest gap so far
  };
  static constexpr int most_tag_directives = 1000;

  explicit Libyaml(std::string_view text);
  Libyaml(const Libyaml&) = delete;
  Libyaml& operator=(const Libyaml&) = delete;
  ~Libyaml();

  /// False at an error, which excess() or else parser() then describes.
  bool advance() {
    yaml_event_delete(&event_);
    blank_chunks_ = wiped_chunks_ = 0;
    return yaml_parser_parse(&parser_, &event_) != 0;
  }

  const yaml_event_t* operator->() const { return &event_; }
  [[nodiscard]] const yaml_parser_t& parser() const { return parser_; }
  [[nodiscard]] Excess excess() const { return excess_; }
  [[nodiscard]] std::string_view text() const { return text_; }

  /// The source text of the current event, with its tag and its anchor.
  std::string_view typed();
  /// In bytes, for the index of an event's mark.
  std::size_t offset_of(std::size_t character);

 private:
  bool feed(unsigned char* buffer, std::size_t room, std::size_t& size);

  std::string_view text_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::size_t fed_bytes_ = 0;
  std::size_t blank_chunks_ = 0;  ///< fed for this event
  std::size_t wiped_chunks_ = 0;  ///< for each other chunk, the blank ones before it
  Excess excess_ = Excess::none;
  std::size_t passed_characters_ = 0;  ///< with `passed_bytes_`, the last mark that was looked up
  std::size_t passed_bytes_ = 0;
};

}  // namespace lamina
