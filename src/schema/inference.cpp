#include "schema/inference.hpp"

#include <algorithm>

#include "schema/subschema.hpp"
#include "value/build.hpp"
#include "value/key_path.hpp"

namespace lamina {

/// All that was seen at one key path.
struct SchemaInference::Shape {
  /// A schema nests twice as deeply as what it describes, and must stay readable.
  static constexpr std::size_t most_depth = limits::nesting / 2 - 2;

  void add(const Node& value, std::size_t depth, const Schema::IsUnknown& is_unknown) {
    if (value.kind == Kind::string && is_unknown(value)) kinds = schema::any_kind;
    kinds |= value.kind == Kind::real ? schema::number_kinds : schema::kind_bit(value.kind);
    if (!value.is_collection() || (value.arena != 0 && &value == last && value.arena == last_arena)) return;
    has_mappings = has_mappings || value.is_mapping();
    last = &value;
    last_arena = value.arena;
    // The keys of a secret are a part of it, and a copied key is a value.
    const auto is_copied = [](const Entry& entry) { return is_copied_key(*entry.key); };
    is_opaque = is_opaque || depth == most_depth || value.has(secret | sensitive) ||
                (value.is_mapping() && std::ranges::any_of(value.entries(), is_copied));
    if (is_opaque) return;
    for (std::size_t at = 0; at < value.size; ++at)
      (value.is_list() ? item() : entry(at, value.entries()[at].key->text()))
          .add(*value.child(at), depth + 1, is_unknown);
  }

  Shape& item() {
    if (items == nullptr) items = std::make_unique<Shape>();
    return *items;
  }

  /// Most hosts have a key at the same position.
  Shape& entry(std::size_t position, std::string_view key) {
    if (position < in_order.size() && in_order[position]->first == key) return *in_order[position]->second;
    auto found = by_key.find(key);
    if (found == by_key.end()) {
      found = by_key.emplace(key, std::make_unique<Shape>()).first;
      in_order.push_back(&*found);
    }
    return *found->second;
  }

  const Node* to_schema(Arena& arena, std::vector<Entry> keywords = {}) const {
    const auto say = [&](std::string_view keyword, const Node* value) {
      keywords.push_back({make_key(arena, keyword), value});
    };
    std::vector<const Node*> types;
    for (const schema::TypeName* type : schema::types_of(kinds))
      types.push_back(make_string(arena, type->name));
    if (!types.empty() && kinds != schema::any_kind)
      say("type", types.size() == 1 ? types.front() : make_list(arena, types));
    if (!is_opaque && has_mappings) {
      say("additionalProperties", make_scalar(arena, Kind::boolean, "false"));
      std::vector<Entry> properties;
      properties.reserve(in_order.size());
      for (const auto* key : in_order)
        properties.push_back({make_key(arena, key->first), key->second->to_schema(arena)});
      say("properties", make_mapping(arena, properties));
    }
    if (!is_opaque && items != nullptr) say("items", items->to_schema(arena));
    return make_mapping(arena, keywords);
  }

  using ByKey = std::map<std::string, std::unique_ptr<Shape>, std::less<>>;

  schema::Kinds kinds = 0;
  bool has_mappings = false;
  bool is_opaque = false;  ///< nothing is said of what is inside
  ByKey by_key;
  std::vector<const ByKey::value_type*> in_order;
  std::unique_ptr<Shape> items;
  /// The shared subtree that was added last, which the next host is likely to have too. Never followed.
  const Node* last = nullptr;
  std::uint32_t last_arena = 0;
};

SchemaInference::SchemaInference(Schema::IsUnknown is_unknown)
    : root_(std::make_unique<Shape>()), is_unknown_(std::move(is_unknown)) {}

SchemaInference::~SchemaInference() = default;

void SchemaInference::add(const Node& value) { root_->add(value, 0, is_unknown_); }

Tree SchemaInference::schema() const {
  const auto arena = std::make_shared<Arena>();
  const Entry draft{make_key(*arena, "$schema"),
                    make_string(*arena, "https://json-schema.org/draft/2020-12/schema")};
  return {root_->to_schema(*arena, {draft}), arena};
}

}  // namespace lamina
