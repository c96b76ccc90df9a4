#include "report/diff/groups.hpp"

#include <algorithm>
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
  if (places.empty()) return;
  const ChangeSite first = places.front();
  std::sort(places.begin(), places.end(), [&](const ChangeSite& left, const ChangeSite& right) {
    return std::tuple(left != first, std::string_view(left.file), left.line) <
           std::tuple(right != first, std::string_view(right.file), right.line);
  });
  places.erase(std::unique(places.begin(), places.end()), places.end());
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
  const Node* value = detach(*arena_, *side.value, copies_);
  return {value, side.shown == side.value ? value : detach(*arena_, *side.shown, copies_)};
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
  groups_.push_back({{difference.key, before.shown, after.shown}, before, after});
  return groups_.back();
}

void ChangeGroups::add(const Difference& difference) {
  Change& change = group_of(difference).change;
  change.hosts.push_back(difference.host);

  const bool removed = difference.after.value == nullptr;
  const Origin& place = (removed ? difference.before : difference.after).value->origin;
  if (place.source == nullptr) return;
  if (change.places.empty() || change.places.back().line != place.line ||
      change.places.back().file != place.source->name) {
    change.places.push_back({place.source->name, place.line, removed});
  }
}

void ChangeGroups::finish(DiffReport& report, unsigned jobs) {
  class Editor final : public Worker {
   public:
    Editor(std::vector<Group>& groups, Arena& arena) : groups_(groups), arena_(arena) {}
    void work(std::size_t index) override {
      Group& group = groups_[index];
      group.change.edits = find_edits(arena_, group.before, group.after);
      drop_repeated_places(group.change.places);
    }
    void publish() override {}

   private:
    std::vector<Group>& groups_;
    Arena& arena_;
  };
  run_in_order(groups_.size(), {jobs}, [&] {
    const auto arena = std::make_shared<Arena>();
    arena_->keep(arena);
    return std::make_unique<Editor>(groups_, *arena);
  });

  report.arena = arena_;
  for (Group& group : groups_) report.changes.push_back(std::move(group.change));
  std::stable_sort(report.changes.begin(), report.changes.end(), [](const Change& left, const Change& right) {
    return left.key != right.key ? left.key < right.key : left.hosts.size() > right.hosts.size();
  });
}

}  // namespace lamina
