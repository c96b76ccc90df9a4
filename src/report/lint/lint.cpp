#include "report/lint/lint.hpp"

#include <algorithm>
#include <tuple>

#include "report/lint/active_rules.hpp"
#include "report/lint/other_uses.hpp"
#include "report/lint/survey.hpp"
#include "report/lint/unloaded_files.hpp"
#include "report/lint/verdicts.hpp"
#include "secrets/learner.hpp"

namespace lamina {
namespace {

/// The same project with all its hosts, as the inventory has them.
Inputs with_all_hosts(Inputs inputs) {
  inputs.host.reset();
  inputs.where.clear();
  inputs.fact_files.clear();
  inputs.facts.clear();
  inputs.all = true;
  return inputs;
}

/// In order, and each once: a file may have been read more than once.
void sort_findings(std::vector<Diagnostic>& findings) {
  const auto fields = [](const Diagnostic& finding) {
    const Place& at = finding.places.front();
    return std::tie(at.source->name, at.origin.line, at.origin.column, finding.rule, finding.title);
  };
  if (!std::ranges::is_sorted(findings, {}, fields)) std::ranges::sort(findings, {}, fields);
  findings.erase(std::unique(findings.begin(), findings.end(),
                             [&](auto& one, auto& other) { return fields(one) == fields(other); }),
                 findings.end());
}

/// A `when` that no host meets is itself what is misspelt, and has a finding of its own.
bool misses_unused_condition(const Diagnostic& finding, const std::vector<Diagnostic>& others) {
  if (finding.rule != rule::missing_layer || finding.places.size() < 2) return false;
  const std::string condition = to_string(finding.places.back().origin);
  return std::ranges::any_of(others, [&](const Diagnostic& other) {
    return other.rule == rule::unused_branch && to_string(other.places.front().origin) == condition;
  });
}

class Linting {
 public:
  Linting(const Inputs& inputs, const LintOptions& options)
      : inputs_(inputs), options_(options), rules_(inputs) {
    for (const std::string& name : options.ignored) rules_.ignore(name);
    picked_.emplace(inputs);
    if (const Node* setting = picked_->project_setting("lint")) rules_.ignore_as_set(*setting);
    const bool picks_some = inputs.host || !inputs.where.empty();
    if (picks_some && !active_inventory_rules().empty()) whole_.emplace(with_all_hosts(inputs));
  }

  LintReport run() {
    audit::Survey& survey = survey_.emplace(audit::survey(all(), *picked_, options_.schedule));
    audit::Evidence& evidence = survey.shares.front();
    report_.folder = all().workspace().folder();
    // Other layers may lie over a stack, and other hosts' facts may choose from its tables.
    if (!all().is_project() || (!all().has_named_hosts() && !evidence.facts.empty()) || all().size() == 0) {
      for (const std::string_view rule :
           {rule::never_wins, rule::unused_file, rule::unused_branch, rule::unknown_fact})
        rules_.ignore(rule);
    }
    if (!rules_.has(rule::ambiguous_scalar)) evidence.ambiguous_scalars.clear();

    if (survey.failures.empty()) {
      judge_inventory(evidence);
      for (const Diagnostic& error : audit::check_unloaded_files(all(), evidence.ledger))
        report_.errors.push_back(secrets().quote(error));
    } else {
      report_.errors = with_excerpts(all(), survey.failures, secrets());
      report_.skipped = active_inventory_rules();
    }
    for (auto& [key, finding] : evidence.findings) {
      if (!misses_unused_condition(finding, report_.findings)) add({std::move(finding)});
    }
    add(all().model().findings(all().inventory()));
    audit::heed_other_uses(all(), with_all_hosts(inputs_), evidence.ledger, options_.schedule, report_);
    add_scalars(evidence.ambiguous_scalars);
    sort_findings(report_.findings);
    for (const Diagnostic& warning : all().workspace().warnings().take()) report_.warnings.push_back(warning);
    return std::move(report_);
  }

