#include "value/origin.hpp"

#include <algorithm>

#include "value/format.hpp"
#include "value/utf8.hpp"

namespace lamina {
namespace {

// libyaml also ends a line at NEL, LS and PS, and its line numbers must lead to the right text.
std::size_t line_end_width(std::string_view rest, bool is_yaml) {
  if (rest[0] == '\n') return 1;
  if (rest[0] == '\r') return rest.starts_with("\r\n") ? 2 : 1;
  if (!is_yaml || static_cast<unsigned char>(rest[0]) < 0x80) return 0;
  if (rest.starts_with("\u0085")) return 2;
  return rest.starts_with("\u2028") || rest.starts_with("\u2029") ? 3 : 0;
}

}  // namespace

std::string_view Source::line(std::uint32_t number) const {
  const std::string_view all = text;
  const bool is_yaml = !is_json();
  std::size_t start = 0;
  for (std::size_t at = 0; at < all.size() && number > 0;) {
    const std::size_t width = line_end_width(all.substr(at), is_yaml);
    if (width == 0) {
      ++at;
    } else if (--number == 0) {
      return all.substr(start, at - start);
    } else {
      start = at += width;
    }
  }
  return number == 1 ? all.substr(start) : std::string_view{};
}

// A one-byte tally lets the compiler compare sixteen bytes at once, which std::count does not.
std::size_t count_bytes(std::string_view text, char byte) {
  constexpr std::size_t most_in_a_tally = 240;
  std::size_t count = 0;
  for (std::size_t start = 0; start < text.size(); start += most_in_a_tally) {
    std::uint8_t tally = 0;
    for (const char c : text.substr(start, most_in_a_tally)) tally += c == byte ? 1 : 0;
    count += tally;
  }
  return count;
}

Origin Locator::advance_to(std::size_t offset) {
  const std::string_view text = origin_.source->text;
  const std::string_view passed = text.substr(offset_, offset - offset_);
  origin_.line += count_bytes(passed, '\n');
  for (auto at = passed.find('\r'); at != std::string_view::npos; at = passed.find('\r', at + 1)) {
    if (!text.substr(offset_ + at).starts_with("\r\n")) ++origin_.line;
  }
  const auto line_start =
      std::find_if(passed.rbegin(), passed.rend(), [](char c) { return c == '\n' || c == '\r'; });
  if (line_start != passed.rend()) origin_.column = 1;
  origin_.column += count_characters({line_start.base(), passed.end()});
  offset_ += passed.size();
  return origin_;
}

Origin origin_at(const Source& source, std::size_t byte_offset) {
  const std::string_view before = std::string_view(source.text).substr(0, byte_offset);
  const bool is_yaml = !source.is_json();
  Origin origin{&source, 1};
  std::size_t start = 0;
  for (std::size_t at = 0; at < before.size();) {
    const std::size_t width = line_end_width(before.substr(at), is_yaml);
    at += std::max<std::size_t>(width, 1);
    if (width == 0) continue;
    ++origin.line;
    start = at;
  }
  origin.column = static_cast<std::uint32_t>(count_characters(before.substr(start)) + 1);
  return origin;
}

std::string to_string(const Origin& origin) {
  if (origin.source == nullptr) return {};
  return origin.line == 0 ? origin.source->name : format("{}:{}", origin.source->name, origin.line);
}

}  // namespace lamina
