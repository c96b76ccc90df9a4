// Ansible's INI inventories, host patterns and Python literals. The input starts with `hosts`, and may
// replace ansible.cfg.
#include "harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lamina;
  fuzz::MemoryFiles files(fuzz::as_text(data, size), "hosts");
  if (files.kind("/p/ansible.cfg") == FileKind::missing)
    files.add("ansible.cfg", "[defaults]\ninventory = hosts\n");
  Inputs inputs = fuzz::inputs_for(std::move(files));
  inputs.all = true;
  fuzz::exercise(inputs);
  return 0;
}
