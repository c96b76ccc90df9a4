#include "model/layered.hpp"

#include "merge/references.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

std::vector<Operand> operands_of(const Selection& selection) {
  std::vector<Operand> operands;
  operands.reserve(selection.layers.size());
  for (const Layer& layer : selection.layers) operands.push_back(layer.operand);
  return operands;
}

}  // namespace

void require_layer(const Node& root) {
  if (!root.is_blank() && !root.is_mapping())
    fail(format("a layer must hold a mapping or be empty, but this is {}", describe(root)), {root.origin});
}

void keep_for_unknown_hosts(const Host& host, const Selection& selection, MergeAudit& audit) {
  if (!selection.is_partial && (!host.lacks_facts || host.name.empty())) return;
  for (const Document* file : with_includes(selection.files)) {
    if (selection.is_partial || file->arena->id() != 0) audit.keep(*file->source);
  }
}

void Chooser::add_file(const DocumentPtr& file, std::string reason) {
  note_read(file);
  require_layer(*file->root);
  if (!file->root->is_blank())
    add({.operand = {file->root, rules}, .file = file, .reason = std::move(reason)});
}

void Chooser::note_read(const DocumentPtr& file) {
  selection.files.push_back(file);
  selection.arena->keep(file);
}

Selection Layered::choose_all(const Host& host, bool explains) const {
  Chooser chooser(host, layering_.rules, explains);
  constexpr std::size_t usual_layers = 6;
  chooser.selection.layers.reserve(usual_layers);
  chooser.selection.files.reserve(usual_layers);
  chooser.selection.arena->keep(host.facts.arena);
  choose(chooser);
  for (const DocumentPtr& assignment : layering_.assignments) chooser.add_file(assignment);
  return std::move(chooser.selection);
}

const Node* Layered::fold(const Selection& selection) const {
  const std::span<const Layer> layers = selection.layers;
  PrefixCache::Advice advice = prefixes_.advise(layers);
  if (advice.worth_keeping > 0) {
    const auto arena = std::make_shared<Arena>(Arena::Use::shared);
    arena->keep(advice.start.arena);
    Fold shared(*arena, advice.start.root);
    for (; advice.length < advice.worth_keeping; ++advice.length) {
      const Layer& layer = layers[advice.length];
      arena->keep(layer.file);
      arena->keep(layer.arena);
      shared.add(layer.operand);
    }
    advice.start = {shared.result(), arena};
    prefixes_.keep(advice.ticket, advice.start);
  }
  selection.arena->keep(advice.start.arena);
  Fold own(*selection.arena, advice.start.root);
  for (const Layer& layer : layers.subspan(advice.length)) own.add(layer.operand);
  return layers.empty() ? make_mapping(*selection.arena, {}) : own.result();
}

Tree Layered::render_selected(const Host& host, const Selection& selection) const {
  try {
    if (!selection.errors.empty()) throw Failure(selection.errors);
    return {finish(*selection.arena, *fold(selection), host, selection), selection.arena};
  } catch (Failure& failure) {
    add_include_chains(failure, selection.files);
    throw;
  }
}

FactsFormat Layered::facts_format() const {
  FactsFormat facts = ProjectModel::facts_format();
  facts.syntax = syntax();
  return facts;
}

const Node* Layered::finish(Arena& arena, const Node& folded, const Host& host,
                            const Selection& selection) const {
  const Unknown unknown = selection.is_partial ? Unknown::facts_and_keys
                          : host.lacks_facts   ? Unknown::facts
                                               : Unknown::nothing;
  return resolve_references(
      arena, folded, *host.facts.root, [&] { return operands_of(selection); }, unknown);
}

void Layered::audit(const Host& host, const Selection& selection, MergeAudit& audit) const {
  try {
    if (!selection.errors.empty()) throw Failure(selection.errors);
    keep_for_unknown_hosts(host, selection, audit);
    Arena arena;
    // A file that cannot be read may set anything, so the layers on its two sides are never compared.
    const std::span<const Layer> layers = selection.layers;
    std::size_t start = 0;
    for (const Selection::Unreadable& file : selection.unreadable) {
      audit.fold(arena, layers.subspan(start, file.layers_below - start));
      start = file.layers_below;
    }
    const Node* folded = audit.fold(arena, layers.subspan(start));
    if (folded != nullptr && selection.unreadable.empty())
      static_cast<void>(finish(arena, *folded, host, selection));
  } catch (Failure& failure) {
    add_include_chains(failure, selection.files);
    throw;
  }
}

std::vector<Step> Layered::history(const Host& /*host*/, const Selection& selection,
                                   const KeyPath& key) const {
  return trace(*selection.arena, operands_of(selection), key);
}

}  // namespace lamina
