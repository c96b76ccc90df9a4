#include "report/diff/unreadable.hpp"

#include <algorithm>
#include <map>

namespace lamina {
namespace {

const Selection::Unreadable* find_unreadable(const Selection& selection, const std::string& name) {
  const auto& files = selection.unreadable;
  const auto found =
      std::find_if(files.begin(), files.end(), [&](auto& file) { return file.source->name == name; });
  return found != files.end() ? &*found : nullptr;
}

/// For each file of the selection, whether its last layer lies below this one.
std::map<std::string_view, bool> files_below(const Selection& selection, const Selection::Unreadable& file) {
  std::map<std::string_view, bool> is_below;
  for (std::size_t at = 0; at < selection.layers.size(); ++at)
    is_below[selection.layers[at].file->source->name] = at < file.layers_below;
  for (const Selection::Unreadable& other : selection.unreadable)
    is_below[other.source->name] = &other < &file;
  return is_below;
}

bool trades_places(const std::map<std::string_view, bool>& before,
                   const std::map<std::string_view, bool>& after) {
  return std::any_of(before.begin(), before.end(), [&](const auto& file) {
    const auto same = after.find(file.first);
    return same != after.end() && same->second != file.second;
  });
}

}  // namespace

std::vector<UnreadableChange> compare_unreadable(const Selection& before, const Selection& after) {
  using Form = UnreadableChange::Form;
  std::vector<UnreadableChange> changes;
  for (const Selection::Unreadable& file : after.unreadable) {
    const Selection::Unreadable* old = find_unreadable(before, file.source->name);
    if (old == nullptr || old->source->text != file.source->text) {
      changes.push_back({file.source->name, old == nullptr ? Form::added : Form::changed});
    } else if (trades_places(files_below(before, *old), files_below(after, file))) {
      changes.push_back({file.source->name, Form::reordered});
    }
  }
  for (const Selection::Unreadable& file : before.unreadable) {
    if (find_unreadable(after, file.source->name) == nullptr)
      changes.push_back({file.source->name, Form::removed});
  }
  return changes;
}

}  // namespace lamina
