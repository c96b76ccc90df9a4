#include "report/query.hpp"

#include <algorithm>
#include <unordered_map>

#include "fleet/map_hosts.hpp"
#include "model/missing_key.hpp"
#include "read/equality.hpp"
#include "report/detach.hpp"
#include "secrets/text.hpp"
#include "value/build.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

/// A larger value keeps its host's tree alive instead, most of which is shared with other hosts.
constexpr std::size_t most_detached_values = 256;
constexpr std::size_t hosts_asked_for_hints = 100;

/// One host's answer.
struct Sighting {
  std::size_t host = 0;
  std::shared_ptr<Arena> arena;
  const Node* value = nullptr;  ///< null if it lacks the key
  const Node* shown = nullptr;
  std::uint64_t print = 0;
  std::string hint;
  bool has_unreadable = false;
};

/// Gathers the hosts' answers, in their order.
class Tally {
 public:
  Tally(const Fleet& fleet, Census& census) : fleet_(fleet), census_(census) {}

  void add(const Sighting& sighting) {
    if (sighting.value == nullptr) {
      census_.missing.push_back(fleet_.name(sighting.host));
      if (census_.hint.empty()) census_.hint = sighting.hint;
      return;
    }
    const std::size_t index = group_of(sighting);
    Census::Group& group = census_.groups[index];
    group.hosts.push_back(fleet_.name(sighting.host));
    // An equal value may be a secret on one host only.
    if (sighting.shown == sighting.value || equivalent(*sighting.shown, *group.value)) return;
    group.value = group.value == values_[index] ? keep(*sighting.shown, sighting)
                                                : make_string(*census_.arena, hidden_text);
  }

 private:
  std::size_t group_of(const Sighting& sighting) {
    const auto [first, last] = by_print_.equal_range(sighting.print);
    for (auto known = first; known != last; ++known) {
      if (equivalent(*values_[known->second], *sighting.value)) return known->second;
    }
    by_print_.emplace(sighting.print, values_.size());
    values_.push_back(keep(*sighting.value, sighting));
    census_.groups.push_back({values_.back()});
    return values_.size() - 1;
  }

  const Node* keep(const Node& node, const Sighting& sighting) {
    if (node.values <= most_detached_values) return detach(*census_.arena, node, copies_);
    census_.arena->keep(sighting.arena);
    return &node;
  }

  const Fleet& fleet_;
  Census& census_;
  DetachedCopies copies_;
  std::vector<const Node*> values_;  ///< the true value of each group
  std::unordered_multimap<std::uint64_t, std::size_t> by_print_;
};

Sighting look_at_host(const Fleet& fleet, std::size_t index, const KeyPath& key, const Secrets& secrets) {
  const Host host = fleet.host(index);
  const Tree tree = fleet.model().render_key(host, key);
  Sighting sighting{.host = index, .value = find_path(*tree.root, key)};
  sighting.has_unreadable =
      fleet.model().may_have_unreadable() && !fleet.model().select(host).unreadable.empty();
  if (sighting.value != nullptr) {
    sighting.arena = std::make_shared<Arena>();
    sighting.arena->keep(tree.arena);
    sighting.shown = secrets.redact(*sighting.arena, key, *sighting.value, tree.root);
    sighting.print = fingerprint(*sighting.value);
  } else if (index < hosts_asked_for_hints) {
    sighting.hint = find_path(*host.facts.root, key) != nullptr
                        ? "that is a fact, and query looks at the configuration; `--where FACT=GLOB` "
                          "picks hosts by a fact"
                        : why_key_is_missing(fleet.model(), host, *tree.root, key);
  }
  return sighting;
}

}  // namespace

Census query(const Fleet& fleet, const KeyPath& key, const Schedule& schedule, Secrets& secrets) {
  secrets.learn(fleet, {.jobs = schedule.jobs});
  Census census{.key = to_string(key)};
  Tally tally(fleet, census);
  std::size_t in_doubt = 0;
  const FailureLog failures = map_hosts<Sighting>(
      fleet.size(), schedule, [&](std::size_t index) { return look_at_host(fleet, index, key, secrets); },
      [&](const Sighting& sighting) {
        tally.add(sighting);
        in_doubt += sighting.has_unreadable ? 1 : 0;
      });
  if (in_doubt > 0) {
    fleet.workspace().warnings().add(
        {.title = format("an encrypted layer may set this key on {}; `explain` names it",
                         counted(in_doubt, "host")),
         .severity = Severity::notice});
  }
  std::stable_sort(census.groups.begin(), census.groups.end(), [](const auto& left, const auto& right) {
    return left.hosts.size() > right.hosts.size();
  });
  if (!census.groups.empty()) census.hint.clear();
  census.errors = with_excerpts(fleet, failures, secrets);
  return census;
}

}  // namespace lamina
