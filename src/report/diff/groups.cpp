#include "report/diff/groups.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "read/equality.hpp"

namespace lamina {
namespace {

/// A value that is hidden on one host and shown on another makes two groups, or the one would betray it.
bool veiled_alike(const Veiled& left, const Veiled& right) {
  if (left.value == nullptr || right.value == nullptr) return left.value == right.value;
  const bool in_the_open = left.value == left.shown && right.value == right.shown;
  return equivalent(*left.value, *right.value) && (in_the_open || equivalent(*left.shown, *right.shown));
}

void drop_repeated_places(std::vector<ChangeSite>& places) {
  if (places.size() < 2) return;
  const ChangeSite first = places.front();
  std::sort(places.begin(), places.end(), [&](const ChangeSite& left, const ChangeSite& right) {
    return std::tuple(left != first, std::string_view(left.file), left.line) <
           std::tuple(right != first, std::string_view(right.file), right.line);
  });
  places.erase(std::unique(places.begin(), places.end()), places.end());
}

void add_place(std::vector<ChangeSite>& places, const Origin& origin, bool on_old_side) {
  if (origin.source == nullptr) return;
  if (places.empty() || places.back().line != origin.line || places.back().file != origin.source->name)
    places.push_back({origin.source->name, origin.line, on_old_side});
}

/// Where a host has the items that come, move or go. One that goes is no place beside one that comes,
/// and items in a row have the place of the first.
std::vector<ChangeSite> locate_items(std::vector<Edit>& edits, const Node& before, const Node& after) {
  std::vector<ChangeSite> sites;
  for (Edit& edit : edits) {
    const Edit* previous = &edit != edits.data() ? std::prev(&edit) : nullptr;
    const bool goes = edit.form == Edit::Form::removed;
    const Origin& origin = (goes ? before : after).child(edit.index)->origin;
    if (origin.source == nullptr) continue;
    const ChangeSite site{origin.source->name, origin.line, goes};
    if (edit.site.file.empty()) edit.site = site;
    const bool is_in_row = previous != nullptr && previous->index + 1 == edit.index && !sites.empty() &&
                           sites.back().file == site.file && sites.back().on_old_side == goes;
    if (!is_in_row) sites.push_back(site);
  }
  const auto is_old = [](const ChangeSite& site) { return site.on_old_side; };
  if (!std::ranges::all_of(sites, is_old)) std::erase_if(sites, is_old);
  return sites;
}

void add_detail_places(Detail& detail, const Difference& difference) {
  const Node* before = find_path(*difference.before.value, detail.old_way);
  const Node* after = find_path(*difference.after.value, detail.new_way);
  if (!detail.edits_items())
    return add_place(detail.places, (after != nullptr ? after : before)->origin, after == nullptr);
  const std::vector<ChangeSite> sites = locate_items(detail.edits, *before, *after);
  // Most hosts have them where the host before does.
  if (sites.size() > detail.places.size() ||
      !std::equal(sites.rbegin(), sites.rend(), detail.places.rbegin()))
    detail.places.insert(detail.places.end(), sites.begin(), sites.end());
}

}  // namespace

Difference::Difference(std::uint32_t host_index, std::string key_text, Veiled old_side, Veiled new_side)
    : host(host_index),
      key(std::move(key_text)),
      before(old_side),
      after(new_side),
      hash(std::hash<std::string>()(key)) {
  for (const Node* value : {before.value, after.value})
    hash = hash * 31 + (value != nullptr ? fingerprint(*value) : 0);
}

Veiled ChangeGroups::copy(const Veiled& side) {
  if (side.value == nullptr) return {};
  const Shown shown = side.shown.detached(*arena_, copies_);
  return {side.shown == side.value ? shown : detach(*arena_, *side.value, copies_), shown};
}

ChangeGroups::Group& ChangeGroups::group_of(const Difference& difference) {
  for (auto [at, end] = by_hash_.equal_range(difference.hash); at != end; ++at) {
    Group& group = groups_[at->second];
    if (group.change.key == difference.key && veiled_alike(group.before, difference.before) &&
        veiled_alike(group.after, difference.after)) {
      return group;
    }
  }
  by_hash_.emplace(difference.hash, groups_.size());
  const Veiled before = copy(difference.before);
  const Veiled after = copy(difference.after);
  Group& group = groups_.emplace_back(Group{{{difference.key, before.shown, after.shown}}, before, after});
  find_edits(*arena_, before, after, group.change);
  if (group.change.edits_items())
    locate_items(group.change.edits, *difference.before.value, *difference.after.value);
  return group;
}

void ChangeGroups::add(const Difference& difference) {
  Change& change = group_of(difference).change;
  change.hosts.push_back(difference.host);
  const bool removed = difference.after.value == nullptr;
  add_place(change.places, (removed ? difference.before : difference.after).value->origin, removed);
  for (Detail& detail : change.details) add_detail_places(detail, difference);
}

void ChangeGroups::find_moved_values() {
  const auto is_whole = [](const Veiled& side, const Veiled& other) {
    return other.value == nullptr && side.value->is_collection();
  };
  const auto hash = [](const Veiled& side, const Change& change) {
    return fingerprint(*side.value) + change.hosts.front();
  };
  // Of several that are equal, the first that goes is taken for the first that comes.
  std::multimap<std::uint64_t, Group*> gone;
  for (Group& group : groups_) {
    if (is_whole(group.before, group.after)) gone.emplace(hash(group.before, group.change), &group);
  }
  for (Group& group : groups_) {
    if (gone.empty() || !is_whole(group.after, group.before)) continue;
    const auto old = gone.lower_bound(hash(group.after, group.change));
    if (old == gone.end() || old->second->change.hosts != group.change.hosts ||
        !veiled_alike(old->second->before, group.after))
      continue;
    group.change.counterpart = old->second->change.key;
    old->second->change.counterpart = group.change.key;
    gone.erase(old);
  }
}

void ChangeGroups::finish(DiffReport& report) {
  find_moved_values();
  report.arena = arena_;
  std::vector<Change*> changes;
  changes.reserve(groups_.size());
  for (Group& group : groups_) changes.push_back(&group.change);
  std::ranges::stable_sort(changes, [](const Change* left, const Change* right) {
    return left->key != right->key ? left->key < right->key : left->hosts.size() > right->hosts.size();
  });
  report.changes.reserve(changes.size());
  for (Change* change : changes) {
    drop_repeated_places(change->places);
    for (Detail& detail : change->details) drop_repeated_places(detail.places);
    report.changes.push_back(std::move(*change));
  }
}

}  // namespace lamina
