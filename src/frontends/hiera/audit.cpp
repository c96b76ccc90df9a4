#include "frontends/hiera/audit.hpp"

#include <algorithm>
#include <unordered_map>

#include "read/equality.hpp"
#include "read/paths.hpp"

namespace lamina::hiera {
namespace {

/// A host's own file is read again for each question about it, so its nodes and its source differ.
bool is_same_place(const Origin& one, const Origin& other) {
  return one.source != nullptr && other.source != nullptr && one.line == other.line &&
         one.column == other.column && one.source->path == other.source->path;
}

/// The steps of a lookup, if no merge takes part in it.
std::vector<Step> first_found_history(const AuditedHost& subject, const Node& key) {
  std::vector<Step> steps =
      subject.model.history(subject.host, subject.selection, {{std::string(key.text())}});
  if (std::any_of(steps.begin(), steps.end(), [](const Step& step) { return step.action != Action::set; }))
    steps.clear();
  return steps;
}

/// The history is slow, so the result is asked first: a merge gives a new value, or one from a lower file.
bool is_first_found(const AuditedHost& subject, const Entry& highest) {
  const Node* result = subject.result.find(*highest.key);
  if (result == nullptr || result == highest.value) return result != nullptr;
  if (highest.value->is_scalar())
    return result->is_scalar() && is_same_place(result->origin, highest.value->origin);
  return !first_found_history(subject, *highest.key).empty();
}

/// A module's file may hold keys that it does not serve.
bool is_served_below(const AuditedHost& subject, const Entry& higher, const Entry& lower) {
  const std::vector<Step> steps = first_found_history(subject, *higher.key);
  return std::adjacent_find(steps.begin(), steps.end(), [&](const Step& below, const Step& above) {
           return is_same_place(below.origin, lower.key->origin) &&
                  is_same_place(above.origin, higher.key->origin);
         }) != steps.end();
}

}  // namespace

bool is_in_module(std::string_view folder, const Workspace& workspace) {
  for (; !folder.empty() && !is_within(workspace.folder(), folder); folder = folder_of(folder)) {
    if (workspace.files().kind(join_path(folder, "hiera.yaml")) == FileKind::file) return true;
  }
  return false;
}

void audit_lookups(const AuditedHost& subject, MergeAudit& audit) {
  struct Found {
    const Entry* highest;
    const Entry* lowest;  ///< so far
    std::optional<bool> is_first_found;
  };
  std::unordered_map<std::string_view, Found> found;
  bool is_past_environment = false;
  for (auto layer = subject.selection.layers.rbegin(); layer != subject.selection.layers.rend(); ++layer) {
    is_past_environment = is_past_environment || subject.model.is_vendored(layer->file->source->path);
    if (is_past_environment) audit.keep(*layer->file->source);
    for (const Entry& lower : layer->operand.value->entries()) {
      const auto above = found.find(lower.key->text());
      if (above == found.end()) {
        if (!is_past_environment) found.emplace(lower.key->text(), Found{&lower, &lower});
        continue;
      }
      const auto takes_first = [&subject, &key = above->second] {
        if (!key.is_first_found) key.is_first_found = is_first_found(subject, *key.highest);
        return *key.is_first_found;
      };
      const Entry& higher = *std::exchange(above->second.lowest, &lower);
      if (equivalent(*higher.value, *lower.value)) {
        // Where a `<<` or the same file sets the key too, deleting the line would bring out another value.
        if (higher.key->origin == higher.value->origin && takes_first() &&
            (!is_past_environment || is_served_below(subject, higher, lower)))
          audit.repeats(*higher.value, *lower.value);
      } else if (!is_past_environment && lower.value->is_scalar() && higher.value->is_scalar() &&
                 !higher.value->is_null() && takes_first()) {
        audit.overrides(*higher.value, *lower.value);
      }
    }
  }
}

}  // namespace lamina::hiera
