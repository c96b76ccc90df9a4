#include "report/secret_survey.hpp"

#include <algorithm>

#include "value/format.hpp"
#include "value/limits.hpp"

namespace lamina {
namespace {

/// Overridden values count, so a small result may hide a vast walk. Past this, all is taken for secret.
constexpr std::size_t most_surveyed_nodes = 8 * limits::values;

constexpr std::size_t most_separate_items = 64;

void set_stamp(SecretMap& map, const Node& node, Secrecy secrecy) {
  Secrecy& known = map.stamps[stamp_of(node)];
  known = std::max(known, secrecy);
}

std::span<const Node* const> omits_of(const Node& list) {
  return list.steering() != nullptr ? list.steering()->all.omits : std::span<const Node* const>{};
}

/// Finds the tags, `!ref`s and `{name, value}` pairs of one tree.
class MarkWalk {
 public:
  MarkWalk(SecretMap& map, Spot& top, const KeyPath& path) : map_(map), top_(top) {
    for (const PathStep& step : path) trail_.push_back({.key = step.key});
  }

  /// `stamp` is set inside a list item that is secret. Returns whether the tree has anchors.
  bool visit(const Node& node, Secrecy stamp = Secrecy::none) {
    if (++visited_ > most_surveyed_nodes) {
      top_.secrecy = Secrecy::tagged;
      return false;
    }
    has_anchors_ |= node.has(Flag::anchored);
    if (node.has(Flag::secret)) stamp = mark(Secrecy::tagged);
    if (node.is_mapping()) {
      visit_mapping(node, stamp, false);
    } else if (node.is_list()) {
      visit_list(node, stamp);
    } else {
      if (stamp != Secrecy::none) set_stamp(map_, node, stamp);
      if (const Reference* copied = node.kind == Kind::ref ? copied_reference(node) : nullptr) {
        spot().copies.try_emplace(to_string(*copied), *copied);
      }
    }
    return has_anchors_;
  }

 private:
  struct Hop {
    std::string_view key;
    const Node* item = nullptr;
    std::size_t ordinal = 0;  ///< among the list's items and `!omit`s
    std::optional<std::size_t> index;
    Spot* spot = nullptr;  ///< made only when there is something to put in it
  };

  Spot& spot() {
    Spot* parent = &top_;
    for (Hop& hop : trail_) {
      if (hop.spot == nullptr)
        hop.spot = hop.item != nullptr ? &item_spot(*parent, hop) : &parent->keys[std::string(hop.key)];
      parent = hop.spot;
    }
    return *parent;
  }

  /// Where thousands of hosts each write their own list, the items at one place share what is known.
  static Spot& item_spot(Spot& list, const Hop& hop) {
    const Source* source = list.items.size() < most_separate_items ? hop.item->origin.source : nullptr;
    Spot& item = list.items[format("{}:{}", hop.ordinal, source != nullptr ? source->name : "")];
    for (std::string& label : item_labels(hop.index, hop.item, nullptr))
      list.labels[std::move(label)].insert(&item);
    return item;
  }

  static bool is_key(const Hop& hop) { return hop.item == nullptr; }
  [[nodiscard]] bool is_in_list() const { return !std::all_of(trail_.begin(), trail_.end(), is_key); }

  /// Returns the stamp for what is inside, which only a list can move to another path.
  Secrecy mark(Secrecy secrecy) {
    Spot& here = spot();
    here.secrecy = std::max(here.secrecy, secrecy);

    const auto last_key = std::find_if(trail_.rbegin(), trail_.rend(), is_key);
    if (secrecy == Secrecy::tagged && last_key != trail_.rend()) map_.tagged_names.emplace(last_key->key);
    return is_in_list() ? secrecy : Secrecy::none;
  }

