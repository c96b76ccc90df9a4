#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "value/failure.hpp"

namespace lamina {

/// Where each entry and item of a YAML or JSON file lies in its text. A tree knows only where values start.
class SyntaxMap {
 public:
  /// Fails for a syntax error.
  explicit SyntaxMap(std::shared_ptr<const Source> source);

  /// The entry whose key is here, or else the item that starts here.
  [[nodiscard]] std::optional<std::size_t> find(const Origin& origin) const;

  /// Adds each parent that would be left empty without these members.
  [[nodiscard]] std::set<std::size_t> with_emptied_parents(std::set<std::size_t> members) const;

  /// Edits that delete these members, in order and apart. Blank lines and lines of comment stay.
  [[nodiscard]] std::vector<TextEdit> deletions(const std::set<std::size_t>& members) const;

 private:
  static constexpr std::size_t none = SIZE_MAX;

  struct Member {
    std::size_t begin;  ///< of its key, or of an item's value
    std::size_t end;    ///< of its value
    std::size_t parent = none;
    std::size_t previous = none;
    std::size_t next = none;
    bool is_item = false;
    bool is_in_flow = false;
  };
  class Reader;
  class Eraser;

  std::shared_ptr<const Source> source_;
  std::vector<Member> members_;  ///< a parent before its members
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> by_place_;
  std::map<std::size_t, std::size_t> scalars_;  ///< the begin of each, by its end
};

}  // namespace lamina
