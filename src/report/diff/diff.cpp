#include "report/diff/diff.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "fleet/failures.hpp"
#include "report/diff/asides.hpp"
#include "report/diff/causes.hpp"
#include "report/diff/groups.hpp"
#include "report/diff/input_comparer.hpp"
#include "report/diff/result_comparer.hpp"
#include "report/diff/sides.hpp"
#include "report/diff/unknown_hosts.hpp"
#include "report/diff/unloaded.hpp"
#include "report/diff/unreadable.hpp"
#include "secrets/learner.hpp"
#include "value/format.hpp"
#include "write/printable.hpp"

// A diff goes over the hosts twice. The first pass learns the secrets, and settles each host whose inputs
// are the same on both sides. The second compares the others, and can redact as it goes, so that no host's
// result has to be kept.

namespace lamina {
namespace {

/// What the workers share. They write to it only when they publish, or at a host's own index.
struct DiffRun {
  enum class State : std::uint8_t { settled, to_compare, fixed };

  const DiffSides& sides;
  ChangedLayers& changed_layers;
  SecretLearner learner;
  ChangeWatch* watch = nullptr;             ///< unless every host's old side must be read
  std::unique_ptr<const Redactor> secrets;  ///< after the first pass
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
    if (run_.watch != nullptr && run_.watch->has_given_up()) return;
    const Selected* after = select(run_.sides.after, pair.after);
    const bool is_untouched = run_.watch != nullptr && after != nullptr &&
                              !run_.watch->has_changed(after->host, after->selection) &&
                              after->selection.errors.empty();
    const Selected* before = is_untouched ? nullptr : select(run_.sides.before, pair.before);
    if (is_untouched && pair.before) twins_.push_back(*pair.before);
    if (!pair.after) return;
    const bool has_both = before != nullptr && after != nullptr;
    if (has_both && before->selection.errors.empty() && after->selection.errors.empty()) {
      for (UnreadableChange& change : compare_unreadable(before->selection, after->selection))
        unreadable_.emplace_back(std::move(change)).hosts = {after->host.name};
      asides_.note_groups(after->host.name, run_.sides.before.fleet->model().groups_of(before->host),
                          run_.sides.after.fleet->model().groups_of(after->host));
      asides_.note_pins(after->host.name, before->selection, after->selection);
      if (!can_skip_) asides_.note_files(before->selection, after->selection);
    }
    const bool same = can_skip_ && has_both &&
                      written_alike(*before->host.facts.root, *after->host.facts.root) &&
                      inputs_.same_files(before->selection, after->selection);
    if (pair.before && !same && !is_untouched) {
      run_.states[index] = DiffRun::State::to_compare;
      return;
    }
    try {
      const Fleet& fleet = *run_.sides.after.fleet;
      if (after != nullptr) {
        fleet.try_to_render(after->host, after->selection);
      } else {
        render_one(fleet, *pair.after);
      }
      if (!run_.sides.before.faults.empty()) run_.states[index] = DiffRun::State::fixed;
    } catch (const Failure& failure) {
      failures_.add(index, failure);
    }
  }

  void publish() override {
    // Here no thread has to wait for the learner.
    for (const Selected& one : selected_) run_.learner.add(one.fleet, one.index, one.host, one.selection);
    for (const std::size_t twin : twins_) run_.learner.add_twin(*run_.sides.before.fleet, twin);
    selected_.clear();
    twins_.clear();
    run_.failures.back().take(failures_);
    run_.asides.take(asides_);
    for (const auto& [file, form, hosts] : std::exchange(unreadable_, {}))
      run_.unreadable[{file, form}].push_back(hosts.front());
  }

 private:
  struct Selected {
    const Fleet& fleet;
    std::size_t index;
    Host host;
    Selection selection;
  };

  /// Null if the side lacks the host, or its facts.
  const Selected* select(const DiffSide& side, std::optional<std::size_t> index) {
    if (!index) return nullptr;
    const Fleet& fleet = *side.fleet;
    try {
      Host host = fleet.host(*index);
      host.needs_reasons = false;
      Selection selection = fleet.model().select(host);
      run_.changed_layers.note_loaded(side, host, selection);
      return &selected_.emplace_back(Selected{fleet, *index, std::move(host), std::move(selection)});
    } catch (const Failure&) {
      return nullptr;
    }
  }

