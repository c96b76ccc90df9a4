#include "report/diff/diff.hpp"

#include <algorithm>
#include <map>

#include "fleet/failures.hpp"
#include "report/diff/asides.hpp"
#include "report/diff/causes.hpp"
#include "report/diff/compare.hpp"
#include "report/diff/groups.hpp"
#include "report/diff/sides.hpp"
#include "report/diff/unreadable.hpp"

// A diff goes over the hosts twice. The first pass learns the secrets, and settles each host whose inputs
// are the same on both sides. The second compares the others, and can redact as it goes, so that no host's
// result has to be kept.

namespace lamina {
namespace {

/// What the workers share. They write to it only when they publish, or at a host's own index.
struct DiffRun {
  enum class State : std::uint8_t { settled, to_compare, fixed };

  const DiffSides& sides;
  Secrets secrets;
  std::vector<State> states = std::vector<State>(sides.hosts.size());
  std::vector<FailureLog> failures;  ///< one for each pass, by index among the pairs
  ChangeGroups groups;
  Asides asides;
  std::map<std::pair<std::string, UnreadableChange::Form>, std::vector<std::string>>
      unreadable;  ///< its hosts
};

Tree render_one(const Fleet& fleet, std::size_t index) { return fleet.render(fleet.host(index)); }

class HostScreener final : public Worker {
 public:
  HostScreener(DiffRun& run, bool can_skip) : run_(run), can_skip_(can_skip) {}

  void work(std::size_t index) override {
    const HostPair& pair = run_.sides.hosts[index];
    const std::optional<Selected> before = select(run_.sides.before, pair.before);
    const std::optional<Selected> after = select(run_.sides.after, pair.after);
    if (!pair.after) return;
    if (before && after && before->selection.errors.empty() && after->selection.errors.empty()) {
      for (UnreadableChange& change : compare_unreadable(before->selection, after->selection))
        unreadable_.emplace_back(std::move(change)).hosts = {after->host.name};
      asides_.note_groups(after->host.name, run_.sides.before.fleet->model().groups_of(before->host),
                          run_.sides.after.fleet->model().groups_of(after->host));
      if (!can_skip_) asides_.note_files(before->selection, after->selection);
    }
    const bool same = can_skip_ && before && after &&
                      InputComparer::same_facts(*before->host.facts.root, *after->host.facts.root) &&
                      inputs_.same_files(before->selection, after->selection);
    if (pair.before && !same) {
      run_.states[index] = DiffRun::State::to_compare;
      return;
    }
    try {
      const Fleet& fleet = *run_.sides.after.fleet;
      static_cast<void>(
          after ? fleet.validated(after->host, fleet.model().render_selected(after->host, after->selection))
                : render_one(fleet, *pair.after));
      if (!run_.sides.before.faults.empty()) run_.states[index] = DiffRun::State::fixed;
    } catch (const Failure& failure) {
      failures_.add(index, failure);
    }
  }

  void publish() override {
    run_.failures.back().take(failures_);
    run_.asides.take(asides_);
    for (const auto& [file, form, hosts] : std::exchange(unreadable_, {}))
      run_.unreadable[{file, form}].push_back(hosts.front());
  }

 private:
  struct Selected {
    Host host;
    Selection selection;
  };

  /// Nothing if the side lacks the host, or its facts.
  std::optional<Selected> select(const DiffSide& side, std::optional<std::size_t> index) {
    if (!index) return std::nullopt;
    const Fleet& fleet = *side.fleet;
    try {
      Host host = fleet.host(*index);
      Selection selection = fleet.model().select(host);
      run_.secrets.learn(host, selection, &fleet.workspace());
      return Selected{std::move(host), std::move(selection)};
    } catch (const Failure&) {
      return std::nullopt;
    }
  }

  DiffRun& run_;
  bool can_skip_;
  InputComparer inputs_;
  Asides asides_;
  std::vector<UnreadableChange> unreadable_;
  FailureLog failures_;
};

class HostComparer final : public Worker {
 public:
  HostComparer(DiffRun& run, const std::vector<std::uint32_t>& hosts) : run_(run), hosts_(hosts) {}

  void work(std::size_t index) override {
    const std::uint32_t host = hosts_[index];
    const HostPair& pair = run_.sides.hosts[host];
    Tree after;
    Tree before;
    try {
      after = render_one(*run_.sides.after.fleet, pair.after.value());
      before = render_one(*run_.sides.before.fleet, pair.before.value());
    } catch (const Failure& failure) {
      if (after.root == nullptr) {
        failures_.add(host, failure);
      } else {
        run_.states[host] = DiffRun::State::fixed;
      }
      return;
    }
    find_differences(results_, run_.secrets, *arena_, *before.root, *after.root,
                     [&](const KeyPath& /*path*/, std::string key, const Veiled& from, const Veiled& to) {
                       found_.emplace_back(host, std::move(key), from, to);
                     });
    arena_->keep(before.arena);
    arena_->keep(after.arena);
  }

