#include "secrets/map.hpp"

#include <algorithm>

#include "secrets/text.hpp"
#include "value/format.hpp"
#include "value/limits.hpp"

namespace lamina {

void Cursor::join(const Cursor& other) {
  secrecy = std::max(secrecy, other.secrecy);
  spots.insert(spots.end(), other.spots.begin(), other.spots.end());
  std::sort(spots.begin(), spots.end());
  spots.erase(std::unique(spots.begin(), spots.end()), spots.end());
}

Cursor Cursor::at_key(std::string_view key, const Node* mapping) const {
  Cursor child{secrecy};
  if (!child.is_secret() &&
      (is_secret_name(key) || (key == "value" && mapping != nullptr && is_secret_pair(*mapping)))) {
    child.secrecy = Secrecy::named;
  }
  for (const Spot* spot : spots) {
    const auto found = spot->keys.find(key);
    if (found == spot->keys.end()) continue;
    child.secrecy = std::max(child.secrecy, found->second.secrecy);
    child.spots.push_back(&found->second);
  }
  return child;
}

Cursor Cursor::at_item(std::optional<std::size_t> index, const Node* item) const {
  Cursor child{secrecy};
  const auto add = [&](const Spot* spot) {
    child.secrecy = std::max(child.secrecy, spot->secrecy);
    child.spots.push_back(spot);
  };
  for (const Spot* spot : spots) {
    if (spot->items.empty()) continue;
    if (item == nullptr && (!index || !spot->merge_fields.empty())) {
      for (const auto& [key, any] : spot->items) add(&any);
      continue;
    }
    for (const std::string& label : item_labels(index, item, &spot->merge_fields)) {
      const auto found = spot->labels.find(label);
      if (found != spot->labels.end()) std::for_each(found->second.begin(), found->second.end(), add);
    }
  }
  child.join({});
  return child;
}

/// One search for a path, which remembers where the references on the way lead.
class SecretMap::Search {
 public:
  Search(const SecretMap& map, const Node* root) : map_(map), root_(root) {}

  Cursor locate(std::span<const PathStep> path, bool is_fact) {
    const Spot& top = is_fact ? map_.facts : map_.configuration;
    Cursor cursor{top.secrecy, {&top}};
    const Node* node = is_fact ? nullptr : root_;
    for (const PathStep& step : path) {
      follow_copies(cursor, node);
      const Node* child = node != nullptr ? find_step(*node, step) : nullptr;
      cursor = step.index ? cursor.at_item(step.index, child) : map_.at_key(cursor, step.key, node);
      node = child;
      if (node != nullptr) map_.notice(cursor, *node);
    }
    return cursor;
  }

 private:
  /// A result says what it was copied from. Without one, any layer's `!ref` may be the one that won.
  void follow_copies(Cursor& cursor, const Node* node) {
    if (const Reference* copied = node != nullptr ? copied_reference(*node) : nullptr) {
      cursor.join(follow(*copied));
    }
    if (node != nullptr) return;
    const std::vector<const Spot*> spots = cursor.spots;
    for (const Spot* spot : spots) {
      for (const auto& [text, reference] : spot->copies) cursor.join(follow(reference));
    }
  }

  Cursor follow(const Reference& reference) {
    // The entry is made first, since references of different layers may form a cycle.
    const auto [entry, is_new] = followed_.try_emplace(&reference);
    if (!is_new) return entry->second;
    if (depth_ > limits::chain) return {Secrecy::tagged};
    ++depth_;
    Cursor target = locate(reference.path, reference.is_fact);
    follow_copies(target,
                  root_ != nullptr && !reference.is_fact ? find_path(*root_, reference.path) : nullptr);
    --depth_;
    entry->second = target;
    return target;
  }

  const SecretMap& map_;
  const Node* root_;
  std::map<const Reference*, Cursor> followed_;
  std::size_t depth_ = 0;
};

Cursor SecretMap::locate(std::span<const PathStep> path, bool is_fact, const Node* root) const {
  return Search(*this, root).locate(path, is_fact);
}

void SecretMap::notice(Cursor& cursor, const Node& node) const {
  if (node.has(Flag::secret)) cursor.secrecy = Secrecy::tagged;
  if (stamps.empty() || (node.depth > 0 && node.expression() == nullptr)) return;
  const auto found = stamps.find(stamp_of(node));
  if (found != stamps.end()) cursor.secrecy = std::max(cursor.secrecy, found->second);
}

Cursor SecretMap::at_key(const Cursor& parent, std::string_view key, const Node* mapping) const {
  Cursor child = parent.at_key(key, mapping);
  if (stray_names.contains(key)) child.secrecy = Secrecy::tagged;
  return child;
}

std::uint64_t stamp_of(const Node& node) {
  const std::hash<std::string_view> hash;
  std::uint64_t stamp = node.origin.source != nullptr ? hash(node.origin.source->name) : 0;
  const auto mix = [&](std::uint64_t part) { stamp = (stamp ^ (stamp >> 29) ^ part) * 0x9E3779B97F4A7C15U; };
  if (const Expression* expression = node.expression()) {
    for (const Expression::Part& part : expression->parts) {
      mix(hash(part.literal));
      mix(part.reference ? hash(to_string(*part.reference)) : 0);
    }
    return stamp;
  }
  if (!node.is_list() && !node.is_mapping()) mix(hash(node.text()));
  if (!node.has(Flag::anchored)) mix((std::uint64_t{node.origin.line} << 32) | node.origin.column);
  return stamp;
}

std::vector<std::string> item_labels(std::optional<std::size_t> index, const Node* item,
                                     const std::set<std::string>* merge_fields) {
  std::vector<std::string> labels;
  if (index && (item == nullptr || !item->has(Flag::omitted))) labels.push_back(format("#{}", *index));
  if (item == nullptr) return labels;
  if (item->origin.source != nullptr)
    labels.push_back(format("@{}:{}", to_string(item->origin), item->origin.column));
  if (item->is_scalar()) labels.push_back(format("={}", item->text()));
  if (!item->is_mapping()) return labels;
  for (const Entry& entry : item->entries()) {
    if (!entry.value->is_scalar()) continue;
    const std::string field(entry.key->text());
    if (merge_fields == nullptr || field == "name" || merge_fields->contains(field)) {
      labels.push_back(format(".{}={}", field, entry.value->text()));
    }
  }
  return labels;
}

bool is_secret_pair(const Node& mapping) {
  const Node* name = mapping.find("name");
  return name != nullptr && name->kind == Kind::string && is_secret_name(name->text());
}

const Reference* copied_reference(const Node& node) {
  const Expression* expression = node.expression();
  if (expression == nullptr || node.kind == Kind::format) return nullptr;
  const Reference* only = nullptr;
  for (const Expression::Part& part : expression->parts) {
    if (!part.literal.empty() || (part.reference && only != nullptr)) return nullptr;
    if (part.reference) only = &*part.reference;
  }
  return only;
}

}  // namespace lamina
