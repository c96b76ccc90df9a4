// The text of a `!format` or a `!ref`, over values of every kind.
#include "harness.hpp"
#include "write/escape.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lamina;
  std::string file = R"(
n: 0x10
z: ~
x.y: "text\n"
m: {password: hunter2, url: !format "${n}", back: !ref a}
l: [!ref n , [1.10, no]]
r: !ref m
a: )";
  Buffer quoted;
  put_double_quoted(quoted, fuzz::as_text(data, size));
  file.append(size % 4 == 0 ? "!ref " : "!format ").append(quoted.text());

  Inputs inputs = fuzz::inputs_for({file, "main"});
  inputs.files = {{"main"}};
  inputs.facts = {"os.family=Debian", "roles=[a, b]"};
  fuzz::exercise(inputs);
  return 0;
}
