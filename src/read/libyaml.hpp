#pragma once

#include <yaml.h>

#include <new>
#include <string_view>

namespace lamina {

inline std::string_view yaml_text(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : std::string_view{};
}

/// libyaml's events for some UTF-8 text, one at a time.
class Libyaml {
 public:
  explicit Libyaml(std::string_view text) : text_(text) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()), text.size());
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
  }
  Libyaml(const Libyaml&) = delete;
  Libyaml& operator=(const Libyaml&) = delete;
  ~Libyaml() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  /// False at an error, which parser() then describes.
  bool advance() {
    yaml_event_delete(&event_);
    return yaml_parser_parse(&parser_, &event_) != 0;
  }

  const yaml_event_t* operator->() const { return &event_; }
  [[nodiscard]] const yaml_parser_t& parser() const { return parser_; }
  [[nodiscard]] std::string_view text() const { return text_; }

  /// The source text of the current event. Marks count characters, not bytes.
  std::string_view typed() {
    const std::size_t start = offset_of(event_.start_mark.index);
    return text_.substr(start, offset_of(event_.end_mark.index) - start);
  }

 private:
  std::size_t offset_of(std::size_t character) {
    for (; passed_characters_ < character && passed_bytes_ < text_.size(); ++passed_characters_) {
      while (++passed_bytes_ < text_.size() && (text_[passed_bytes_] & 0xC0) == 0x80) {
      }
    }
    return passed_bytes_;
  }

  std::string_view text_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::size_t passed_characters_ = 0;
  std::size_t passed_bytes_ = 0;
};

}  // namespace lamina
