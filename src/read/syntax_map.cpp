#include "read/syntax_map.hpp"

#include <algorithm>

#include "read/yaml_events.hpp"
#include "value/limits.hpp"

namespace lamina {

class SyntaxMap::Reader {
 public:
  explicit Reader(SyntaxMap& map) : map_(map), text_(map.source_->text), events_(*map.source_) {}

  void read() {
    events_.next();
    while (events_.next() == YAML_DOCUMENT_START_EVENT) {
      events_.next();
      node(none, 0);
      events_.next();
    }
  }

 private:
  std::size_t offset_of(const yaml_mark_t& mark) { return events_.offset_of(mark.index); }

  /// Reads the node that starts at the current event, and gives its end.
  std::size_t node(std::size_t owner, std::size_t depth) {
    const bool is_list = events_->type == YAML_SEQUENCE_START_EVENT;
    if (!is_list && events_->type != YAML_MAPPING_START_EVENT) return scalar();
    if (depth > limits::nesting) fail("the nesting is too deep", {events_.origin()});
    const bool is_flow = is_list ? events_->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE
                                 : events_->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    std::size_t last = none;
    while (events_.next() != (is_list ? YAML_SEQUENCE_END_EVENT : YAML_MAPPING_END_EVENT)) {
      const std::size_t index = map_.members_.size();
      map_.members_.push_back({offset_of(events_->start_mark), 0, owner, last, none, is_list, is_flow});
      map_.by_place_[{events_.origin().line, events_.origin().column}] = index;
      if (last != none) map_.members_[last].next = index;
      if (!is_list) {
        node(index, depth + 1);
        events_.next();
      }
      const std::size_t end = node(index, depth + 1);
      map_.members_[last = index].end = end;
    }
    // A block ends where the next token starts, and a lone pair in a flow list has no brace.
    const bool has_bracket = events_->start_mark.index != events_->end_mark.index;
    return has_bracket || last == none ? offset_of(events_->end_mark) : map_.members_[last].end;
  }

  std::size_t scalar() {
    const std::size_t begin = offset_of(events_->start_mark);
    std::size_t end = offset_of(events_->end_mark);
    // A block scalar takes the blank lines after it.
    while (end > begin && std::string_view(" \t\r\n").find(text_[end - 1]) != std::string_view::npos) --end;
    map_.scalars_.emplace(end, begin);
    return end;
  }

  SyntaxMap& map_;
  std::string_view text_;
  YamlEvents events_;
};

/// Gathers the ranges to delete.
class SyntaxMap::Eraser {
 public:
  Eraser(const SyntaxMap& map, const std::set<std::size_t>& gone)
      : map_(map), text_(map.source_->text), gone_(gone) {}

  void erase(std::size_t index) {
    const Member& member = map_.members_[index];
    for (std::size_t above = member.parent; above != none; above = map_.members_[above].parent) {
      if (gone_.contains(above)) return;
    }
    member.is_in_flow ? erase_in_flow(member) : erase_in_block(member);
  }

  std::vector<std::pair<std::size_t, std::size_t>> ranges;

 private:
  [[nodiscard]] std::size_t line_start(std::size_t at) const {
    return at == 0 ? 0 : text_.find_last_of("\r\n", at - 1) + 1;
  }

  [[nodiscard]] std::size_t next_line(std::size_t at) const {
    const std::size_t end = std::min(text_.find_first_of("\r\n", at), text_.size());
    return std::min(end + (text_.substr(end).starts_with("\r\n") ? 2 : 1), text_.size());
  }

  [[nodiscard]] std::size_t skip_blanks(std::size_t at) const {
    return std::min(text_.find_first_not_of(" \t", at), text_.size());
  }
  [[nodiscard]] bool starts_line(std::size_t at) const { return skip_blanks(line_start(at)) == at; }
  [[nodiscard]] bool ends_line(std::size_t at) const {
    at = skip_blanks(at);
    return at == text_.size() || text_[at] == '#' || text_[at] == '\r' || text_[at] == '\n';
  }

  /// Blank or a comment, and no part of a scalar.
  [[nodiscard]] bool is_empty_line(std::size_t start) const {
    const std::size_t first = skip_blanks(start);
    const auto scalar = map_.scalars_.upper_bound(first);
    return ends_line(first) && (scalar == map_.scalars_.end() || scalar->second > first);
  }

  [[nodiscard]] bool spans_empty_line(std::size_t begin, std::size_t end) const {
    for (std::size_t start = next_line(begin); start < end; start = next_line(start)) {
      if (is_empty_line(start)) return true;
    }
    return false;
  }

