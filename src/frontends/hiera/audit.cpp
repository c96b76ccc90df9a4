#include "frontends/hiera/audit.hpp"

#include <algorithm>
#include <unordered_map>

#include "frontends/hiera/level_paths.hpp"
#include "frontends/hiera/syntax.hpp"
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

/// `file` counts from the highest.
bool is_of_environment(const AuditedHost& subject, std::size_t file) {
  if (file >= subject.state.files.size()) return false;
  const Provider::File& found = subject.state.files[file];
  return depends_on_environment(subject.environment, subject.environment.config().hierarchy[found.level],
                                *found.written);
}

/// Whether the lower file is next, for this key, wherever the higher one is loaded.
bool is_always_next(const AuditedHost& subject, std::size_t higher, std::size_t lower, const Node& key) {
  return std::ranges::none_of(subject.state.gaps, [&](const Provider::Gap& gap) {
    return higher < gap.files_above && gap.files_above <= lower &&
           !(gap.is_of_environment && is_of_environment(subject, higher)) &&
           subject.other_uses.may_set(gap, key.text());
  });
}

/// Whether the higher file is loaded wherever the lower one is, and no unseen option merges the two.
bool is_always_above(const AuditedHost& subject, std::size_t higher, std::size_t lower, const Node& key) {
  return !subject.host.lacks_facts && !subject.environment.absent_modules().contains(module_of(key.text())) &&
         (!is_of_environment(subject, higher) || is_of_environment(subject, lower)) &&
         !subject.other_uses.may_collect(subject.state.gaps, key.text());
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
    std::size_t lowest_file;
    std::optional<bool> is_first_found;
  };
  std::unordered_map<std::string_view, Found> found;
  bool is_past_environment = false;
  for (auto layer = subject.selection.layers.rbegin(); layer != subject.selection.layers.rend(); ++layer) {
    const auto file = static_cast<std::size_t>(layer - subject.selection.layers.rbegin());
    is_past_environment = is_past_environment || subject.model.is_vendored(layer->file->source->path);
    if (is_past_environment) audit.keep(*layer->file->source);
    for (const Entry& lower : layer->operand.value->entries()) {
      const auto above = found.find(lower.key->text());
      if (above == found.end()) {
        if (!is_past_environment) found.emplace(lower.key->text(), Found{&lower, &lower, file});
        continue;
      }
      const auto takes_first = [&subject, &key = above->second] {
        if (!key.is_first_found) key.is_first_found = is_first_found(subject, *key.highest);
        return *key.is_first_found;
      };
      const Entry& higher = *std::exchange(above->second.lowest, &lower);
      const std::size_t higher_file = std::exchange(above->second.lowest_file, file);
      if (equivalent(*higher.value, *lower.value)) {
        // Where a `<<` or the same file sets the key too, deleting the line would bring out another value.
        if (higher.key->origin == higher.value->origin && takes_first() &&
            is_always_next(subject, higher_file, file, *lower.key) &&
            (!is_past_environment || is_served_below(subject, higher, lower)))
          audit.repeats(*higher.value, *lower.value);
      } else if (!is_past_environment && lower.value->is_scalar() && higher.value->is_scalar() &&
                 !higher.value->is_null() && takes_first() &&
                 is_always_above(subject, higher_file, file, *lower.key)) {
        audit.overrides(*higher.value, *lower.value);
      }
    }
  }
}

}  // namespace lamina::hiera
