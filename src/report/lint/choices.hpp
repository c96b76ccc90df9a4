#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "fleet/fleet.hpp"
#include "report/lint/ledger.hpp"
#include "report/lint/lint.hpp"

// The rules about what hosts' facts select.
namespace lamina::audit {

/// Notes the branches and the `when`s that a host was offered, and those that it took.
void note_choices(const Fleet& fleet, const Host& host, const Selection& selection, Ledger& ledger);

/// The files that fit a layer's pattern, and of which the ledger of all hosts knows nothing.
std::vector<Diagnostic> find_unused_files(const Fleet& fleet, const Ledger& ledger);
/// The errors of the files that no known host loads, but that others may.
std::vector<Diagnostic> check_unloaded_files(const Fleet& fleet, const Ledger& ledger);

/// Warns of the files that would fit a layer's pattern but for `.yml` and `.yaml`, and that nothing reads.
void warn_of_other_endings(const Fleet& fleet, const Ledger& ledger);

/// The facts that layers have asked some hosts for.
class FactLog {
 public:
  void add(const Selection& selection);
  void take(FactLog& other);

  [[nodiscard]] bool empty() const { return answered_.empty() && unanswered_.empty(); }

  /// For the log of all hosts. Reads their facts again if it must, since not every host is asked for all.
  /// It calls `secrets` only if it has a finding.
  [[nodiscard]] std::vector<Diagnostic> find_unknown(const Fleet& fleet,
                                                     const std::function<const Redactor&()>& secrets) const;

 private:
  using Fact = std::pair<std::string, Selection::Question::Form>;
  struct Asking {
    Place place;
    std::string_view escape;
  };

  std::set<Fact> answered_;
  std::map<Fact, std::map<std::pair<std::string, std::uint64_t>, Asking>> unanswered_;  ///< by file and place
};

}  // namespace lamina::audit
