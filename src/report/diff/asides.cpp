#include "report/diff/asides.hpp"

#include <algorithm>

#include "report/diff/result_comparer.hpp"
#include "value/format.hpp"
#include "write/printable.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_named_aside = 5;

/// By name.
std::map<std::string, std::shared_ptr<const Source>> read_strays(const Fleet& fleet) {
  std::map<std::string, std::shared_ptr<const Source>> strays;
  try {
    for (const FileName& file : fleet.model().stray_files())
      strays[file.name] = fleet.workspace().read(file, {});
  } catch (const Failure&) {
    return {};  // No host needs them, so a broken one must not stop the diff.
  }
  return strays;
}

}  // namespace

std::optional<Diagnostic> notice_of_strays(const Fleet& before, const Fleet& after) {
  const auto old_ones = read_strays(before);
  const auto new_ones = read_strays(after);
  const auto is_missing = [](const Fleet& side, const std::string& name) {
    return !side.workspace().exists(side.workspace().locate(name));
  };
  std::set<std::string> changed;
  for (const auto& [name, source] : new_ones) {
    const auto old = old_ones.find(name);
    if (old == old_ones.end() ? is_missing(before, name)
                              : source && old->second && source->text != old->second->text)
      changed.insert(name);
  }
  for (const auto& [name, source] : old_ones) {
    if (is_missing(after, name)) changed.insert(name);
  }
  if (changed.empty()) return std::nullopt;
  return Diagnostic{
      .title = format("no host loads these changed files, but the project may read them by name: {}",
                      list_hosts({changed.begin(), changed.end()}, most_named_aside)),
      .severity = Severity::notice};
}

void Asides::note_groups(const std::string& host, std::vector<std::string> before,
                         std::vector<std::string> after) {
  if (before == after) return;
  std::sort(before.begin(), before.end());
  std::sort(after.begin(), after.end());
  for (const bool joins : {false, true}) {
    const std::vector<std::string>& other = joins ? before : after;
    for (const std::string& group : joins ? after : before) {
      if (!std::binary_search(other.begin(), other.end(), group)) moves_[{group, joins}].push_back(host);
    }
  }
}

void Asides::note_pins(const std::string& host, const Selection& before, const Selection& after) {
  if (before.pins == after.pins) return;
  for (const auto& [name, version] : after.pins) {
    const auto old = std::ranges::find(before.pins, name, &Selection::Pin::name);
    if (old != before.pins.end() && old->version == version) continue;
    repinned_[old != before.pins.end() ? format("{} goes from {} to {}", name, old->version, version)
                                       : format("{} {} is added", name, version)]
        .push_back(host);
  }
  for (const auto& [name, version] : before.pins) {
    if (std::ranges::find(after.pins, name, &Selection::Pin::name) == after.pins.end())
      repinned_[format("{} {} is removed", name, version)].push_back(host);
  }
}

void Asides::note_files(const Selection& before, const Selection& after) {
  for (const Layer& layer : after.layers) {
    if (layer.file == nullptr) continue;
    const Document& file = *layer.file;
    const std::uint32_t arena = file.arena->id();
    if (layer.operand.value != file.root || (arena != 0 && !compared_.insert(arena).second)) continue;
    const auto old = std::find_if(before.files.begin(), before.files.end(), [&](const DocumentPtr& one) {
      return one->source->name == file.source->name;
    });
    if (old == before.files.end() || (*old)->source->text == file.source->text) continue;
    EditedFile& edited = edited_[file.source->name];
    edited.path = file.source->path;
    edited.keys.merge(differing_keys((*old)->root, file.root));
  }
}

void Asides::take(Asides& later) {
  const auto take_hosts = [](auto& own, auto& more) {
    for (auto& [what, hosts] : std::exchange(more, {})) {
      std::vector<std::string>& all = own[what];
      all.insert(all.end(), hosts.begin(), hosts.end());
    }
  };
  take_hosts(moves_, later.moves_);
  take_hosts(repinned_, later.repinned_);
  edited_.merge(later.edited_);
}

std::vector<Diagnostic> Asides::notices(const ProjectModel& model, const std::vector<Change>& changes) const {
  std::vector<Diagnostic> notices;
  const auto add = [&](std::string title) {
    notices.push_back({.title = std::move(title), .severity = Severity::notice});
  };
  for (const auto& [change, hosts] : repinned_) {
    add(hosts.front().empty() ? change
                              : format("{} on {}: {}", change, counted(hosts.size(), "host"),
                                       list_hosts(hosts, most_named_aside)));
  }
  for (const auto& [move, hosts] : moves_) {
    add(format("the group {} {} {}: {}", move.first, move.second ? "gains" : "loses",
               counted(hosts.size(), "host"), list_hosts(hosts, most_named_aside)));
  }
  std::set<std::string> changed;
  for (std::size_t at = 0; !edited_.empty() && at < changes.size(); ++at) {
    const KeyPath key = parse_key_path(changes[at].key);
    if (!key.empty()) changed.insert(key.front().key);
  }
  std::vector<std::string> idle;
  for (const auto& [name, file] : edited_) {
    const auto shows = [&](const std::string& key) { return changed.contains(key); };
    if (!std::all_of(file.keys.begin(), file.keys.end(), shows) && model.is_read_directly(file.path))
      idle.push_back(name);
  }
  if (!idle.empty()) {
    add(format("other layers hide changes to files that the project also reads by name: {}",
               list_hosts(idle, most_named_aside)));
  }
  return notices;
}

}  // namespace lamina
