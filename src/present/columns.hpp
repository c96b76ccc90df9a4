#pragma once

#include <algorithm>
#include <string>

#include "value/origin.hpp"
#include "write/printable.hpp"

namespace lamina {

inline constexpr std::size_t widest_aligned_column = 48;

/// The width of a column that holds a text for each row. One long text does not push the others out.
template <typename Rows, typename Cell>
std::size_t column_width(const Rows& rows, Cell cell) {
  std::size_t width = 0;
  for (const auto& row : rows) {
    const std::size_t own = display_width(cell(row));
    if (own <= widest_aligned_column) width = std::max(width, own);
  }
  return width;
}

inline std::string padded(std::string text, std::size_t width) {
  return text.append(width - std::min(width, display_width(text)), ' ');
}

/// An option has no lines to speak of.
inline std::string place_of(const Origin& origin) {
  const bool is_option =
      origin.source != nullptr && origin.source->path.empty() && origin.source->name.starts_with("--");
  return printable(is_option ? origin.source->name : to_string(origin));
}

}  // namespace lamina
