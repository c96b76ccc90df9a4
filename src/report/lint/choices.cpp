#include "report/lint/choices.hpp"

#include <algorithm>

#include "model/facts.hpp"

namespace lamina::audit {
namespace {

/// A branch that lost its only key would be null, and so no match. That matters if another could match.
void note_rivals(const Host& host, const Layer& layer, Ledger& ledger) {
  const std::span<const PathStep> path = layer.from;
  const Node& table = *find_path(*layer.file->root, path.first(path.size() - 1));
  const Node* fact = find_salt_fact(*host.facts.root, path[path.size() - 2].key);
  const auto items = fact != nullptr ? items_of(fact) : std::span<const Node* const>{};
  const Entry* chosen = nullptr;
  bool has_rival = false;
  for (const Entry& branch : table.entries()) {
    if (branch.key->text() == path.back().key) {
      chosen = &branch;
    } else if (!has_rival) {
      const auto fits = [&](const Node* item) {
        return matches_fact(*branch.key, *item, branch.key->dialect);
      };
      has_rival = branch.key->text() == "default" || std::any_of(items.begin(), items.end(), fits);
    }
  }
  if (!has_rival || chosen == nullptr) return;
  ledger.tally(chosen->key->origin).marks |= needed;
  ledger.tally(chosen->value->origin).marks |= needed;
}

}  // namespace

void note_choices(const Fleet& fleet, const Host& host, const Selection& selection, Ledger& ledger) {
  for (const Selection::Choice& choice : selection.choices) {
    const bool of_layer = choice.form == Selection::Choice::Form::when;
    ledger.tally(choice.origin).marks |= (of_layer ? is_when : is_branch) | (choice.taken ? hit : 0);
    if (!of_layer) continue;
    const Source& project = *choice.origin.source;
    FileRecord& record = ledger.record(project);
    if (record.document == nullptr)
      record.document = fleet.loader().load({project.name, project.path}, {}, {});
  }
  for (const Layer& layer : selection.layers) {
    // `lookup`, the fact and the branch; `config` has at most a module's name above it.
    if (layer.from.size() >= 3) note_rivals(host, layer, ledger);
  }
}

}  // namespace lamina::audit
