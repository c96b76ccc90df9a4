// Helm's YAML, charts and --set. The input starts with a values file, and its last line is a --set.
#include "harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lamina;
  const std::string_view input = fuzz::as_text(data, size);
  fuzz::MemoryFiles files(input, "a.yaml");
  files.add("lamina.yaml", "{as: helm, chart: c, layers: [a.yaml]}");
  if (files.kind("/p/c/Chart.yaml") == FileKind::missing)
    files.add("c/Chart.yaml", "{name: c, version: 1.0.0}");
  Inputs inputs = fuzz::inputs_for(std::move(files));
  inputs.assignments.push_back({std::string(input.substr(input.rfind('\n') + 1))});
  fuzz::exercise(inputs);
  return 0;
}