 private:
  [[nodiscard]] const Fleet& all() const { return whole_ ? *whole_ : *picked_; }

  [[nodiscard]] std::vector<std::string_view> active_inventory_rules() const {
    std::vector<std::string_view> active;
    std::copy_if(rule::of_inventory.begin(), rule::of_inventory.end(), std::back_inserter(active),
                 [&](std::string_view rule) { return rules_.has(rule); });
    return active;
  }

  /// Learnt when they are first needed, since that takes another pass over the hosts.
  const Redactor& secrets() {
    if (secrets_ == nullptr)
      secrets_ = std::make_unique<Redactor>(
          learn_secrets({&*picked_, whole_ ? &*whole_ : nullptr}, options_.show_secrets, options_.schedule));
    return *secrets_;
  }

  void judge_inventory(const audit::Evidence& evidence) {
    audit::Verdicts verdicts =
        audit::judge(evidence.ledger, all().has_named_hosts(), options_.lists_dead_lines);
    add(std::move(verdicts.findings));
    for (DeadLine& line : verdicts.dead_lines) {
      if (wants(line.rule, line.reported_at)) report_.dead_lines.push_back(std::move(line));
    }
    if (rules_.has(rule::shared_value)) add(evidence.shared_values.find(all()));
    if (rules_.has(rule::unused_file)) {
      add(audit::find_unused_files(all(), evidence.ledger));
      audit::warn_of_other_endings(all(), evidence.ledger);
    }
    if (rules_.has(rule::unknown_fact))
      add(evidence.facts.find_unknown(all(), [&]() -> const Redactor& { return secrets(); }));
    sort_findings(verdicts.doubts);
    for (const Diagnostic& doubt : verdicts.doubts) {
      if (wants(rule::no_target, doubt.places.front())) report_.warnings.push_back(doubt);
    }
  }

  bool wants(std::string_view rule, const Place& place) { return rules_.has(rule, place, all().workspace()); }

  void add(std::vector<Diagnostic> findings) {
    std::erase_if(findings,
                  [&](const Diagnostic& finding) { return !wants(finding.rule, finding.places.front()); });
    // They are sorted later, so the fewer are moved.
    if (findings.size() > report_.findings.size()) findings.swap(report_.findings);
    std::ranges::move(findings, std::back_inserter(report_.findings));
  }

  void add_scalars(std::vector<audit::AmbiguousScalar>& scalars) {
    // Excerpts are rationed, so their order must not depend on the threads.
    const auto place = [](const audit::AmbiguousScalar& scalar) {
      return std::tie(scalar.place.source->name, scalar.place.origin.line, scalar.place.origin.column);
    };
    std::sort(scalars.begin(), scalars.end(),
              [&](auto& one, auto& other) { return place(one) < place(other); });
    scalars.erase(std::unique(scalars.begin(), scalars.end(),
                              [&](auto& one, auto& other) { return place(one) == place(other); }),
                  scalars.end());
    for (const audit::AmbiguousScalar& scalar : scalars) {
      if (wants(rule::ambiguous_scalar, scalar.place))
        report_.findings.push_back(to_finding(scalar, secrets()));
    }
  }

  Inputs inputs_;
  LintOptions options_;
  audit::ActiveRules rules_;
  std::unique_ptr<const Redactor> secrets_;
  std::optional<Fleet> picked_;
  std::optional<Fleet> whole_;  ///< if only some hosts were picked
  std::optional<audit::Survey> survey_;
  LintReport report_;
};

}  // namespace

LintReport lint(const Inputs& inputs, const LintOptions& options) {
  Inputs by_default = inputs;
  by_default.all_by_default = true;
  const auto linting = std::make_shared<Linting>(by_default, options);
  LintReport report = linting->run();
  report.workings = linting;
  return report;
}

}  // namespace lamina
