#include "report/query.hpp"

#include <algorithm>
#include <unordered_map>

#include "fleet/failures.hpp"
#include "model/missing_key.hpp"
#include "read/equality.hpp"
#include "value/build.hpp"
#include "value/detach.hpp"
#include "value/format.hpp"
#include "value/key_index.hpp"

namespace lamina {
namespace {

/// A larger value keeps its host's tree alive instead, most of which is shared with other hosts.
constexpr std::size_t most_detached_values = 256;
constexpr std::size_t hosts_asked_for_hints = 100;
constexpr std::size_t least_ratio_of_few_matches = 2;

/// A value that a host has.
struct Sighting {
  KeyPath key;
  const Node* value = nullptr;
  Shown shown;
  std::uint64_t print = 0;  ///< of the key and the value
};

struct HostAnswer {
  std::uint32_t host = 0;
  std::shared_ptr<Arena> arena = std::make_shared<Arena>();
  std::vector<Sighting> sightings;
  std::string hint;
  bool has_unreadable = false;
  bool is_only_counted = false;  ///< its value is its own, and will not be shown
};

/// Gathers the hosts' answers, in their order.
class Tally {
 public:
  explicit Tally(Census& census) : census_(census) {}

  void add(const HostAnswer& answer) {
    hosts_in_doubt += answer.has_unreadable ? 1 : 0;
    if (answer.is_only_counted) {
      values_.push_back(nullptr);
      census_.groups.push_back({.hosts = {answer.host}});
      return;
    }
    if (answer.sightings.empty()) census_.missing.push_back(answer.host);
    if (census_.hint.empty()) census_.hint = answer.hint;
    for (const Sighting& sighting : answer.sightings) {
      const std::size_t index = group_of(sighting, answer);
      Census::Group& group = census_.groups[index];
      group.hosts.push_back(answer.host);
      // An equal value may be a secret on one host only.
      const bool is_open = sighting.shown == sighting.value;
      if (group.value != nullptr && (is_open || equivalent(*sighting.shown, *group.value))) continue;
      const bool hid_other_parts = group.value != nullptr && !equivalent(*group.value, *values_[index]);
      group.value = hid_other_parts                       ? Shown::hidden(*census_.arena)
                    : keeps_tree(*sighting.shown, answer) ? sighting.shown
                                                          : sighting.shown.detached(*census_.arena, copies_);
    }
  }

  FailureLog failures;
  std::size_t hosts_in_doubt = 0;

 private:
  std::size_t group_of(const Sighting& sighting, const HostAnswer& answer) {
    const auto [first, last] = by_print_.equal_range(sighting.print);
    for (auto known = first; known != last; ++known) {
      const std::size_t index = known->second;
      if (census_.groups[index].key == sighting.key && equivalent(*values_[index], *sighting.value))
        return index;
    }
    by_print_.emplace(sighting.print, values_.size());
    values_.push_back(keeps_tree(*sighting.value, answer) ? sighting.value
                                                          : detach(*census_.arena, *sighting.value, copies_));
    census_.groups.push_back({.key = sighting.key});
    return values_.size() - 1;
  }

  bool keeps_tree(const Node& node, const HostAnswer& answer) {
    if (node.values > most_detached_values) census_.arena->keep(answer.arena);
    return node.values > most_detached_values;
  }

  Census& census_;
  DetachedCopies copies_;
  std::vector<const Node*> values_;  ///< the true value of each group
  std::unordered_multimap<std::uint64_t, std::size_t> by_print_;
};

/// Goes on from a sighting to a key below it, as far as may be shown: a value that is hidden whole hides its
/// keys too, and a key may itself be a copy of a secret.
Sighting descend(Sighting at, const KeyPath& key) {
  while (at.key.size() < key.size() && at.shown->kind == at.value->kind) {
    const PathStep& step = key[at.key.size()];
    const Node* value = find_step(*at.value, step);
    Shown shown = at.shown.find(step);
    at.key.push_back(step);
    for (std::size_t position = 0; shown == nullptr; ++position) {
      if (at.value->entries()[position].key->text() != step.key) continue;
      at.key.back().key = at.shown->entries()[position].key->text();
      shown = at.shown.child(position);
    }
    at.value = value;
    at.shown = shown;
  }
  return at;
}

bool has_copied_key(const Node& root, const KeyPath& path) {
  const Node* node = &root;
  for (const PathStep& step : path) {
    if (!step.index && is_copied_key(*key_index::find(*node, hash_key(step.key), step.key)->key)) return true;
    node = find_step(*node, step);
  }
  return false;
}

/// Most hosts' whole configurations are their own, and a report has room for few. A first look finds the
/// others, which then need be neither redacted nor kept.
std::vector<bool> find_hosts_to_count(const Fleet& fleet, std::size_t most_values, unsigned jobs) {
  std::vector<std::optional<std::uint64_t>> prints(fleet.size());
  for_each_index(fleet.size(), {jobs}, [&](std::size_t index) {
    thread_local SharedMemo<std::uint64_t> memo;
    try {
      prints[index] = fingerprint(*fleet.render(fleet.host(index)).root, &memo);
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): it fails again when it is asked
    }
  });
  std::unordered_map<std::optional<std::uint64_t>, std::size_t> hosts_with;
  for (const auto& print : prints) ++hosts_with[print];
  std::vector<bool> is_counted(fleet.size());
  std::size_t lone = 0;
  for (std::size_t index = 0; index < prints.size(); ++index)
    is_counted[index] = prints[index] && hosts_with[prints[index]] == 1 && ++lone > most_values;
  return is_counted;
}

class HostSurveyor final : public Worker {
 public:
  HostSurveyor(const Fleet& fleet, const KeyPattern& pattern, const Redactor& secrets,
               const std::vector<bool>& is_counted, Tally& tally)
      : fleet_(fleet),
        pattern_(pattern),
        start_(pattern.literal_start()),
        secrets_(secrets),
        is_counted_(is_counted),
        tally_(tally) {}

