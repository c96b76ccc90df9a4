#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "fleet/fleet.hpp"
#include "secrets/redactor.hpp"

namespace lamina::audit {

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
