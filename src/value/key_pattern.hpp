#pragma once

#include <bitset>
#include <cstdint>
#include <functional>

#include "value/key_path.hpp"
#include "value/shared_memo.hpp"

namespace lamina {

/// A key path with wildcards: `*` for any characters of one key, `[*]` for any item, and `**` for any number
/// of steps, or none. A quoted key, as in `."*"`, is literal.
class KeyPattern {
 public:
  using Visitor = std::function<void(const KeyPath&, const Node&)>;
  /// For one pattern: the shared values in which it finds nothing.
  using Barren = SharedMemo<bool>;

  /// Fails, at `origin`, if the text is no pattern.
  explicit KeyPattern(std::string_view text, const Origin& origin = {});

  /// If not, `parse_key_path` reads the same text.
  [[nodiscard]] bool has_wildcard() const;
  /// The steps before the first wildcard.
  [[nodiscard]] KeyPath literal_start() const;
  /// With `[*]` for each index.
  [[nodiscard]] KeyPattern for_any_index() const;

  [[nodiscard]] bool matches(std::span<const PathStep> path) const;
  /// Visits each value that matches, once, in written order and parents first.
  void find_all(const Node& root, const Visitor& visit, Barren* barren = nullptr) const;

 private:
  enum class Form : std::uint8_t { literal, key_glob, any_item, any_steps };
  struct Part {
    Form form;
    PathStep step;
  };
  /// For each number of parts after the literal start, whether that many can have matched the steps so far.
  using Progress = std::bitset<64>;
  class Search;

  void find_first_wildcard(const Origin& origin);
  [[nodiscard]] std::span<const Part> wild_parts() const { return std::span(parts_).subspan(literal_parts_); }
  [[nodiscard]] Progress skip_any_steps(Progress progress) const;
  [[nodiscard]] Progress advance(Progress before, std::string_view key,
                                 std::optional<std::size_t> index) const;

  std::vector<Part> parts_;
  std::size_t literal_parts_ = 0;
};

}  // namespace lamina
