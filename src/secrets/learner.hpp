#pragma once

#include "fleet/parallel.hpp"
#include "secrets/redactor.hpp"

namespace lamina {

/// Learns where the secrets of some fleets are, and is then used up to give the only thing that can make
/// their values printable. The fleets must outlive that.
class SecretLearner {
 public:
  /// A null fleet is passed over. `show` is `--show-secrets`.
  SecretLearner(std::vector<const Fleet*> fleets, bool show);
  ~SecretLearner();

  /// For a caller that has selected a picked host's layers anyway. Any thread may call it.
  void add(const Fleet& fleet, std::size_t index, const Host& host, const Selection& selection);
  /// For a host that reads just what one that has been added reads, as on the other side of a diff.
  void add_twin(const Fleet& fleet, std::size_t index);
  /// First learns from each picked host that has not been added, failing ones included.
  [[nodiscard]] Redactor finish(const Schedule& schedule) &&;

 private:
  class Study;
  std::unique_ptr<Study> study_;
};

inline Redactor learn_secrets(std::vector<const Fleet*> fleets, bool show, const Schedule& schedule) {
  return SecretLearner(std::move(fleets), show).finish(schedule);
}

}  // namespace lamina
