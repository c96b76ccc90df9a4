// Hiera's interpolation and merges. The input starts with common.yaml, and may replace hiera.yaml.
#include "harness.hpp"

namespace {

constexpr std::string_view hierarchy = R"(version: 5
hierarchy:
  - {name: node, path: "%{trusted.certname}.yaml"}
  - {name: role, paths: ["%{::role}.yaml", common.yaml]}
)";

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lamina;
  fuzz::MemoryFiles files(fuzz::as_text(data, size), "data/common.yaml");
  if (files.kind("/p/hiera.yaml") == FileKind::missing) files.add("hiera.yaml", hierarchy);
  files.add("facts/n.json",
            R"({"role": "db", "os": {"family": "Debian"}, "l": ["a", 1.5, null], "v": "%{role}"})");
  Inputs inputs = fuzz::inputs_for(std::move(files));
  inputs.all = true;
  fuzz::exercise(inputs);
  return 0;
}
