#pragma once

#include <compare>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "value/node.hpp"

namespace lamina {

/// A mapping's key, or a list's index.
struct PathStep {
  std::string key;
  std::optional<std::size_t> index;

  bool operator==(const PathStep&) const = default;
  bool operator<(const PathStep& other) const {
    return index != other.index ? index < other.index : key < other.key;
  }
};

/// `a.b[0].c`, with `."x.y"` or `.x\.y` for a key that holds a dot, and `.` (no steps) for the root.
using KeyPath = std::vector<PathStep>;

/// Reads a key path a step at a time, for callers that need not keep it.
class KeyPathReader {
 public:
  KeyPathReader(std::string_view text, const Origin& origin);

  /// Null after the last step. Valid until the next call. Fails, at the origin, if the text is no key path.
  const PathStep* next();

 private:
  bool take(char c);
  std::size_t index();
  void bare_key();
  void quoted_key();
  [[noreturn]] void reject(std::string_view why) const;

  std::string_view text_;
  std::string_view rest_;
  Origin origin_;
  PathStep step_;
  std::size_t count_ = 0;
};

/// Fails, at `origin`, if the text is no key path.
KeyPath parse_key_path(std::string_view text, const Origin& origin = {});

/// The first `stop` outside a quoted key, as in `a."b=c"=1`; npos if there is none.
std::size_t find_outside_quotes(std::string_view text, char stop);

/// What parse_key_path reads back.
std::string to_string(std::span<const PathStep> path);

/// Whether `path` is `parent`, or lies below it.
bool leads_to(std::span<const PathStep> parent, std::span<const PathStep> path);

bool has_index(std::span<const PathStep> path);

/// Whether a key is an alias or was interpolated, and so is a copy of a value, which may be secret.
bool is_copied_key(const Node& key);

/// A key as a diagnostic may name it: a copied one is `<alias>` or `<interpolated>`.
std::string_view name_of(const Node& key);

/// The node there, or null.
const Node* find_step(const Node& parent, const PathStep& step);
const Node* find_path(const Node& root, std::span<const PathStep> path);

/// For a path that `root` lacks: a near key, or what stands where the path ends. May be empty.
std::string missing_key_hint(const Node& root, std::span<const PathStep> path);

/// `value` inside a mapping for each key of the path, which has no indexes.
const Node* nest_under(Arena& arena, std::span<const PathStep> path, const Node* value, const Origin& origin);

}  // namespace lamina
