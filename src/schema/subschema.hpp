#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "merge/loader.hpp"
#include "read/regex.hpp"
#include "schema/json_values.hpp"

// A schema as the validator runs it. The drafts' differences end here: compiler.cpp gives them one form.
namespace lamina::schema {

/// The drafts. A schema that names none is read as 2020-12, but may use the older spellings too.
enum class Edition : std::uint8_t { draft4, draft6, draft7, draft2019, draft2020, unstated };

/// A bit for each Kind.
using Kinds = std::uint16_t;
constexpr Kinds kind_bit(Kind kind) { return static_cast<Kinds>(1U << static_cast<unsigned>(kind)); }
inline constexpr Kinds any_kind = 0xFFFF;
inline constexpr Kinds number_kinds = kind_bit(Kind::integer) | kind_bit(Kind::real);

struct TypeName {
  std::string_view name;
  std::string_view for_people;
  Kinds kinds;
};

/// `number` comes before `integer`, which it covers.
inline constexpr TypeName type_names[] = {
    {"string", "a string", kind_bit(Kind::string)},
    {"number", "a number", number_kinds},
    {"integer", "an integer", kind_bit(Kind::integer)},
    {"boolean", "a boolean", kind_bit(Kind::boolean)},
    {"array", "a list", kind_bit(Kind::list)},
    {"object", "a mapping", kind_bit(Kind::mapping)},
    {"null", "null", kind_bit(Kind::null)},
};

/// The fewest types that make up these kinds.
inline std::vector<const TypeName*> types_of(Kinds kinds) {
  std::vector<const TypeName*> types;
  for (const TypeName& type : type_names) {
    if ((kinds & type.kinds) != type.kinds) continue;
    types.push_back(&type);
    kinds &= ~type.kinds;
  }
  return types;
}

struct Subschema;
using Subschemas = std::vector<const Subschema*>;

/// A document, or a part of one with an `$id`: what references and anchors are relative to.
struct Resource {
  std::string uri;
  const Node* root = nullptr;
  Edition edition = Edition::unstated;
  std::map<std::string_view, const Node*> anchors;
  /// `$dynamicAnchor`s. `$recursiveAnchor` is one without a name.
  std::map<std::string_view, const Node*> dynamic_anchors;
  std::map<std::string_view, const Subschema*> dynamic_targets;
};

struct Pattern {
  const Node* written;
  Regex regex;
};

/// A pair such as `minItems` and `maxItems`.
struct CountRange {
  std::size_t least = 0;
  std::size_t most = SIZE_MAX;
};

struct Bound {
  std::string_view keyword;
  Number limit;
  bool is_upper;
  bool is_exclusive;
};

struct Format;

struct ScalarRules {
  std::vector<Bound> bounds;
  const Node* multiple_of = nullptr;
  CountRange length;
  std::optional<Pattern> pattern;
  const Format* format = nullptr;
};

struct ListRules {
  CountRange size;
  Subschemas first_items;
  const Subschema* other_items = nullptr;
  std::string_view first_keyword = "prefixItems";
  std::string_view other_keyword = "items";
  const Subschema* contains = nullptr;
  CountRange contained{1};
  bool contains_evaluates = false;
  bool is_unique = false;
};

/// `properties`. All that most keys need is in their slot, so that a check seldom fetches their subschema.
class PropertyTable {
 public:
  struct Slot {
    std::string_view name;
    const Subschema* schema = nullptr;
    std::uint32_t hash = 0;
    Kinds sure_kinds = 0;
  };

  void reserve(std::span<const Entry> all) {
    slots_.resize(std::bit_ceil(all.size() + all.size() / 2 + 1));
    std::size_t bytes = 0;
    for (const Entry& entry : all) bytes += entry.key->size;
    names_.reserve(bytes);
  }
  /// One of those that there is room for.
  void add(const Node& key, const Subschema* schema) {
    const std::size_t start = names_.size();
    const std::string_view name = std::string_view(names_ += key.text()).substr(start);
    slots_[index_of(key.hash, name)] = {name, schema, key.hash};
  }
  /// An empty slot has no schema.
  [[nodiscard]] const Slot& find(const Node& key) const { return slots_[index_of(key.hash, key.text())]; }
  [[nodiscard]] const Slot& find(std::string_view key) const { return slots_[index_of(hash_key(key), key)]; }
  [[nodiscard]] std::span<Slot> slots() { return slots_; }

 private:
  /// Most names fit two words, which take far less than a call to memcmp.
  static bool same_name(std::string_view one, std::string_view other) {
    const std::size_t size = one.size();
    if (size != other.size()) return false;
    const auto ends_match = [&](std::size_t width) {
      return std::memcmp(one.data(), other.data(), width) == 0 &&
             std::memcmp(&one[size - width], &other[size - width], width) == 0;
    };
    if (size >= 8 && size <= 16) return ends_match(8);
    if (size >= 4 && size < 8) return ends_match(4);
    return one == other;
  }

  [[nodiscard]] std::size_t index_of(std::uint32_t hash, std::string_view key) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
      const Slot& slot = slots_[at];
      if (slot.schema == nullptr || (slot.hash == hash && same_name(slot.name, key))) return at;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(1);
  std::string names_;  ///< side by side, unlike in the schema's text
};

struct MappingRules {
  struct Requirement {
    std::string_view keyword;
    const Node* name;
    const Node* if_present = nullptr;
  };

  CountRange size;
  PropertyTable properties;
  std::vector<std::pair<Pattern, const Subschema*>> by_pattern;
  const Subschema* other_keys = nullptr;
  const Subschema* names = nullptr;
  std::vector<Requirement> required;
};

/// The keywords that look at the same value again.
struct InPlaceRules {
  const Node* choices = nullptr;  ///< `enum`
  const Node* constant = nullptr;
  Subschemas all_of;  ///< with `$ref`
  Subschemas any_of;
  Subschemas one_of;
  const Subschema* negated = nullptr;
  const Subschema* condition = nullptr;
  const Subschema* then = nullptr;
  const Subschema* otherwise = nullptr;
  std::vector<std::pair<const Node*, const Subschema*>> if_key_present;
  const Subschema* dynamic_default = nullptr;  ///< where a dynamic reference leads if no outer anchor does
  std::string_view dynamic_anchor;
  const Subschema* unevaluated_keys = nullptr;
  const Subschema* unevaluated_items = nullptr;
};

struct Subschema {
  Kinds kinds = any_kind;    ///< `type`; none for the schema `false`
  Kinds sure_kinds = 0;      ///< those that pass with no further look
  std::uint64_t serial = 0;  ///< unique in the process, unlike its address
  const Node* written = nullptr;
  Resource* resource = nullptr;
  std::unique_ptr<ScalarRules> scalar;
  std::unique_ptr<ListRules> list;
  std::unique_ptr<MappingRules> mapping;
  std::unique_ptr<InPlaceRules> in_place;

  /// All that may be applied to the same value.
  [[nodiscard]] Subschemas in_place_parts() const;
};

struct Compiled {
  std::vector<DocumentPtr> documents;
  std::deque<Resource> resources;
  std::deque<Subschema> subschemas;  ///< the root first
  bool is_dynamic = false;           ///< a verdict may depend on the way to its subschema
};

}  // namespace lamina::schema
