#include "secrets/map.hpp"

#include <algorithm>

#include "read/equality.hpp"
#include "secrets/text.hpp"
#include "value/format.hpp"
#include "value/limits.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_items_met = 1000;

const Node& as_written(const Node& node) { return node.formula() != nullptr ? *node.formula() : node; }

/// Values that a merge would match share a label. All lists and mappings share one.
void add_value_labels(const std::string& place, const Node& value, std::vector<std::string>& labels) {
  labels.push_back(format("{}={}", place, value.is_collection() ? "[]" : value.text()));
  if (value.formula() != nullptr) labels.push_back(format("{}={}", place, value.formula()->text()));
  if (value.is_scalar() && value.kind != Kind::string)
    labels.push_back(format("{}={}", place, value_key(value)));
}

}  // namespace

void Cursor::join(const Cursor& other) {
  secrecy = std::max(secrecy, other.secrecy);
  merges_with_secret_pair |= other.merges_with_secret_pair;
  spots.insert(spots.end(), other.spots.begin(), other.spots.end());
  std::sort(spots.begin(), spots.end());
  spots.erase(std::unique(spots.begin(), spots.end()), spots.end());
}

Cursor Cursor::at_key(std::string_view key, PairName name) const {
  const auto is_secret_pair = [&] {
    if (name != PairName::absent) return name != PairName::plain || merges_with_secret_pair;
    return std::any_of(spots.begin(), spots.end(), [](const Spot* spot) { return spot->may_be_secret_pair; });
  };
  Cursor child{secrecy};
  if (!child.is_secret() && (key == "value" ? is_secret_pair() : is_secret_name(key)))
    child.secrecy = Secrecy::named;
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
  // Inside a list item, each layer has a spot of its own, and one may tag what another merges into.
  std::set<std::string> merge_fields;
  for (const Spot* spot : spots) merge_fields.insert(spot->merge_fields.begin(), spot->merge_fields.end());
  const bool is_omit = item != nullptr && item->has(Flag::omitted);
  for (const Spot* spot : spots) {
    if (spot->items.empty()) continue;
    // With two fields, an item may meet another by a value that neither was written with.
    const bool may_meet_any = item != nullptr && item->is_mapping() && merge_fields.size() > 1;
    if (may_meet_any && spot->items.size() > most_items_met) return {Secrecy::tagged};
    if (may_meet_any || (item == nullptr && (!index || !merge_fields.empty()))) {
      for (const auto& [key, any] : spot->items) add(&any);
      if (item == nullptr) continue;
    }
    for (const std::string& label : item_labels(index, item, is_omit ? nullptr : &merge_fields)) {
      const auto found = spot->labels.find(label);
      if (found == spot->labels.end()) continue;
      const bool is_merge_field = label.starts_with('.') && !label.starts_with(".name=");
      for (const Spot* same : found->second) {
        add(same);
        child.merges_with_secret_pair |= is_merge_field && same->may_be_secret_pair;
      }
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
    if (node != nullptr) {
      if (const auto copied = copied_reference(*node)) cursor.join(follow(*copied));
      return;
    }
    const std::vector<const Spot*> spots = cursor.spots;
    for (const Spot* spot : spots) {
      for (const auto& [text, reference] : spot->copies) cursor.join(follow(reference));
    }
  }

  Cursor follow(const Reference& reference) {
    // The entry is made first, since references of different layers may form a cycle.
    const auto [entry, is_new] = followed_.try_emplace({reference.is_fact, reference.path});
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
  std::map<std::pair<bool, KeyPath>, Cursor> followed_;
  std::size_t depth_ = 0;
};

Cursor SecretMap::locate(std::span<const PathStep> path, bool is_fact, const Node* root) const {
  return Search(*this, root).locate(path, is_fact);
}

/// Follows a file's includers up to the layers, each once.
class SecretMap::FileSearch {
 public:
  explicit FileSearch(const SecretMap& map) : map_(map) {}

  Cursor locate(const std::string& name, std::size_t depth) {
    // The entry is made first, since the two sides of a diff may include each other's files.
    const auto [entry, is_new] = found_.try_emplace(name);
    if (!is_new) return entry->second;
    if (depth > limits::chain) return {Secrecy::tagged};
    Cursor top = map_.locate({}, false, nullptr);
    for (auto mount = map_.mounts.lower_bound({name, {}}); mount != map_.mounts.end() && mount->first == name;
         ++mount)
      top.join(map_.locate(mount->second, false, nullptr));
    for (const Inclusions::Site& site : map_.inclusions.of(name)) {
      if (!top.is_secret()) top.join(enter(locate(site.includer, depth + 1), site));
    }
    return entry->second = top;
  }

 private:
  [[nodiscard]] Cursor enter(Cursor cursor, const Inclusions::Site& site) const {
    if (site.is_tagged) return {Secrecy::tagged};
    const bool is_placed = map_.is_placed(site.includer);
    for (const PathStep& step : site.path) {
      if (!is_placed && !step.index && map_.tagged_names.contains(step.key)) return {Secrecy::tagged};
      cursor = step.index ? cursor.at_item(std::nullopt, nullptr) : map_.at_key(cursor, step.key, nullptr);
    }
    return cursor;
  }

  const SecretMap& map_;
  std::map<std::string, Cursor> found_;
};

Cursor SecretMap::locate_file(const std::string& name) const { return FileSearch(*this).locate(name, 0); }

void SecretMap::notice(Cursor& cursor, const Node& node) const {
  if (node.has(Flag::secret)) cursor.secrecy = Secrecy::tagged;
  if (stamps.empty() || (node.depth > 0 && !node.is_computed())) return;
  const auto found = stamps.find(stamp_of(node));
  if (found != stamps.end()) cursor.secrecy = std::max(cursor.secrecy, found->second);
}

Cursor SecretMap::at_key(const Cursor& parent, std::string_view key, const Node* mapping) const {
  Cursor child = parent.at_key(key, key == "value" ? pair_name(mapping) : PairName::absent);
  if (stray_names.contains(key)) child.secrecy = Secrecy::tagged;
  return child;
}

std::uint64_t stamp_of(const Node& node) {
  const std::hash<std::string_view> hash;
  std::uint64_t stamp = node.origin.source != nullptr ? hash(node.origin.source->name) : 0;
  const auto mix = [&](std::uint64_t part) { stamp = (stamp ^ (stamp >> 29) ^ part) * 0x9E3779B97F4A7C15U; };
  if (node.expression() != nullptr) {
    for (const Expression::Part& part : node.expression()->parts) {
      mix(hash(part.literal));
      mix(part.reference ? hash(to_string(*part.reference)) : 0);
    }
    return stamp;
  }
  if (node.is_computed()) {
    mix(hash(as_written(node).text()));
    return stamp;
  }
  if (!node.is_collection()) mix(hash(node.text()));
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
  if (!item->is_collection()) add_value_labels("", *item, labels);
  if (!item->is_mapping()) return labels;
  for (const Entry& entry : item->entries()) {
    const std::string field(entry.key->text());
    if (merge_fields == nullptr || field == "name" || merge_fields->contains(field))
      add_value_labels('.' + field, *entry.value, labels);
  }
  return labels;
}

PairName pair_name(std::string_view name) {
  if (is_secret_name(name)) return PairName::secret;
  return name.find("%{") != std::string_view::npos ? PairName::computed : PairName::plain;
}

PairName pair_name(const Node* mapping) {
  const Node* name = mapping != nullptr ? mapping->find("name") : nullptr;
  if (name == nullptr) return PairName::absent;
  if (name->kind == Kind::string) return pair_name(name->text());
  if (name->kind == Kind::ref || name->kind == Kind::format) return PairName::computed;
  return name->is_scalar() && !name->is_null() ? PairName::plain : PairName::absent;
}

}  // namespace lamina
