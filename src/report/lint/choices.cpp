#include "report/lint/choices.hpp"

#include <algorithm>

#include "fleet/open_levels.hpp"
#include "model/facts.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina::audit {
namespace {

/// A suggestion is looked for among the facts of this many hosts.
constexpr std::size_t most_hosts_for_hint = 20;

/// A branch that lost its only key would be null, and so no match. That matters if another could match.
void note_rivals(const Host& host, const Layer& layer, Ledger& ledger) {
  const std::span<const PathStep> path = layer.from;
  const Node& table = *find_path(*layer.file->root, path.first(path.size() - 1));
  const Node* fact = find_salt_fact(*host.facts.root, path[path.size() - 2].key);
  const auto items = fact != nullptr ? items_of(fact) : std::span<const Node* const>{};
  const Entry* chosen = nullptr;
  bool has_rival = false;
  for (const Entry& branch : table.entries()) {
    if (branch.key->text() == path.back().key) {
      chosen = &branch;
    } else if (!has_rival) {
      const auto fits = [&](const Node* item) {
        return matches_fact(*branch.key, *item, branch.key->dialect);
      };
      has_rival = branch.key->text() == "default" || std::any_of(items.begin(), items.end(), fits);
    }
  }
  if (!has_rival || chosen == nullptr) return;
  ledger.tally(chosen->key->origin).marks |= needed;
  ledger.tally(chosen->value->origin).marks |= needed;
}

/// The fact is missing as it was asked for, so finding it at all means that it has the wrong separator.
std::string unknown_fact_hint(const Node& facts, const std::string& name, const KeyPath& path) {
  if (find_path(facts, path) != nullptr) return "a lookup table nests facts with colons";
  if (find_salt_fact(facts, name) != nullptr) return "only a lookup table nests facts with colons; use dots";
  return missing_key_hint(facts, path);
}

}  // namespace

void note_choices(const Fleet& fleet, const Host& host, const Selection& selection, Ledger& ledger) {
  for (const Selection::Choice& choice : selection.choices) {
    const bool of_layer = choice.form == Selection::Choice::Form::when;
    ledger.tally(choice.origin).marks |= (of_layer ? is_when : is_branch) | (choice.taken ? hit : 0);
    if (!of_layer) continue;
    const Source& project = *choice.origin.source;
    FileRecord& record = ledger.record(project);
    if (record.document == nullptr)
      record.document = fleet.loader().load({project.name, project.path}, {}, {});
  }
  for (const Layer& layer : selection.layers) {
    // `lookup`, the fact and the branch; `config` has at most a module's name above it.
    if (layer.from.size() >= 3) note_rivals(host, layer, ledger);
  }
}

void warn_of_other_endings(const Fleet& fleet, const Ledger& ledger) {
  const Workspace& workspace = fleet.workspace();
  for (const std::string& pattern : fleet.model().patterns()) {
    const std::string twin = with_other_yaml_ending(pattern);
    if (twin.empty() || !is_glob(pattern)) continue;
    try {
      for (const FileName& file : workspace.glob(twin, {})) {
        if (ledger.has_record(file) || fleet.model().is_vendored(file.path)) continue;
        workspace.warnings().add(
            {format("no host loads {}: its ending differs from that of {}", file.name, pattern)});
      }
    } catch (const Failure&) {
      continue;  // The search for unused files says why.
    }
  }
}

std::vector<Diagnostic> find_unused_files(const Fleet& fleet, const Ledger& ledger) {
  if (fleet.model().finds_unused_files()) return {};
  const Workspace& workspace = fleet.workspace();
  std::map<std::string, std::string> pattern_by_file;
  // A path without a placeholder must exist even if its `when` is never met.
  std::vector<std::string> spared;
  for (const std::string& pattern : fleet.model().patterns()) {
    if (base_name(pattern) == "*")
      continue;  // a fact names the whole file, so one of any other kind fits too
    try {
      for (FileName& file : workspace.glob(pattern, {})) {
        if (ledger.has_record(file) || fleet.model().is_vendored(file.path)) continue;
        if (!is_glob(pattern)) spared.push_back(file.name);
        pattern_by_file.try_emplace(std::move(file.name), pattern);
      }
    } catch (const Failure& failure) {
      workspace.warnings().add({format("cannot look for unused files in {}: {}", pattern, failure.what())});
    }
  }
  for (const std::string& name : spared) pattern_by_file.erase(name);
  if (pattern_by_file.empty() || fleet.lacks_facts()) return {};
  const OpenLevels open(fleet);
  std::erase_if(pattern_by_file, [&](const auto& file) { return open.may_load(file.first); });
  std::vector<Diagnostic> findings;
  findings.reserve(pattern_by_file.size());
  for (const auto& [name, pattern] : pattern_by_file) {
    findings.push_back(make_finding(
        rule::unused_file, place_in(name, 1, 1),
        format("this file fits {}, but no host loads it; correct its name, or delete it", pattern)));
  }
  return findings;
}

std::vector<Diagnostic> check_unloaded_files(const Fleet& fleet, const Ledger& ledger) {
  const std::vector<LevelPath> levels = fleet.model().levels().value_or(std::vector<LevelPath>{});
  std::optional<OpenLevels> open;
  std::map<std::string, Diagnostic> faults;
  const auto attempt = [&](const auto& work) {
    try {
      work();
    } catch (const Failure& failure) {
      for (const Diagnostic& fault : failure.diagnostics) faults.emplace(identity(fault), fault);
    }
  };
  const auto check = [&](const FileName& file) {
    if (ledger.has_record(file) || fleet.model().is_vendored(file.path)) return;
    if (!open) open.emplace(fleet);
    if (fleet.lacks_facts() || open->may_load(file.name))
      static_cast<void>(fleet.model().read_unloaded(file));
  };
  for (const LevelPath& level : levels) {
    // Every host's own file is loaded, or unused.
    if (level.is_for_one_host() && level.parts.size() == 1 && level.conditions.empty()) continue;
    attempt([&] {
      for (const FileName& file : fleet.workspace().glob(level.glob(), {})) attempt([&] { check(file); });
    });
  }
  std::vector<Diagnostic> errors;
  errors.reserve(faults.size());
  for (auto& [key, fault] : faults) errors.push_back(std::move(fault));
  return errors;
}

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
