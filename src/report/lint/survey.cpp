#include "report/lint/survey.hpp"
#include "report/lint/choices.hpp"

#include <algorithm>
#include <mutex>
#include <unordered_set>

namespace lamina::audit {
namespace {

/// Hands each document to one worker, once.
class DocumentClaims {
 public:
  /// Those of the documents, and of all that they include, which nobody has claimed.
  std::vector<DocumentPtr> claim(std::vector<DocumentPtr> stack) {
    std::vector<DocumentPtr> claimed;
    const std::scoped_lock lock(mutex_);
    while (!stack.empty()) {
      DocumentPtr document = std::move(stack.back());
      stack.pop_back();
      if (document->arena->id() != 0 && !arenas_.insert(document->arena->id()).second) continue;
      for (const Document::Include& include : document->includes) stack.push_back(include.document);
      claimed.push_back(std::move(document));
    }
    return claimed;
  }

 private:
  std::mutex mutex_;
  std::unordered_set<std::uint32_t> arenas_;
};

/// What the workers share.
struct Plan {
  const Fleet& all;
  const Fleet& picked;
  FailureLog& failures;
  std::vector<std::size_t> picked_indexes;  ///< in `all`, if the fleets are two
  bool has_file_for_each_host = false;
  bool knows_reader =
      all.model().dialect() != Dialect::yaml || !all.model().facts_format().syntax.assumes_dialect;
  DocumentClaims unrecorded;
  DocumentClaims unsearched;
};

std::vector<FileName> readable_own_files(const Fleet& fleet, std::size_t index) {
  try {
    return fleet.own_files(index);
  } catch (const Failure&) {
    return {};  // the host fails, and says why
  }
}

bool has_file_for_each_host(const Fleet& fleet) {
  if (fleet.size() < 2) return false;
  const std::vector<FileName> first = readable_own_files(fleet, 0);
  const std::vector<FileName> second = readable_own_files(fleet, 1);
  return !std::equal(first.begin(), first.end(), second.begin(), second.end(),
                     [](const FileName& one, const FileName& other) { return one.path == other.path; });
}

void pin_own_files(const Fleet& fleet, std::size_t index, Ledger& ledger) {
  for (const FileName& file : readable_own_files(fleet, index)) ledger.record(file).is_pinned = true;
}

class HostAuditor final : public Worker, private MergeAudit {
 public:
  HostAuditor(Plan& plan, Evidence& evidence) : plan_(plan), evidence_(evidence), ledger_(evidence.ledger) {}

  void work(std::size_t index) override {
    try {
      const auto& picks = plan_.picked_indexes;
      const auto pick = std::lower_bound(picks.begin(), picks.end(), index);
      const bool is_among_some = pick != picks.end() && *pick == index;
      Host host = is_among_some ? plan_.picked.host(pick - picks.begin()) : plan_.all.host(index);
      host.needs_reasons = false;
      if (plan_.has_file_for_each_host) pin_own_files(plan_.all, index, ledger_);
      const Selection selection = plan_.all.model().select(host);
      if (is_among_some || &plan_.picked == &plan_.all) search_files(selection);
      audit(host, selection);
      evidence_.shared_values.add(index, host.name, selection);
    } catch (const Failure& failure) {
      failures_.add(index, failure);
    }
    ledger_.forget_sources();
  }

  void publish() override { plan_.failures.take(failures_); }

 private:
  void search_files(const Selection& selection) {
    for (const DocumentPtr& document : plan_.unsearched.claim(selection.files)) {
      if (plan_.all.model().is_vendored(document->source->path)) continue;
      find_ambiguous_scalars(*document, plan_.knows_reader, evidence_.ambiguous_scalars);
      std::vector<Diagnostic> repeated;
      find_repeated_includes(document, ledger_, repeated);
      for (Diagnostic& finding : repeated)
        evidence_.findings.try_emplace(identity(finding), std::move(finding));
    }
  }

  void audit(const Host& host, const Selection& selection) {
    plan_.all.model().audit(host, selection, *this);
    evidence_.uses.add(selection);
    for (const Diagnostic& finding : selection.findings)
      evidence_.findings.try_emplace(identity(finding), finding);
    evidence_.facts.add(selection);
    note_choices(plan_.all, host, selection, ledger_);
    for (DocumentPtr& document : plan_.unrecorded.claim(selection.files)) record(std::move(document));
  }

  const Node* fold(Arena& arena, std::span<const Layer> layers) override {
    return evidence_.folds.fold(arena, layers);
  }

  void repeats(const Node& higher, const Node& lower) override { ledger_.count_equal(higher, lower, 1); }

  void overrides(const Node& higher, const Node& lower) override {
    Tally& tally = ledger_.tally(lower.origin);
    add_uses(tally.overridden, 1);
    tally.above.join(ledger_.culprit(higher.origin));
  }

  void keep(const Source& file) override { ledger_.record(file).is_pinned = true; }

  void record(DocumentPtr document) {
    const Source& source = *document->source;
    FileRecord& record = ledger_.record(source);
    const bool is_vendored = plan_.all.model().is_vendored(source.path);
    if (is_vendored) record.vendored_path = source.path.empty() ? source.name : record.key;
    if (document->written->kind == Kind::string || source.is_generated || is_vendored) {
      record.is_pinned = true;  // a string was read by `!text`
    } else if (document->arena->id() == 0 && source.has_real_path && !record.has_suspects()) {
      // Most hosts' own files are all alive, and need not be kept. A link shares its record with others.
      record.is_pinned = true;
      record.tallies = {};
    } else {
      record.document = std::move(document);
    }
  }

  Plan& plan_;
  Evidence& evidence_;
  Ledger& ledger_;
  FailureLog failures_;
};

template <typename Item>
void append(std::vector<Item>& all, std::vector<Item>& more) {
  all.insert(all.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

}  // namespace

Survey survey(const Fleet& all, const Fleet& picked, const Schedule& schedule) {
  Survey result;
  Plan plan{all, picked, result.failures, {}, has_file_for_each_host(all)};
  for (std::size_t index = 0; &picked != &all && index < picked.size(); ++index) {
    if (const auto found = all.inventory().find(picked.name(index))) plan.picked_indexes.push_back(*found);
  }
  Evidence& total = result.shares.emplace_back(all.workspace());
  if (picked.size() > 0) pin_own_files(picked, 0, total.ledger);
  run_in_order(all.size(), schedule, [&] {
    return std::make_unique<HostAuditor>(plan, result.shares.emplace_back(all.workspace()));
  });

  for_each_index(result.shares.size(), {schedule.jobs},
                 [&](std::size_t share) { result.shares[share].folds.finish(); });
  for (auto share = result.shares.begin() + 1; share != result.shares.end(); ++share) {
    total.ledger.take(share->ledger);
    total.uses.take(share->uses);
    total.facts.take(share->facts);
    total.shared_values.take(share->shared_values);
    append(total.ambiguous_scalars, share->ambiguous_scalars);
    total.findings.merge(share->findings);
  }
  if (result.failures.empty()) total.uses.finish();
  return result;
}

}  // namespace lamina::audit
