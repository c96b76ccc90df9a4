#include "model/near_conditions.hpp"

#include <algorithm>

#include "model/facts.hpp"
#include "model/near_misses.hpp"
#include "read/glob.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina {
namespace {

/// How well a fact meets a condition, best first.
enum class Fit : std::uint8_t { exact, respelled, misspelled, none };

struct ConditionFit {
  Fit fit = Fit::none;
  const Condition* condition = nullptr;
  const Node* glob = nullptr;
  const Node* item = nullptr;
};

Fit fit_of(const Node& glob, const Node& item, Dialect dialect, bool minds_slips) {
  if (matches_fact(glob, item, dialect)) return Fit::exact;
  // A set, as in `[A-Z]*`, means its letters' case.
  if (!item.is_scalar() || item.is_null() || glob.text().find('[') != std::string_view::npos)
    return Fit::none;
  const std::string wanted = loose_spelling(glob.text());
  const std::string given = loose_spelling(item.text());
  if (matches_text(wanted, given)) return Fit::respelled;
  return minds_slips && !is_glob(wanted) && is_likely_slip(given, wanted) ? Fit::misspelled : Fit::none;
}

ConditionFit best_fit(const Condition& condition, const Chooser& chooser, Dialect dialect) {
  ConditionFit best;
  const Node* fact = find_path(chooser.facts, condition.fact);
  if (fact == nullptr) return best;
  const bool is_host_name = condition.fact.size() == 1 && condition.fact.front().key == "id";
  for (const Node* item : items_of(fact)) {
    for (const Node* glob : condition.globs) {
      const Fit fit = fit_of(*glob, *item, dialect, chooser.explains && !is_host_name);
      if (fit < best.fit) best = {fit, &condition, glob, item};
    }
  }
  return best;
}

}  // namespace

void check_missed_conditions(const LayerRule& rule, Chooser& chooser, Dialect dialect) {
  ConditionFit worst{Fit::exact};
  for (const Condition& condition : rule.when) {
    const ConditionFit best = best_fit(condition, chooser, dialect);
    if (best.fit == Fit::none) return;
    if (best.fit > worst.fit) worst = best;
  }
  if (worst.fit == Fit::exact) return;
  const Node& item = *worst.item;
  if (worst.fit == Fit::misspelled && rule.is_named_in_project(item.text())) return;
  const std::string both =
      item.has(secret) ? format("the fact `{}` narrowly misses a condition", to_string(worst.condition->fact))
                       : format("the fact `{}` is `{}`, but a condition asks for `{}`",
                                to_string(worst.condition->fact), item.text(), worst.glob->text());
  if (worst.fit == Fit::respelled) {
    fail(both, {{worst.glob->origin, "this layer would be skipped"}, {item.origin, "the fact"}},
         "they differ only in letter case or spaces; spell them alike, or list both in the condition");
  }
  Diagnostic finding =
      make_finding(missing_layer_rule, item.origin.source != nullptr ? item.origin : worst.glob->origin,
                   format("{} at {}; correct one of them", both, to_string(worst.glob->origin)));
  finding.places.emplace_back(rule.when_origin, "the condition");
  chooser.selection.findings.push_back(std::move(finding));
}

}  // namespace lamina
