#include "report/lint/lint.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <tuple>

#include "report/excerpt.hpp"
#include "report/lint/survey.hpp"
#include "report/lint/verdicts.hpp"
#include "report/record.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina {
namespace {

constexpr auto lint_rule_names =
    std::to_array<std::string_view>({"no-effect", "never-wins", "no-target", "unused-file", "unused-branch",
                                     "unknown-fact", "repeated-include", "ambiguous-scalar"});
constexpr std::array inventory_rules{LintRule::no_effect,   LintRule::never_wins,    LintRule::no_target,
                                     LintRule::unused_file, LintRule::unused_branch, LintRule::unknown_fact};

class LintRules {
 public:
  void ignore(LintRule rule) { ignored_.set(static_cast<std::size_t>(rule)); }

  void ignore(std::string_view name, std::vector<Place> places = {}) {
    const auto* const found = std::find(lint_rule_names.begin(), lint_rule_names.end(), name);
    if (found != lint_rule_names.end()) return ignore(static_cast<LintRule>(found - lint_rule_names.begin()));
    fail(format("there is no lint rule `{}`", name), std::move(places), hint_among(name, lint_rule_names));
  }

  [[nodiscard]] bool has(LintRule rule) const { return !ignored_.test(static_cast<std::size_t>(rule)); }

 private:
  std::bitset<lint_rule_names.size()> ignored_;
};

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
void sort_findings(std::vector<Finding>& findings) {
  const auto fields = [](const Finding& finding) {
    return std::tie(finding.file, finding.line, finding.column, finding.rule, finding.message);
  };
  std::sort(findings.begin(), findings.end(),
            [&](auto& one, auto& other) { return fields(one) < fields(other); });
  findings.erase(std::unique(findings.begin(), findings.end(),
                             [&](auto& one, auto& other) { return fields(one) == fields(other); }),
                 findings.end());
}

class Linting {
 public:
  Linting(const Inputs& inputs, const LintOptions& options)
      : options_(options), secrets_(options.show_secrets) {
    for (const std::string& name : options.ignored) rules_.ignore(name);
    picked_.emplace(inputs);
    for (const Node* name : picked_->ignored_lint_rules()) rules_.ignore(name->text(), {name->origin});
    const bool picks_some = inputs.host || !inputs.where.empty();
    if (picks_some && !active_inventory_rules().empty()) whole_.emplace(with_all_hosts(inputs));
  }

  LintReport run() {
    audit::Survey survey = audit::survey(all(), *picked_, options_.schedule);
    audit::Evidence& evidence = survey.shares.front();
    report_.folder = all().workspace().folder();
    // Other layers may lie over a stack, and other hosts' facts may choose from its tables.
    if (!all().is_project() || (!all().has_named_hosts() && !evidence.facts.empty()) || all().size() == 0) {
      for (const LintRule rule :
           {LintRule::never_wins, LintRule::unused_file, LintRule::unused_branch, LintRule::unknown_fact})
        rules_.ignore(rule);
    }
    if (!rules_.has(LintRule::ambiguous_scalar)) evidence.ambiguous_scalars.clear();

    if (survey.failures.empty()) {
      judge_inventory(evidence);
    } else {
      report_.errors = to_messages(all(), survey.failures, secrets());
      report_.skipped = active_inventory_rules();
    }
    add(std::move(evidence.repeated_includes));
    add_scalars(evidence.ambiguous_scalars);
    sort_findings(report_.findings);
    for (const Diagnostic& warning : all().workspace().warnings().take()) add_warning(warning);
    return std::move(report_);
  }

 private:
  [[nodiscard]] const Fleet& all() const { return whole_ ? *whole_ : *picked_; }

  [[nodiscard]] std::vector<LintRule> active_inventory_rules() const {
    std::vector<LintRule> active;
    std::copy_if(inventory_rules.begin(), inventory_rules.end(), std::back_inserter(active),
                 [&](LintRule rule) { return rules_.has(rule); });
    return active;
  }

  /// Learnt when they are first needed, since that takes another pass over the hosts.
  const Secrets& secrets() {
    if (std::exchange(knows_secrets_, true)) return secrets_;
    secrets_.learn(*picked_, {options_.schedule.jobs});
    if (whole_) secrets_.learn(*whole_, {options_.schedule.jobs});
    return secrets_;
  }

  void judge_inventory(const audit::Evidence& evidence) {
    audit::Verdicts verdicts = audit::judge(evidence.ledger, all().has_named_hosts());
    add(std::move(verdicts.findings));
    if (rules_.has(LintRule::unused_file)) {
      add(audit::find_unused_files(all(), evidence.ledger));
      audit::warn_of_other_endings(all(), evidence.ledger);
    }
    if (rules_.has(LintRule::unknown_fact))
      add(evidence.facts.find_unknown(all(), [&]() -> const Secrets& { return secrets(); }));
    if (!rules_.has(LintRule::no_target)) return;
    sort_findings(verdicts.doubts);
    for (const Finding& doubt : verdicts.doubts)
      report_.warnings.push_back({doubt.message, {{doubt.file, doubt.line, doubt.column}}});
  }

  void add(std::vector<Finding> findings) {
    for (Finding& finding : findings) {
      if (rules_.has(finding.rule)) report_.findings.push_back(std::move(finding));
    }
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
    for (const audit::AmbiguousScalar& scalar : scalars)
      report_.findings.push_back(to_finding(scalar, secrets()));
  }

  void add_warning(const Diagnostic& warning) {
    Message& message = report_.warnings.emplace_back(Message{.title = warning.title, .hint = warning.hint});
    for (const Place& place : warning.places) {
      if (place.source != nullptr) message.places.push_back(without_text(place));
    }
  }

  const LintOptions& options_;
  LintRules rules_;
  Secrets secrets_;
  bool knows_secrets_ = false;
  std::optional<Fleet> picked_;
  std::optional<Fleet> whole_;  ///< if only some hosts were picked
  LintReport report_;
};

}  // namespace

std::string_view to_string(LintRule rule) { return lint_rule_names.at(static_cast<std::size_t>(rule)); }

LintReport lint(const Inputs& inputs, const LintOptions& options) {
  Inputs by_default = inputs;
  by_default.all_by_default = true;
  return Linting(by_default, options).run();
}

Tree to_tree(const LintReport& report) {
  const auto arena = std::make_shared<Arena>();
  std::vector<const Node*> items;
  items.reserve(report.findings.size());
  for (const Finding& finding : report.findings) {
    Record record(*arena);
    record.text("rule", to_string(finding.rule)).text("file", finding.file);
    record.number("line", finding.line).number("column", finding.column).text("message", finding.message);
    items.push_back(record.build());
  }
  return {make_list(*arena, items), arena};
}

}  // namespace lamina