  /// The next token, past white space and comments.
  [[nodiscard]] std::size_t next_token(std::size_t at) const {
    while (at < text_.size() && ends_line(at)) at = next_line(at);
    return skip_blanks(at);
  }

  /// The nearest member on that side that stays, or none.
  [[nodiscard]] std::size_t staying(const Member& member, std::size_t Member::*side) const {
    std::size_t index = member.*side;
    while (index != none && gone_.contains(index)) index = map_.members_[index].*side;
    return index;
  }

  void erase_lines(std::size_t begin, std::size_t end) {
    for (std::size_t start = line_start(begin); start < end; start = next_line(start)) {
      if (!is_empty_line(start)) ranges.emplace_back(start, next_line(start));
    }
  }

  void erase_in_block(const Member& member) {
    std::size_t begin = member.begin;
    if (member.is_item && begin > 0) {
      const std::size_t dash = text_.find_last_not_of(" \t\r\n", begin - 1);
      if (dash != std::string_view::npos && text_[dash] == '-') begin = dash;
    }
    if (starts_line(begin)) return erase_lines(begin, member.end);
    // It follows a dash, which the next member then takes over.
    const std::size_t heir = staying(member, &Member::next);
    const std::size_t end = heir != none && !member.is_item ? map_.members_[heir].begin : member.end;
    const bool has_comment = text_.substr(member.end, end - member.end).find('#') != std::string_view::npos;
    if (spans_empty_line(begin, member.end)) {
      ranges.emplace_back(begin, text_.find_first_of("\r\n", begin));
      erase_lines(next_line(begin), member.end);
    } else {
      ranges.emplace_back(begin, has_comment || spans_empty_line(member.end, end) ? member.end : end);
    }
  }

  void erase_in_flow(const Member& member) {
    const std::size_t comma = next_token(member.end);
    const bool has_comma = text_.substr(comma).starts_with(',');
    const std::size_t before = staying(member, &Member::previous);
    const bool is_at_end = staying(member, &Member::next) == none;
    const std::size_t end = has_comma && comma == skip_blanks(member.end) ? comma + 1 : member.end;
    if (has_comma && end == member.end) ranges.emplace_back(comma, comma + 1);

    if (starts_line(member.begin) && ends_line(end)) {
      erase_lines(member.begin, end);
    } else if (is_at_end && before != none) {
      ranges.emplace_back(text_.find_last_not_of(" \t", member.begin - 1) + 1, end);
    } else {
      ranges.emplace_back(member.begin, has_comma && !ends_line(end) ? skip_blanks(end) : end);
    }
    // JSON has no comma before its bracket.
    if (!has_comma && before != none) {
      const std::size_t last_comma = next_token(map_.members_[before].end);
      ranges.emplace_back(last_comma, last_comma + 1);
    }
  }

  const SyntaxMap& map_;
  std::string_view text_;
  const std::set<std::size_t>& gone_;
};

SyntaxMap::SyntaxMap(std::shared_ptr<const Source> source) : source_(std::move(source)) {
  Reader(*this).read();
}

std::optional<std::size_t> SyntaxMap::find(const Origin& origin) const {
  const auto found = by_place_.find({origin.line, origin.column});
  return found != by_place_.end() ? std::optional(found->second) : std::nullopt;
}

std::set<std::size_t> SyntaxMap::with_emptied_parents(std::set<std::size_t> members) const {
  // From the last to the first, so that a parent which is added has its turn too.
  for (auto at = members.end(); at != members.begin();) {
    const Member& member = members_[*--at];
    if (member.previous != none || member.parent == none) continue;
    std::size_t sibling = member.next;
    while (sibling != none && members.contains(sibling)) sibling = members_[sibling].next;
    if (sibling == none) members.insert(member.parent);
  }
  return members;
}

std::vector<TextEdit> SyntaxMap::deletions(const std::set<std::size_t>& members) const {
  Eraser eraser(*this, members);
  for (const std::size_t index : members) eraser.erase(index);
  std::sort(eraser.ranges.begin(), eraser.ranges.end());
  std::vector<TextEdit> edits;
  for (const auto& [begin, end] : eraser.ranges) {
    if (!edits.empty() && begin <= edits.back().end) {
      edits.back().end = std::max(edits.back().end, end);
    } else {
      edits.push_back({source_, begin, end});
    }
  }
  return edits;
}

}  // namespace lamina
