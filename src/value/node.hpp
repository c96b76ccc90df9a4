#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "lamina/dialect.hpp"
#include "value/arena.hpp"
#include "value/origin.hpp"

namespace lamina {

enum class Kind : std::uint8_t {
  null,
  boolean,
  integer,
  real,
  string,
  list,
  mapping,
  // In layers, but never in a result. The text of the first three is the tag's argument.
  ref,
  format,
  required,
  deletion,
  // Only in a file that is not yet composed.
  include,
  include_list,
  include_text,
};

/// How a scalar was typed. A `made` one, from JSON or from lamina, has no spelling to keep: a string is
/// quoted as needed, and any other is spelled as in JSON (or `.inf`, `-.inf`, `.nan`).
enum class Style : std::uint8_t { made, plain, single_quoted, double_quoted, literal, folded };

/// Each `holds_` flag is true of a node or of something inside it, so that passes skip plain data.
enum Flag : std::uint16_t {
  holds_steering = 1 << 0,    ///< a merge tag, `!omit` or `!delete`
  holds_deferred = 1 << 1,    ///< `!ref`, `!format` or `!required`
  holds_uncomposed = 1 << 2,  ///< an include, a `<<` or a repeated key
  holds_marks = 1 << 3,       ///< `!secret`, an anchor, `!ref` or `!format`, in overridden sources too
  holds_null = 1 << 4,        ///< a null that a patch acts on: not `!!null`, and not inside a list
  secret = 1 << 5,            ///< tagged `!secret`
  anchored = 1 << 6,          ///< has an anchor, or is an alias; all of one anchor share `data`
  omitted = 1 << 7,           ///< tagged `!omit`
  has_merge_key = 1 << 8,     ///< a mapping that was written with `<<`
  repeats_key = 1 << 9,       ///< a mapping, not yet composed, that has a key twice
  draft = 1 << 10,            ///< still being built: see value/build.hpp
  aliased = 1 << 11,          ///< written as `*name`
  sensitive = 1 << 12,        ///< a secret that its front end's merges and lookups cannot see into
  unsettled = 1 << 13,        ///< `0644` where no dialect is named: see require_settled
};

struct Node;
struct Steering;    // value/steering.hpp
struct Expression;  // value/expression.hpp
struct Sources;     // merge/fold.hpp

struct Entry {
  const Node* key;  ///< a scalar; keys match by their text
  const Node* value;
};

/// What few nodes have.
struct Extra {
  const Steering* steering = nullptr;
  const Sources* sources = nullptr;        ///< what a mapping was merged from, inside a file
  const Node* formula = nullptr;           ///< the `!ref` or `!format` whose result this is
  const Expression* expression = nullptr;  ///< what a front end interpolated this from
  std::span<const Node* const> made_from;  ///< the values that a result was copied or made from
  std::string_view tag;                    ///< a standard tag (`!!str`), or a foreign one as written
  std::string_view layer_tag;              ///< for the YAML writer, in a layer that lamina makes: `!append`
  std::string_view typed;                  ///< a double-quoted scalar with escapes, quotes included
  const Origin* tagged_at = nullptr;       ///< an include's tag, if it is not on the line of its key
};

/// One value of an immutable tree. Trees share nodes freely, so a node does not know its key path.
struct Node {
  Kind kind = Kind::null;
  Style style = Style::made;
  Dialect dialect = Dialect::yaml;  ///< in which a scalar was read
  std::uint16_t flags = 0;
  std::uint16_t depth = 0;     ///< of lists and mappings nested here; 0 for a scalar
  std::uint32_t size = 0;      ///< bytes of text, items or entries
  std::uint32_t capacity = 0;  ///< room for items or entries
  std::uint32_t hash = 0;      ///< of a key's text
  std::uint32_t values = 1;    ///< itself and all inside it, keys aside, with sharing expanded
  std::uint32_t bytes = 0;     ///< of all that text, keys included
  std::uint32_t arena = 0;     ///< Arena::id(). If not 0, it and the node's address are a safe cache key
  const void* data = nullptr;
  const Extra* extra = nullptr;
  Origin origin;

  [[nodiscard]] bool is_scalar() const { return kind <= Kind::string; }
  [[nodiscard]] bool is_number() const { return kind == Kind::integer || kind == Kind::real; }
  [[nodiscard]] bool is_null() const { return kind == Kind::null; }
  [[nodiscard]] bool is_list() const { return kind == Kind::list; }
  [[nodiscard]] bool is_mapping() const { return kind == Kind::mapping; }
  [[nodiscard]] bool is_collection() const { return is_list() || is_mapping(); }
  [[nodiscard]] bool is_deferred() const { return kind >= Kind::ref && kind <= Kind::required; }
  /// A `!ref`, a `!format`, or the result of one or of an interpolation: see expression_of.
  [[nodiscard]] bool is_computed() const {
    return kind == Kind::ref || kind == Kind::format || formula() != nullptr || expression() != nullptr;
  }
  /// `key:` with nothing after it, or an empty file.
  [[nodiscard]] bool is_blank() const { return is_null() && size == 0 && tag().empty(); }
  [[nodiscard]] bool has(unsigned any_of_flags) const { return (flags & any_of_flags) != 0; }

  /// A string's value; any other scalar as it was typed (`0x1F`, `yes`, `~`).
  [[nodiscard]] std::string_view text() const { return {static_cast<const char*>(data), size}; }
  [[nodiscard]] std::span<const Node* const> items() const {
    return {static_cast<const Node* const*>(data), size};
  }
  [[nodiscard]] std::span<const Entry> entries() const { return {static_cast<const Entry*>(data), size}; }

  /// A list's item or a mapping's value, by position.
  [[nodiscard]] const Node* child(std::size_t at) const {
    return is_list() ? items()[at] : entries()[at].value;
  }
  /// The value of a key, or null if there is none or this is no mapping. Constant time.
  [[nodiscard]] const Node* find(std::string_view key) const;
  [[nodiscard]] const Node* find(const Node& key) const;

  [[nodiscard]] std::string_view tag() const { return extra != nullptr ? extra->tag : std::string_view{}; }
  [[nodiscard]] const Steering* steering() const { return extra != nullptr ? extra->steering : nullptr; }
  [[nodiscard]] const Sources* sources() const { return extra != nullptr ? extra->sources : nullptr; }
  [[nodiscard]] const Node* formula() const { return extra != nullptr ? extra->formula : nullptr; }
  [[nodiscard]] const Expression* expression() const {
    return extra != nullptr ? extra->expression : nullptr;
  }
};

/// A node with the memory that it needs.
struct Tree {
  const Node* root = nullptr;
  std::shared_ptr<const Arena> arena;
};

std::uint32_t hash_key(std::string_view text);

/// Whether it, or anything inside it, is tagged `!secret`.
bool holds_secret(const Node& node);

/// For messages: "a mapping", "a number", "null".
std::string_view describe(const Node& node);

}  // namespace lamina