  void work(std::size_t index) override {
    try {
      answers_.push_back(ask(index));
    } catch (const Failure& failure) {
      failures_.add(index, failure);
    }
  }

  void publish() override {
    for (const HostAnswer& answer : answers_) tally_.add(answer);
    answers_.clear();
    tally_.failures.take(failures_);
  }

 private:
  HostAnswer ask(std::size_t index) {
    const ProjectModel& model = fleet_.model();
    HostAnswer answer{.host = static_cast<std::uint32_t>(index), .is_only_counted = is_counted_[index]};
    answer.has_unreadable =
        model.may_have_unreadable() && !model.select(fleet_.host(index)).unreadable.empty();
    if (answer.is_only_counted) return answer;
    const Host host = fleet_.host(index);
    const Tree tree = fleet_.render(host, start_);
    answer.arena->keep(tree.arena);
    pattern_.find_all(
        *tree.root,
        [&](const KeyPath& key, const Node& value) {
          answer.sightings.push_back({key, &value});
        },
        &barren_);
    redact(answer, *tree.root);
    for (Sighting& sighting : answer.sightings) {
      sighting.print = fingerprint(*sighting.value, &prints_);
      for (const PathStep& step : sighting.key)
        sighting.print = sighting.print * 31 + step.index.value_or(hash_key(step.key));
    }
    if (answer.sightings.empty() && index < hosts_asked_for_hints) answer.hint = hint(host, *tree.root);
    return answer;
  }

  /// Redacting all that was searched costs more than the search. If the matches are a small part of it, only
  /// one with something to hide needs that: a parent of it may be hidden whole.
  void redact(HostAnswer& answer, const Node& root) const {
    if (answer.sightings.empty()) return;
    Sighting start{.key = start_, .value = find_path(root, start_)};
    std::size_t work = 0;
    for (const Sighting& sighting : answer.sightings) work += sighting.key.size() + sighting.value->values;
    const bool are_few = work < start.value->values / least_ratio_of_few_matches;
    for (Sighting& sighting : answer.sightings) {
      if (are_few && !has_copied_key(root, sighting.key))
        sighting.shown = secrets_.redact(*answer.arena, sighting.key, *sighting.value, &root);
      if (sighting.shown == sighting.value) continue;
      if (start.shown == nullptr) start.shown = secrets_.redact(*answer.arena, start_, *start.value, &root);
      sighting = descend(start, sighting.key);
    }
    const auto has_same_key = [](const Sighting& one, const Sighting& other) { return one.key == other.key; };
    answer.sightings.erase(std::unique(answer.sightings.begin(), answer.sightings.end(), has_same_key),
                           answer.sightings.end());
  }

  [[nodiscard]] std::string hint(const Host& host, const Node& root) const {
    if (find_path(root, start_) != nullptr)
      return "`*` stays within one key and `[*]` is any item; `**` goes to any depth, as in `**.*port*`";
    if (find_path(*host.facts.root, start_) == nullptr)
      return why_key_is_missing(fleet_.model(), host, root, start_);
    return "that is a fact, and query looks at the configuration; `--where FACT=GLOB` picks hosts by a fact";
  }

  const Fleet& fleet_;
  const KeyPattern& pattern_;
  KeyPath start_;
  const Redactor& secrets_;
  const std::vector<bool>& is_counted_;
  Tally& tally_;
  SharedMemo<std::uint64_t> prints_;
  KeyPattern::Barren barren_;
  std::vector<HostAnswer> answers_;
  FailureLog failures_;
};

}  // namespace

Census query(const Fleet& fleet, std::string_view key, const Schedule& schedule, const Redactor& secrets,
             std::optional<std::size_t> most_values) {
  const KeyPattern pattern(key);
  const bool is_whole = !pattern.has_wildcard() && pattern.literal_start().empty();
  const std::vector<bool> is_counted = is_whole && most_values && fleet.size() > *most_values
                                           ? find_hosts_to_count(fleet, *most_values, schedule.jobs)
                                           : std::vector<bool>(fleet.size());
  Census census{.key = pattern.has_wildcard() ? std::string(key) : to_string(pattern.literal_start()),
                .is_pattern = pattern.has_wildcard()};
  Tally tally(census);
  run_in_order(fleet.size(), schedule,
               [&] { return std::make_unique<HostSurveyor>(fleet, pattern, secrets, is_counted, tally); });
  if (tally.hosts_in_doubt > 0) {
    fleet.workspace().warnings().add(
        {.title = format("an encrypted layer may set this key on {}; `explain` names it",
                         counted(tally.hosts_in_doubt, "host")),
         .severity = Severity::notice});
  }
  std::stable_sort(census.groups.begin(), census.groups.end(), [](const auto& left, const auto& right) {
    return left.key != right.key ? left.key < right.key : left.hosts.size() > right.hosts.size();
  });
  if (!census.groups.empty()) census.hint.clear();
  census.errors = with_excerpts(fleet, tally.failures, secrets);
  return census;
}

}  // namespace lamina
