#include "report/lint_hiera.hpp"

#include "read/equality.hpp"
#include "read/paths.hpp"

namespace lamina::audit {
namespace {

/// Any other merge builds a new value, or gives one from a lower file.
bool is_first_found(const Node* result, const Node& highest) {
  return result == &highest || (result != nullptr && result->is_scalar() && result->origin == highest.origin);
}

/// Under a key that a `<<` or the same file sets too, deleting the line would bring out another value.
bool stands_alone(const Entry& entry) { return entry.key->origin == entry.value->origin; }

}  // namespace

bool is_in_module(std::string_view folder, const Workspace& workspace) {
  for (; !folder.empty() && !is_within(workspace.folder(), folder); folder = folder_of(folder)) {
    if (workspace.files().kind(join_path(folder, "hiera.yaml")) == FileKind::file) return true;
  }
  return false;
}

bool LookupAudit::is_of_module(const Layer& layer) {
  const std::string_view folder = folder_of(layer.file->source->path);
  auto known = module_folders_.find(folder);
  if (known == module_folders_.end())
    known = module_folders_.emplace(folder, is_in_module(folder, fleet_.workspace())).first;
  return known->second;
}

void LookupAudit::add(const Host& host, const Selection& selection, const Node& result) {
  struct Found {
    const Node* highest;
    const Entry* lowest;  ///< so far, in the environment
  };
  std::unordered_map<std::string_view, Found> found;
  bool is_past_environment = false;
  for (auto layer = selection.layers.rbegin(); layer != selection.layers.rend(); ++layer) {
    is_past_environment = is_past_environment || is_of_module(*layer);
    if (is_past_environment) ledger_.record(*layer->file->source).is_pinned = true;
    for (const Entry& entry : layer->operand.value->entries()) {
      const auto above = found.find(entry.key->text());
      if (above == found.end()) {
        if (!is_past_environment) found.emplace(entry.key->text(), Found{entry.value, &entry});
        continue;
      }
      auto& [highest, lowest] = above->second;
      if (!is_first_found(result.find(*entry.key), *highest)) continue;
      if (is_past_environment) {
        compare_with_module(host, selection, *lowest, entry);
        found.erase(above);
      } else {
        compare(*std::exchange(lowest, &entry), entry);
      }
    }
  }
}

void LookupAudit::compare(const Entry& higher, const Entry& lower) {
  const Node& above = *higher.value;
  const Node& below = *lower.value;
  if (equivalent(above, below)) {
    if (stands_alone(higher)) ledger_.count_equal(above, below, 1);
  } else if (above.is_scalar() && below.is_scalar() && !above.is_null()) {
    Tally& tally = ledger_.tally(below.origin);
    add_uses(tally.overridden, 1);
    tally.above.join(ledger_.culprit(above.origin));
  }
}

/// Only the history tells whether a module's file serves the key.
void LookupAudit::compare_with_module(const Host& host, const Selection& selection, const Entry& higher,
                                      const Entry& lower) {
  if (!equivalent(*higher.value, *lower.value)) return;
  const std::vector<Step> steps =
      fleet_.hierarchy().history(host, selection, {{std::string(lower.key->text())}});
  for (std::size_t at = 1; at < steps.size(); ++at) {
    if (steps[at].value == higher.value && steps[at - 1].value == lower.value) return compare(higher, lower);
  }
}

}  // namespace lamina::audit
