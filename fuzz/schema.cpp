// A schema with the files that it refers to, and the file `data` to check.
#include "fleet/schemas.hpp"
#include "harness.hpp"
#include "present/violations.hpp"

namespace lamina::fuzz {
namespace {

void check_data(Inputs inputs) {
  inputs.schema = "schema";
  const Fleet fleet(inputs);
  const CheckReport report = check(fleet, {.jobs = 1});
  require(to_tree(report).root->size == report.violations.size(), "the JSON has every violation");
  const Redactor secrets = learn_secrets({&fleet}, false, {.jobs = 1});
  for (const Diagnostic& violation : digest(report))
    require(!to_text(secrets.quote(violation)).empty(), "a violation can be printed");
  if (!report.failures.empty()) return;
  const Host host = fleet.host(0);
  require(fleet.schemas().is_valid(host, fleet.render(host)) == report.violations.empty(),
          "remembered verdicts change nothing");
}

void check_inference(const Inputs& inputs) {
  constexpr std::size_t most_values = 5000;
  const Fleet fleet(inputs);
  const Tree data = fleet.render(fleet.host(0));
  if (data.root->values > most_values) return;
  FailureLog failures;
  const Schema inferred(fleet.loader(), document_of("inferred", infer_schema(fleet, {.jobs = 1}, failures)));
  require(inferred.violations(*data.root).empty(), "data passes the schema that is inferred from it");
}

}  // namespace
}  // namespace lamina::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lamina;
  Inputs inputs = fuzz::inputs_for({fuzz::as_text(data, size), "schema"});
  inputs.files = {{"data"}};
  fuzz::attempt([&] { fuzz::check_data(inputs); });
  fuzz::attempt([&] { fuzz::check_inference(inputs); });
  return 0;
}
