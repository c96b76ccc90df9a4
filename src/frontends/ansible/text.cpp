#include "frontends/ansible/text.hpp"

#include <algorithm>

#include "read/encoding.hpp"
#include "value/failure.hpp"
#include "value/utf8.hpp"

namespace lamina::ansible {

std::string_view strip(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00A0";
  const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && (is_space(text.front()) || text.starts_with(no_break_space)))
    text.remove_prefix(is_space(text.front()) ? 1 : no_break_space.size());
  while (!text.empty() && (is_space(text.back()) || text.ends_with(no_break_space)))
    text.remove_suffix(is_space(text.back()) ? 1 : no_break_space.size());
  return text;
}

Origin Line::origin_of(std::string_view part) const {
  const std::size_t before =
      count_characters({text.data(), static_cast<std::size_t>(part.data() - text.data())});
  return {origin.source, origin.line, origin.column + static_cast<std::uint32_t>(before)};
}

std::vector<Line> content_lines(const Source& source) {
  std::vector<Line> lines;
  std::string_view rest = source.text;
  for (std::uint32_t number = 1; !rest.empty(); ++number) {
    const auto* end = std::find_if(rest.begin(), rest.end(), [](char c) { return c == '\n' || c == '\r'; });
    const Line whole{rest.substr(0, end - rest.begin()), {&source, number, 1}};
    rest.remove_prefix(whole.text.size());
    if (!rest.empty()) rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
    const std::string_view text = strip(whole.text);
    if (text.empty() || text[0] == '#' || text[0] == ';') continue;
    check_utf8(source, text);
    lines.push_back({text, whole.origin_of(text)});
  }
  return lines;
}

}  // namespace lamina::ansible
