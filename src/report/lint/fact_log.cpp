#include "report/lint/fact_log.hpp"

#include "fleet/open_levels.hpp"
#include "model/facts.hpp"
#include "report/lint/ledger.hpp"
#include "report/lint/rules.hpp"
#include "value/format.hpp"

namespace lamina::audit {
namespace {

/// A suggestion is looked for among the facts of this many hosts.
constexpr std::size_t most_hosts_for_hint = 20;

/// The fact is missing as it was asked for, so finding it at all means that it has the wrong separator.
std::string unknown_fact_hint(const Node& facts, const std::string& name, const KeyPath& path) {
  if (find_path(facts, path) != nullptr) return "a lookup table nests facts with colons";
  if (find_salt_fact(facts, name) != nullptr) return "only a lookup table nests facts with colons; use dots";
  return missing_key_hint(facts, path);
}

}  // namespace

void FactLog::add(const Selection& selection) {
  for (const Selection::Question& question : selection.questions) {
    const Fact fact(question.fact, question.form);
    if (question.answered) {
      answered_.insert(fact);
    } else if (question.origin.source != nullptr && !answered_.contains(fact)) {
      unanswered_[fact].try_emplace({question.origin.source->name, place_of(question.origin)},
                                    Asking{question.origin, question.escape});
    }
  }
}

void FactLog::take(FactLog& other) {
  answered_.merge(other.answered_);
  for (auto& [fact, places] : other.unanswered_) unanswered_[fact].merge(places);
}

std::vector<Diagnostic> FactLog::find_unknown(const Fleet& fleet,
                                              const std::function<const Redactor&()>& secrets) const {
  struct Unknown {
    const Fact* asked;
    bool by_lookup;
    KeyPath path;
    std::string hint;
  };
  if (guesses_hosts(fleet)) return {};
  std::vector<Unknown> unknown;
  for (const auto& [fact, places] : unanswered_) {
    if (!answered_.contains(fact))
      unknown.push_back({&fact, fact.second == Selection::Question::Form::table, fact_path(fact.first)});
  }
  for (std::size_t index = 0; index < fleet.size() && !unknown.empty(); ++index) {
    const Tree facts = fleet.host(index).facts;
    std::erase_if(unknown, [&](const Unknown& fact) {
      return (fact.by_lookup ? find_salt_fact(*facts.root, fact.asked->first)
                             : find_path(*facts.root, fact.path)) != nullptr;
    });
    for (Unknown& fact : unknown) {
      if (fact.hint.empty() && index < most_hosts_for_hint)
        fact.hint = unknown_fact_hint(*facts.root, fact.asked->first, fact.path);
    }
  }
  std::vector<Diagnostic> findings;
  for (const Unknown& fact : unknown) {
    const std::string message =
        format("no host has the fact `{}`; correct its name, or give it to the hosts{}", fact.asked->first,
               fact.hint.empty() ? "" : format(" ({})", fact.hint));
    for (const auto& [order, asking] : unanswered_.at(*fact.asked)) {
      const bool is_secret = !asking.escape.empty() && secrets().may_be_secret(asking.place);
      findings.push_back(make_finding(
          rule::unknown_fact, asking.place,
          is_secret
              ? format("no host has a fact that this secret asks for; correct its name, or {}", asking.escape)
              : message));
    }
  }
  return findings;
}

}  // namespace lamina::audit