  /// A `<<` source that is tagged makes its own keys secret, not those of the mapping that takes it in.
  void visit_mapping(const Node& mapping, Secrecy stamp, bool is_secret_source) {
    const bool is_pair = is_secret_pair(mapping);
    for (const Entry& entry : mapping.entries()) {
      trail_.push_back({.key = entry.key->text()});
      Secrecy inner = stamp;
      if (is_secret_source) inner = mark(Secrecy::tagged);
      if (is_pair && entry.key->text() == "value") {
        // In a list its path says nothing, as another layer may put any pair there.
        inner = std::max(inner, is_in_list() ? Secrecy::named : mark(Secrecy::named));
      }
      visit(*entry.value, inner);
      trail_.pop_back();
    }
    if (mapping.sources() == nullptr) return;
    for (const Operand& operand : mapping.sources()->operands) {
      const Node& source = *operand.value;
      if (!source.is_mapping() || !source.has(Flag::holds_marks | Flag::secret | Flag::anchored)) continue;
      if (!sources_.emplace(&source, &spot()).second) continue;
      has_anchors_ |= source.has(Flag::anchored);
      visit_mapping(source, stamp, source.has(Flag::secret));
    }
  }

  void visit_list(const Node& list, Secrecy stamp) {
    const Steering* steering = list.steering();
    if (steering != nullptr && steering->all.list_tag == ListTag::merge) {
      spot().merge_fields.emplace(steering->all.field);
    }
    // Items that are added to others end up at other indexes.
    const bool moves = steering != nullptr && steering->all.adds() && !steering->all.retain;
    std::size_t ordinal = 0;
    const auto visit_item = [&](const Node* item, std::optional<std::size_t> index) {
      trail_.push_back({.item = item, .ordinal = ordinal++, .index = index});
      visit(*item, stamp);
      trail_.pop_back();
    };
    for (std::size_t index = 0; index < list.size; ++index) {
      visit_item(list.items()[index], moves ? std::nullopt : std::optional(index));
    }
    for (const Node* omit : omits_of(list)) visit_item(omit, std::nullopt);
  }

  SecretMap& map_;
  Spot& top_;
  std::vector<Hop> trail_;
  std::set<std::pair<const Node*, const Spot*>> sources_;
  std::size_t visited_ = 0;
  bool has_anchors_ = false;
};

/// Stamps what is secret inside anchored values, so that it stays so behind each alias.
class AnchorWalk {
 public:
  explicit AnchorWalk(SecretMap& map) : map_(map) {}

  void visit(const Node& node, Cursor cursor, Secrecy of_parent, bool stamping) {
    if (++visited_ > most_surveyed_nodes) {
      map_.configuration.secrecy = Secrecy::tagged;
      return;
    }
    if (!stamping && !node.has(Flag::holds_marks | Flag::anchored)) return;
    map_.notice(cursor, node);
    // Shared defaults do not become secret by being used somewhere below a key such as `token-service`.
    if (node.has(Flag::anchored) && (cursor.secrecy > of_parent || !node.has(Flag::aliased))) stamping = true;
    if (node.is_mapping()) {
      visit_mapping(node, cursor, stamping);
    } else if (node.is_list()) {
      for (std::size_t index = 0; index < node.size; ++index) {
        const Node* item = node.items()[index];
        visit(*item, cursor.at_item(index, item), cursor.secrecy, stamping);
      }
      for (const Node* omit : omits_of(node)) {
        visit(*omit, cursor.at_item(std::nullopt, omit), cursor.secrecy, stamping);
      }
    } else if (stamping && cursor.is_secret()) {
      set_stamp(map_, node, cursor.secrecy);
    }
  }

 private:
  void visit_mapping(const Node& mapping, const Cursor& cursor, bool stamping) {
    for (const Entry& entry : mapping.entries()) {
      visit(*entry.value, map_.at_key(cursor, entry.key->text(), &mapping), cursor.secrecy, stamping);
    }
    if (mapping.sources() == nullptr) return;
    for (const Operand& operand : mapping.sources()->operands) {
      if (sources_.emplace(operand.value, cursor.secrecy, cursor.spots, stamping).second) {
        visit(*operand.value, cursor, cursor.secrecy, stamping);
      }
    }
  }

