#include "report/diff/two_results.hpp"

#include <algorithm>

#include "read/replay.hpp"
#include "report/quoting.hpp"

namespace lamina {

TwoResults::TwoResults(std::array<Inputs, 2> inputs, bool show_secrets) : secrets(show_secrets) {
  const auto files = replaying_pipes({files_of(inputs[0]), files_of(inputs[1])});
  std::vector<Diagnostic> faults;
  Warnings of_both;
  for (std::size_t at = 0; at < sides.size(); ++at) {
    inputs.at(at).file_system = files[at];
    auto& [fleet, host, selection, result] = sides.at(at);
    fleet = std::make_unique<Fleet>(inputs.at(at));
    try {
      host = fleet->host(0);
      selection = fleet->model().select(host);
      secrets.learn(host, selection, &fleet->workspace());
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
  for (Diagnostic& fault : faults) errors.push_back(with_excerpts(std::move(fault), secrets));
  warnings = of_both.take();
}

void TwoResults::visit_differences(Arena& arena, const DifferenceVisitor& visit) const {
  ResultComparer comparer;
  find_differences(comparer, secrets, arena, *sides[0].result.root, *sides[1].result.root, visit);
}

}  // namespace lamina
