#include "read/yaml_events.hpp"

#include <algorithm>
#include <new>

#include "read/encoding.hpp"
#include "read/yaml_hints.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/utf8.hpp"

namespace lamina {

YamlEvents::YamlEvents(const Source& source, const SourcePart& part)
    : Libyaml(std::string_view(source.text).substr(source.value_offset + part.offset, part.size)),
      source_(source),
      offset_(source.value_offset + part.offset),
      first_line_(part.line),
      first_column_(origin_at(source, source.value_offset).column) {
  reject_inner_byte_order_marks();
}

// Files that were joined have them. libyaml counts one as an indent, and nests its line under the key above.
void YamlEvents::reject_inner_byte_order_marks() const {
  constexpr std::string_view mark = "\uFEFF";
  constexpr std::string_view line_ends = "\r\n";
  const std::string_view all = text();
  for (auto at = all.find(mark); at != std::string_view::npos; at = all.find(mark, at + 1)) {
    if (at > 0 && line_ends.find(all[at - 1]) == std::string_view::npos) continue;
    const std::size_t next = all.find_first_not_of(' ', at + mark.size());
    if (next == std::string_view::npos || all[next] == '#' ||
        line_ends.find(all[next]) != std::string_view::npos)
      continue;
    const Origin origin = origin_at(source_, offset_ + at);
    fail("invalid YAML: a byte order mark (U+FEFF) inside the file", {origin},
         format("line {} starts with a byte order mark; remove it", origin.line));
  }
}

void YamlEvents::check_properties() {
  const auto& scalar = (*this)->data.scalar;
  const bool is_in_doubt = scalar.length == 0 || scalar.value[0] == ':' || scalar.value[0] == '?';
  if (scalar.style != YAML_PLAIN_SCALAR_STYLE || !is_in_doubt) return;
  const std::string_view node = typed();
  const std::string_view from_node = text().substr(node.data() - text().data());
  if (scalar.anchor != nullptr) {
    // libyaml ends the name in `&db:main x` at the colon, and takes the rest of it for the value.
    const std::string anchor = format("&{}", yaml_text(scalar.anchor));
    const std::string_view after = from_node.substr(node.find(anchor) + anchor.size());
    if (after.starts_with(':') || after.starts_with('?')) fail_anchor_name(origin());
  }
  if (scalar.tag != nullptr && scalar.length == 0) {
    // libyaml ends the node at a second tag or an alias, and then stumbles over it.
    const std::string_view rest =
        from_node.substr(std::min(from_node.find_first_not_of(" \t", node.size()), from_node.size()));
    if (rest.starts_with('!') || rest.starts_with('*')) fail_after_tag(yaml_text(scalar.tag), rest, origin());
  }
}

void YamlEvents::report() const {
  const yaml_parser_t& state = parser();
  if (state.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
  if (excess() == Excess::tag_directives)
    fail(format("more than the limit of {} `%TAG` lines", most_tag_directives), {origin_of(state.mark)});
  if (excess() == Excess::white_space) {
    fail("a long scalar follows or holds a run of white space that is past the limit",
         {origin_of(state.mark)}, "keep such text in a file of its own, and read it with `!text`");
  }
  if (state.error == YAML_READER_ERROR) {
    check_utf8(source_);
    fail(format("invalid YAML: the control character U+{:04X} is not allowed", state.problem_value),
         {origin_at(source_, offset_ + state.problem_offset)},
         state.problem_value == 0 ? "if this is text, save it as UTF-8"
                                  : "write it as an escape in double quotes");
  }
  const bool has_context = state.context != nullptr;
  // libyaml puts the end of the text on a line of its own, which the file may not have.
  const bool is_at_end = state.problem_mark.index >= count_characters(text());
  const Origin origin = is_at_end ? origin_at(source_, offset_ + text().find_last_not_of("\r\n") + 1)
                                  : origin_of(state.problem_mark);
  fail_yaml({state.problem, origin, has_context ? state.context : "",
             has_context ? origin_of(state.context_mark) : origin});
}

}  // namespace lamina
