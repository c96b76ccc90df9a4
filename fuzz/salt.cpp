// Salt's top files, compound targets and includes. The input starts with `pillar/top.sls`. No template is
// run.
#include "harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lamina;
  fuzz::MemoryFiles files(fuzz::as_text(data, size), "pillar/top.sls");
  files.add("hosts.yaml",
            "web1: {os: Debian, l: [a, {b: 1}], m: {k: {n: 2}}, ipv4: [10.0.0.1], ipv6: ['::1']}\ndb:\n");
  Inputs inputs = fuzz::inputs_for(std::move(files));
  inputs.front_end = "salt";
  inputs.inventory = "hosts.yaml";
  inputs.options = {{"salt_call", "/p/absent"}};
  inputs.all = true;
  fuzz::exercise(inputs);
  return 0;
}