  void publish() override {
    run_.failures.back().take(failures_);
    for (const Difference& difference : found_) run_.groups.add(difference);
    found_.clear();
    arena_.emplace();
  }

 private:
  DiffRun& run_;
  const std::vector<std::uint32_t>& hosts_;
  ResultComparer results_;
  std::optional<Arena> arena_{std::in_place};  ///< keeps `found_` alive
  std::vector<Difference> found_;
  FailureLog failures_;
};

bool has_same_rules(const DiffSides& sides) {
  if (!sides.before.fleet) return false;
  const Fleet& before = *sides.before.fleet;
  const Fleet& after = *sides.after.fleet;
  if (&before.front_end() != &after.front_end() || !before.model().is_decided_by_selection() ||
      !after.model().is_decided_by_selection())
    return false;
  if (before.project_document() == nullptr || after.project_document() == nullptr)
    return before.project_document() == after.project_document();
  return InputComparer().same_document(*before.project_document(), *after.project_document());
}

/// Equal errors of the two passes once, in the order of their first hosts.
std::vector<Diagnostic> describe_diff_failures(const DiffRun& run, const std::vector<std::string>& names) {
  std::vector<std::pair<std::size_t, const Diagnostic*>> each;
  for (const FailureLog& log : run.failures) {
    for (const FailureLog::Group& group : log.groups()) {
      for (const std::size_t host : group.hosts) each.emplace_back(host, &group.diagnostic);
    }
  }
  std::stable_sort(each.begin(), each.end(),
                   [](auto& left, auto& right) { return left.first < right.first; });
  std::vector<Diagnostic> messages;
  std::map<std::string, std::size_t> known;
  for (const auto& [host, diagnostic] : each) {
    const auto [entry, is_new] = known.try_emplace(identity(*diagnostic), messages.size());
    if (is_new) messages.push_back(with_excerpts(*diagnostic, run.secrets));
    if (!names[host].empty()) messages[entry->second].hosts.push_back(names[host]);
  }
  return messages;
}

void list_diff_hosts(const DiffRun& run, DiffReport& report) {
  for (std::size_t index = 0; index < run.sides.hosts.size(); ++index) {
    const HostPair& pair = run.sides.hosts[index];
    const std::string& name = report.hosts.emplace_back(run.sides.name(pair));
    if (!pair.before && run.sides.before.faults.empty()) report.added_hosts.push_back(name);
    if (!pair.after) report.removed_hosts.push_back(name);
    if (run.states[index] == DiffRun::State::fixed) report.fixed_hosts.push_back(name);
  }
}

}  // namespace

DiffReport diff(const Inputs& inputs, const DiffOptions& options) {
  const DiffSides sides(inputs, options);
  DiffRun run{sides, Secrets(options.show_secrets)};

  const bool can_skip = has_same_rules(sides);
  run.failures.emplace_back();
  run_in_order(sides.hosts.size(), options.schedule,
               [&] { return std::make_unique<HostScreener>(run, can_skip); });
  std::vector<std::uint32_t> to_compare;
  for (std::uint32_t host = 0; host < sides.hosts.size(); ++host) {
    if (run.states[host] == DiffRun::State::to_compare) to_compare.push_back(host);
  }
  run.failures.emplace_back();
  run_in_order(to_compare.size(), options.schedule,
               [&] { return std::make_unique<HostComparer>(run, to_compare); });
  sides.check();

  DiffReport report{sides.before.label, sides.after.label, sides.after.fleet->model().dialect()};
  list_diff_hosts(run, report);
  for (auto& [what, hosts] : run.unreadable)
    report.unreadable.push_back({what.first, what.second, std::move(hosts)});
  run.groups.finish(report);
  find_causes(sides, report.changes, options.schedule.jobs);
  report.errors = describe_diff_failures(run, report.hosts);
  for (const Diagnostic& fault : sides.before.faults)
    report.warnings.emplace_back(with_excerpts(fault, run.secrets)).severity = Severity::warning;
  report.notices = sides.notices();
  if (auto strays =
          sides.before.fleet ? notice_of_strays(*sides.before.fleet, *sides.after.fleet) : std::nullopt)
    report.notices.push_back(std::move(*strays));
  for (Diagnostic& notice : report.notices) notice.severity = Severity::notice;
  for (Diagnostic& aside : run.asides.notices(sides.after.fleet->model(), report.changes))
    report.notices.push_back(std::move(aside));
  return report;
}

}  // namespace lamina
