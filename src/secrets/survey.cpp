#include "secrets/survey.hpp"

#include "secrets/text.hpp"
#include "secrets/walks.hpp"

namespace lamina {
namespace {

std::vector<const Node*> values_in(const Node* collection) {
  std::vector<const Node*> values;
  if (collection == nullptr || !collection->is_collection()) return values;
  for (std::size_t at = 0; at < collection->size; ++at) values.push_back(collection->child(at));
  return values;
}

}  // namespace

bool SecretSurvey::is_new(const Node& value, const void* use, const KeyPath& path) {
  return value.arena == 0 || seen_.emplace(value.arena, &value, use, path).second;
}

void SecretSurvey::add_tree(const Node& value, Spot& top, const KeyPath& path,
                            const std::shared_ptr<const void>& owner) {
  if (is_new(value, &top, path) && record_marks(map_, top, path, value)) {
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
    if (!document->includes.empty() && is_new(*document->written, &map_.inclusions, {}))
      map_.inclusions.add(*document);
  }
}

void SecretSurvey::add_facts(const Host& host) {
  for (const DocumentPtr& file : host.including_files) add_file(file);
  if (host.facts.root == nullptr || !host.facts.root->has(Flag::holds_marks)) return;
  add_tree(*host.facts.root, map_.facts, {}, host.facts.arena);
  for (const Node* facts : host.merged_facts) add_tree(*facts, map_.facts, {}, host.facts.arena);
  // The anchor of an alias may stand among the facts of a host that is not picked.
  if (host.inventory != nullptr) inventories_.try_emplace(host.inventory, host.facts.arena);
}

void SecretSurvey::add(const Host& host, const Selection& selection) {
  add_facts(host);
  for (const std::string_view key : selection.secret_keys) {
    map_.configuration.keys[std::string(key)].secrecy = Secrecy::tagged;
    map_.tagged_names.emplace(key);
  }
  for (const auto& [written, name] : selection.interpolated_keys) {
    if (is_secret_name(name) && !is_secret_name(written)) map_.stray_names.emplace(written);
  }
  for (const Layer& layer : selection.layers) add_layer(layer, selection.arena);
  for (const DocumentPtr& file : selection.files) add_file(file);
}

void SecretSurvey::finish() {
  for (const Anchored& tree : anchored_) {
    const Cursor cursor =
        tree.top != nullptr ? map_.locate(tree.path, tree.top == &map_.facts, nullptr) : Cursor{};
    stamp_anchored(map_, cursor, *tree.value);
  }
  for (const auto& [inventory, owner] : inventories_) stamp_inventory(map_, *inventory);
}

}  // namespace lamina