  SecretMap& map_;
  std::set<std::tuple<const Node*, Secrecy, std::vector<const Spot*>, bool>> sources_;
  std::size_t visited_ = 0;
};

std::vector<const Node*> values_in(const Node* collection) {
  std::vector<const Node*> values;
  if (collection != nullptr && collection->is_list())
    values.assign(collection->items().begin(), collection->items().end());
  if (collection != nullptr && collection->is_mapping()) {
    for (const Entry& entry : collection->entries()) values.push_back(entry.value);
  }
  return values;
}

}  // namespace

bool SecretSurvey::is_new(const Node& value, const void* use, const KeyPath& path) {
  return value.arena == 0 || seen_.emplace(value.arena, &value, use, path).second;
}

void SecretSurvey::add_tree(const Node& value, Spot& top, const KeyPath& path,
                            const std::shared_ptr<const void>& owner) {
  if (is_new(value, &top, path) && MarkWalk(map_, top, path).visit(value)) {
    anchored_.push_back({&value, &top, path, owner});
  }
}

void SecretSurvey::add_layer(const Layer& layer, const std::shared_ptr<const void>& owner) {
  // The mappings that put a shared file under a path may be made anew for each host.
  const Node* value = find_path(*layer.operand.value, layer.under);
  if (value != nullptr) add_tree(*value, map_.configuration, layer.under, owner);
  if (layer.file == nullptr || layer.file->source == nullptr) return;
  const std::string& name = layer.file->source->name;
  (layer.from.empty() && layer.under.empty() ? map_.root_files : map_.moved_files).insert(name);
  if (!layer.under.empty()) map_.mounts.emplace(name, layer.under);
  if (!layer.from.empty()) add_branches(layer);
}

/// A key that is tagged in one branch of a settings file is as secret in the others.
void SecretSurvey::add_branches(const Layer& layer) {
  const Node& root = *layer.file->root;
  if (!root.has(Flag::holds_marks)) return;
  for (const Node* settings : {&root, root.find(layer.from.front().key)}) {
    const Node* lookup = settings != nullptr ? settings->find("lookup") : nullptr;
    if (lookup == nullptr || !is_new(*lookup, this, layer.under)) continue;
    for (const Node* tables : lookup->is_list() ? values_in(lookup) : std::vector{lookup}) {
      for (const Node* table : values_in(tables)) {
        for (const Node* branch : values_in(table)) {
          if (!branch->has(Flag::secret)) add_tree(*branch, map_.configuration, layer.under, layer.file);
        }
      }
    }
  }
}

/// An anchor may stand in a part of the file that is no layer, such as another module's pillar.
void SecretSurvey::add_file(const DocumentPtr& file) {
  if (file == nullptr || file->root == nullptr || !is_new(*file->root, nullptr, {})) return;
  if (file->root->has(Flag::holds_marks) && file->source != nullptr &&
      map_.moved_files.contains(file->source->name)) {
    anchored_.push_back({file->root, nullptr, {}, file});
  }
  if (file->includes.empty()) return;
  for (const Document* document : with_includes({file})) {
    if (document != file.get()) map_.moved_files.insert(document->source->name);
  }
}

void SecretSurvey::add(const Host& host, const Selection& selection) {
  if (host.facts.root != nullptr && host.facts.root->has(Flag::holds_marks)) {
    add_tree(*host.facts.root, map_.facts, {}, host.facts.arena);
  }
  for (const std::string_view key : selection.secret_keys) {
    map_.configuration.keys[std::string(key)].secrecy = Secrecy::tagged;
    map_.tagged_names.emplace(key);
  }
  for (const Layer& layer : selection.layers) add_layer(layer, selection.arena);
  for (const DocumentPtr& file : selection.files) add_file(file);
}

void SecretSurvey::finish() {
  for (const Anchored& tree : anchored_) {
    const Cursor cursor =
        tree.top != nullptr ? map_.locate(tree.path, tree.top == &map_.facts, nullptr) : Cursor{};
    AnchorWalk(map_).visit(*tree.value, cursor, cursor.secrecy, false);
  }
}

}  // namespace lamina
