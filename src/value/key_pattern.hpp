#pragma once

#include <cstdint>
#include <functional>

#include "value/key_path.hpp"

namespace lamina {

/// A key path with wildcards: `*` for any characters of one key, `[*]` for any item, and `**` for any number
/// of steps, or none. A quoted key, as in `."*"`, is literal.
class KeyPattern {
 public:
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
  void find_all(const Node& root, const std::function<void(const KeyPath&, const Node&)>& visit) const;

 private:
  enum class Form : std::uint8_t { literal, key_glob, any_item, any_steps };
  struct Part {
    Form form;
    PathStep step;
  };
  /// For each number of parts, whether that many can have matched the steps so far.
  using Progress = std::vector<bool>;

  [[nodiscard]] Progress start() const;
  [[nodiscard]] Progress advance(const Progress& before, const PathStep& step) const;
  void skip_any_steps(Progress& progress) const;
  void find_below(const Node& node, const Progress& progress, KeyPath& path,
                  const std::function<void(const KeyPath&, const Node&)>& visit) const;

  std::vector<Part> parts_;
};

}  // namespace lamina
