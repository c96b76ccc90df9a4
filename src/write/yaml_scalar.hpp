#pragma once

#include <cstdint>
#include <string_view>

#include "value/node.hpp"
#include "write/buffer.hpp"

namespace lamina {

/// Where a scalar stands, which decides what may go unquoted.
enum class ScalarContext : std::uint8_t {
  value,  ///< in block style, where a blank null is written as nothing
  key,
  root,
  flow,  ///< inside `[]` or `{}`
};

/// Writes anything but a list or mapping, with its tag, on one line: as it was typed if that is valid
/// here and keeps its value in `dialect`.
void put_yaml_scalar(Buffer& out, const Node& scalar, Dialect dialect, ScalarContext context);

/// The tag that is written before a node, or nothing.
std::string_view written_tag(const Node& node);
/// Writes nothing if there is no tag.
void put_tag_and_space(Buffer& out, const Node& node);

/// Whether the scalar is best written as a `|` block, and that would be exact.
bool suits_block(const Node& scalar);
/// The tag and `|`, with its indicators. The lines must be two columns further in than their parent.
void put_block_header(Buffer& out, const Node& scalar);
void put_block_lines(Buffer& out, std::string_view text, std::size_t indent);

}  // namespace lamina
