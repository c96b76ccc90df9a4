// Files with includes, anchors, tags and references: alone or as layers, in each dialect.
#include "harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lamina;
  Inputs inputs = fuzz::inputs_for({fuzz::as_text(data, size), "main"});
  inputs.dialect = static_cast<Dialect>(size % 4);
  for (const char* name : {"main", "over", "top.json"}) {
    if (inputs.file_system->kind(join_path("/p", name)) == FileKind::file) inputs.files.push_back({name});
  }
  fuzz::exercise(inputs);
  return 0;
}
