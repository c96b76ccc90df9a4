// A project file, with its inventory, layers and settings files.
#include "harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lamina;
  Inputs inputs = fuzz::inputs_for({fuzz::as_text(data, size), "lamina.yaml"});
  inputs.all_by_default = true;
  fuzz::exercise(inputs);
  return 0;
}
