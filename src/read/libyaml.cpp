#include "read/libyaml.hpp"

#include <new>

#include "value/utf8.hpp"

namespace lamina {
namespace {

/// libyaml asks for 16 KiB at a time, and this many take it about a second.
constexpr std::size_t most_wiped_chunks = 256;
/// With the bytes of NEL, LS and PS, which also end a line.
constexpr std::string_view libyaml_white_space = " \t\r\n\u0085\u2028\u2029";

}  // namespace

Libyaml::Libyaml(std::string_view text) : text_(text) {
  if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
  const auto read = [](void* self, unsigned char* buffer, std::size_t room, std::size_t* size) {
    return static_cast<Libyaml*>(self)->feed(buffer, room, *size) ? 1 : 0;
  };
  yaml_parser_set_input(&parser_, read, this);
  yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
}

Libyaml::~Libyaml() {
  yaml_event_delete(&event_);
  yaml_parser_delete(&parser_);
}

bool Libyaml::feed(unsigned char* buffer, std::size_t room, std::size_t& size) {
  const std::string_view chunk = text_.substr(fed_bytes_, room);
  if (chunk.find_first_not_of(libyaml_white_space) == std::string_view::npos) {
    ++blank_chunks_;
  } else {
    wiped_chunks_ += blank_chunks_;
    // The first chunk after a gap may hold no more than the scalar's last word.
    if (wiped_chunks_ - blank_chunks_ > most_wiped_chunks) excess_ = Excess::white_space;
  }
  if (parser_.tag_directives.top - parser_.tag_directives.start > most_tag_directives + 2)  // `!` and `!!`
    excess_ = Excess::tag_directives;
  size = chunk.copy(reinterpret_cast<char*>(buffer), room);
  fed_bytes_ += size;
  return excess_ == Excess::none;
}

std::string_view Libyaml::typed() {
  const std::size_t start = offset_of(event_.start_mark.index);
  return text_.substr(start, offset_of(event_.end_mark.index) - start);
}

// Marks count characters, not bytes. Each is near the last, so all of them take one pass over the text.
std::size_t Libyaml::offset_of(std::size_t character) {
  passed_bytes_ = character < passed_characters_
                      ? step_back(text_, passed_bytes_, passed_characters_ - character)
                      : step_forward(text_, passed_bytes_, character - passed_characters_);
  passed_characters_ = character;
  return passed_bytes_;
}

}  // namespace lamina
