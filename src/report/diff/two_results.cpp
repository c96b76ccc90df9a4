#include "report/diff/two_results.hpp"

#include <algorithm>

#include "read/replay.hpp"
#include "secrets/learner.hpp"

namespace lamina {

TwoResults::TwoResults(std::array<Inputs, 2> inputs, bool show_secrets) {
  const auto files = replaying({files_of(inputs[0]), files_of(inputs[1])});
  std::vector<Diagnostic> faults;
  Warnings of_both;
  for (std::size_t at = 0; at < sides.size(); ++at) {
    inputs.at(at).file_system = files[at];
    sides.at(at).fleet = std::make_unique<Fleet>(inputs.at(at));
  }
  SecretLearner learner({sides[0].fleet.get(), sides[1].fleet.get()}, show_secrets);
  for (auto& [fleet, host, selection, result] : sides) {
    try {
      host = fleet->host(0);
      selection = fleet->model().select(host);
      learner.add(*fleet, 0, host, selection);
      result = fleet->model().render_selected(host, selection);
    } catch (const Failure& failure) {
      for (const Diagnostic& fault : failure.diagnostics) {
        const auto known =
            std::ranges::find_if(faults, [&](auto& other) { return identity(other) == identity(fault); });
        Diagnostic& kept = known != faults.end() ? *known : faults.emplace_back(fault);
        if (fleet->has_named_hosts()) kept.hosts.push_back(fleet->name(0));
      }
    }
    for (Diagnostic& warning : fleet->workspace().warnings().take()) of_both.add(std::move(warning));
  }
  secrets = std::make_unique<Redactor>(std::move(learner).finish({}));
  for (Diagnostic& fault : faults) errors.push_back(secrets->quote(std::move(fault)));
  warnings = of_both.take();
}

void TwoResults::visit_differences(Arena& arena, const DifferenceVisitor& visit) const {
  ResultComparer comparer;
  find_differences(comparer, *secrets, arena, *sides[0].result.root, *sides[1].result.root, visit);
}

}  // namespace lamina
