#include "frontends/salt/modules.hpp"

#include <algorithm>

#include "model/facts.hpp"
#include "value/expression.hpp"
#include "value/format.hpp"
#include "value/text.hpp"

namespace lamina::salt {
namespace {

std::string text_under(const Node& tagged, const std::string& module) {
  std::string text;
  for (auto& [literal, reference] : expression_of(tagged).parts) {
    text += replaced(literal, "${", "$${");
    if (!reference) continue;
    if (!reference->is_fact) reference->path.insert(reference->path.begin(), {module});
    text += tagged.kind == Kind::ref ? to_string(*reference) : format("${{{}}}", to_string(*reference));
  }
  return text;
}

/// A settings file's references start at its module, and the configuration's at the root.
const Node* with_references_under(Arena& arena, const Node& node, const std::string& module) {
  if (!node.has(holds_deferred) || node.kind == Kind::required) return &node;
  if (!node.is_collection()) {
    Node* moved = shallow_copy(arena, node);
    const std::string_view text = arena.copy(text_under(node, module));
    moved->data = text.data();
    moved->bytes = moved->size = static_cast<std::uint32_t>(text.size());
    return moved;
  }
  Draft copy(arena, node);
  if (node.is_list()) {
    for (const Node*& item : copy.items()) item = with_references_under(arena, *item, module);
  } else {
    for (Entry& entry : copy.entries()) entry.value = with_references_under(arena, *entry.value, module);
  }
  Node* moved = copy.seal();
  moved->extra = node.extra;
  moved->flags = node.flags;
  return moved;
}

DocumentPtr with_root(const DocumentPtr& file, const Node* root, std::shared_ptr<const Arena> arena) {
  const auto copy = std::make_shared<Document>(*file);
  copy->root = root;
  copy->arena = std::move(arena);
  return copy;
}

/// Whether a table asks for what is not known of the host.
bool note_unknown_grains(const SettingsFile& settings, const Chooser& chooser) {
  Caveats* doubts = doubts_of(chooser.selection);
  if (doubts == nullptr) return false;
  bool is_any_unknown = false;
  for (const Node* grain : settings.facts_asked()) {
    const bool is_absent = doubts->lacks_grains && find_salt_fact(chooser.facts, grain->text()) == nullptr;
    if (is_absent) doubts->absent_table_grains.emplace_back(name_of(*grain));
    is_any_unknown = is_any_unknown || is_absent || (doubts->lacks_id && grain->text() == "id");
  }
  return is_any_unknown;
}

}  // namespace

Modules::Modules(const SlsFiles& files, const OptionValues& options) : files_(files) {
  const Node* written = options.written("modules");
  const Origin at = written != nullptr ? written->origin : Origin{};
  for (const std::string& name : options.texts("modules")) {
    if (std::ranges::find(modules_, name, &Module::name) != modules_.end()) continue;
    auto defaults = files.read(Sls::Role::settings, name + "/settings.yml", at);
    if (defaults == nullptr) defaults = files.read(Sls::Role::settings, name + "/defaults.yml", at);
    if (defaults == nullptr) {
      fail(format("neither {0}/settings.yml nor {0}/defaults.yml is in {1}", name,
                  files.master.states.describe()),
           {at}, "`states:` or --states names the folder that holds the modules");
    }
    modules_.push_back({name, std::move(defaults)});
  }
}

void Modules::add_defaults(const Module& module, Chooser& chooser, const Node* pillar) const {
  const std::string sls = replaced(module.name, "/", ".");
  const auto rendered =
      files_.render(*module.defaults, {.grains = chooser.facts, .sls = sls, .pillar = pillar});
  const Document& document = rendered->use(chooser);
  const auto settings = settings_.get(format("{} {}", document.arena->id(), module.name), [&] {
    const auto arena = std::make_shared<Arena>(Arena::Use::shared);
    arena->keep(rendered->document);
    const Node* root = with_references_under(*arena, *document.root, module.name);
    return std::make_shared<const SettingsFile>(with_root(rendered->document, root, arena), std::nullopt,
                                                KeyPath{{module.name}}, Dialect::salt,
                                                files_.master.loader.workspace().warnings());
  });
  settings->choose(chooser, "it is in the defaults");
  if (!note_unknown_grains(*settings, chooser)) return;
  std::vector<DocumentPtr> files = rendered->inputs;
  files.push_back(rendered->document);
  caveats_of(chooser.selection).note_read_in_part(files);
}

void Modules::add_pillar(const Module& module, Chooser& chooser, const Parts& pillar) const {
  Selection& selection = chooser.selection;
  const auto arena = std::make_shared<Arena>();
  Fold fold(*arena, nullptr, {.record_sources = true});
  Parts givers;
  bool merges_only_config = true;
  std::size_t lookups = 0;
  std::string lookup_reason;
  for (const Layer& layer : pillar) {
    const Node* value = layer.operand.value->find(module.name);
    if (value == nullptr) continue;
    givers.push_back(layer);
    fold.add({nest_under(*arena, KeyPath{{module.name}}, value, value->origin), layer.operand.rules});
    const Node* config = value->find("config");
    if (value->find("lookup") != nullptr && lookups++ == 0) lookup_reason = layer.reason;
    merges_only_config = merges_only_config && value->is_mapping() &&
                         layer.operand.rules != Rules::replacing &&
                         (config == nullptr || config->is_mapping());
  }
  if (givers.empty()) return;
  if (givers.size() > 1 && (!merges_only_config || lookups > 1)) pin(selection, givers);

  const Node* merged = fold.result();
  const SettingsFile settings(with_root(givers.back().file, merged, arena), module.name, {{module.name}},
                              Dialect::salt, files_.master.loader.workspace().warnings());
  settings.choose(chooser, lookups == 1 ? lookup_reason : "it is in the pillar");
  selection.files.pop_back();  // The merged pillar is no file.
  if (!note_unknown_grains(settings, chooser)) return;
  for (const Layer& giver : givers) {
    if (giver.operand.value->find(module.name)->find("lookup") != nullptr)
      caveats_of(selection).note_read_in_part({giver.file});
  }
}

void Modules::choose(Chooser& chooser, Parts pillar) const {
  Selection& selection = chooser.selection;
  if (modules_.empty()) {
    selection.layers = std::move(pillar);
    return;
  }
  Arena& arena = *selection.arena;
  const bool has_template =
      std::ranges::any_of(modules_, [](auto& module) { return module.defaults->plain == nullptr; });
  for (Layer layer : pillar) {
    const Node* whole = layer.operand.value;
    for (const Module& module : modules_)
      layer.operand.value = without_key(arena, *layer.operand.value, module.name);
    // A template may read a module's pillar as it is written, overridden values and all.
    if (layer.operand.value != whole && has_template) pin(selection, {&layer, 1});
    chooser.add(std::move(layer));
  }
  const Node* whole_pillar = has_template ? fold_layers(arena, pillar) : nullptr;
  chooser.rules = Rules::patch;
  for (const Module& module : modules_) {
    const std::size_t layers_before = selection.layers.size();
    chooser.attempt([&] { add_defaults(module, chooser, whole_pillar); });
    chooser.attempt([&] { add_pillar(module, chooser, pillar); });
    if (selection.layers.size() > layers_before) continue;
    arena.keep(module.defaults->source);
    const Origin file{module.defaults->source.get()};
    const Node* empty = nest_under(arena, KeyPath{{module.name}}, make_mapping(arena, {}, file), file);
    chooser.add(
        {.operand = {empty, Rules::patch}, .file = document_of(file.source->name, {empty, selection.arena})});
  }
}

}  // namespace lamina::salt