  DiffRun& run_;
  bool can_skip_;
  InputComparer inputs_;
  std::deque<Selected> selected_;
  std::vector<std::size_t> twins_;  ///< old hosts that read just what the new ones do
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
    find_differences(results_, *run_.secrets, *arena_, *before.root, *after.root,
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
    if (is_new) messages.push_back(run.secrets->quote(*diagnostic));
    if (!names[host].empty()) messages[entry->second].hosts.push_back(names[host]);
  }
  return messages;
}

void list_diff_hosts(const DiffRun& run, DiffReport& report) {
  for (std::size_t index = 0; index < run.sides.hosts.size(); ++index) {
    const HostPair& pair = run.sides.hosts[index];
    const std::string& name = report.hosts.emplace_back(run.sides.name(pair));
    const DiffSide& before = run.sides.before;
    const bool is_fixed = run.states[index] == DiffRun::State::fixed;
    // Under a project file that it never had, an old host was not broken.
    const bool is_new =
        pair.before ? !before.fleet->is_own_host(*pair.before) || (is_fixed && before.has_borrowed_project)
                    : before.faults.empty();
    if (is_new) report.added_hosts.push_back(name);
    if (!pair.after || !run.sides.after.fleet->is_own_host(*pair.after)) report.removed_hosts.push_back(name);
    if (is_fixed && !is_new) report.fixed_hosts.push_back(name);
  }
}

/// The first pass. It starts again if the watch on the new side's files gives up.
std::unique_ptr<DiffRun> screen_hosts(const DiffSides& sides, ChangedLayers& changed_layers,
                                      const DiffOptions& options) {
  const bool can_skip = has_same_rules(sides);
  for (ChangeWatch* watch = sides.before.fleet ? sides.watch.get() : nullptr;; watch = nullptr) {
    if (watch != nullptr && watch->has_given_up()) continue;
    std::unique_ptr<DiffRun> run(new DiffRun{
        sides, changed_layers,
        SecretLearner({sides.before.fleet.get(), sides.after.fleet.get()}, options.show_secrets), watch});
    run->failures.emplace_back();
    run_in_order(sides.hosts.size(), options.schedule,
                 [&] { return std::make_unique<HostScreener>(*run, can_skip); });
    if (watch != nullptr) watch->check_accounts();
    if (watch == nullptr || !watch->has_given_up()) return run;
  }
}

struct DiffWorkings {
  DiffWorkings(const Inputs& inputs, const DiffOptions& options)
      : sides(inputs, options),
        changed_layers(sides, options.schedule.jobs),
        run(screen_hosts(sides, changed_layers, options)) {
    if (changed_layers.finds_more(options.schedule.jobs)) run = screen_hosts(sides, changed_layers, options);
  }

  DiffSides sides;
  ChangedLayers changed_layers;
  std::unique_ptr<DiffRun> run;
};

}  // namespace

DiffReport diff(const Inputs& inputs, const DiffOptions& options) {
  const auto workings = std::make_shared<DiffWorkings>(inputs, options);
  const DiffSides& sides = workings->sides;
  ChangedLayers& changed_layers = workings->changed_layers;
  DiffRun& run = *workings->run;
  changed_layers.keep_to_picked_hosts();
  run.secrets = std::make_unique<Redactor>(std::move(run.learner).finish(options.schedule));
  std::vector<std::uint32_t> to_compare;
  for (std::uint32_t host = 0; host < sides.hosts.size(); ++host) {
    if (run.states[host] == DiffRun::State::to_compare) to_compare.push_back(host);
  }
  run.failures.emplace_back();
  run_in_order(to_compare.size(), options.schedule,
               [&] { return std::make_unique<HostComparer>(run, to_compare); });

  DiffReport report{sides.before.label, sides.after.label, sides.after.fleet->model().dialect()};
  report.workings = workings;
  const std::vector<Diagnostic> unloaded = changed_layers.report_unloaded(report);
  list_diff_hosts(run, report);
  for (auto& [what, hosts] : run.unreadable)
    report.unreadable.push_back({what.first, what.second, std::move(hosts)});
  run.groups.finish(report);
  find_causes(sides, report.changes, options.schedule.jobs);
  report.errors = describe_diff_failures(run, report.hosts);
  for (const Diagnostic& fault : unloaded) report.errors.push_back(run.secrets->quote(fault));
  report.keys_of_other_hosts = find_keys_of_other_hosts(sides, report.changes);
  report.unjudged_files = find_unjudged_files(sides, report);
  const std::vector<Diagnostic> side_effects = changed_layers.tell_side_effects(report.changes);
  sides.check();
  for (const Diagnostic& fault : sides.before.faults)
    report.warnings.emplace_back(run.secrets->quote(fault)).severity = Severity::warning;
  report.notices = sides.notices();
  if (auto strays =
          sides.before.fleet ? notice_of_strays(*sides.before.fleet, *sides.after.fleet) : std::nullopt)
    report.notices.push_back(std::move(*strays));
  if (!report.keys_of_other_hosts.empty())
    report.notices.push_back({format("for hosts with no file of their own, these change too: {}",
                                     list_hosts(report.keys_of_other_hosts, 3))});
  for (const std::string& file : report.unjudged_files)
    report.notices.push_back({format("the change to {} cannot be judged without an inventory", file)});
  for (const Diagnostic& notice : side_effects) report.notices.push_back(run.secrets->quote(notice));
  for (Diagnostic& notice : report.notices) notice.severity = Severity::notice;
  for (Diagnostic& aside : run.asides.notices(sides.after.fleet->model(), report.changes))
    report.notices.push_back(std::move(aside));
  return report;
}

}  // namespace lamina
