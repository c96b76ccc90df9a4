// Key paths, alone and in `--set`, and the globs that facts are matched with.
#include "harness.hpp"
#include "read/glob.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lamina;
  const std::string_view text = fuzz::as_text(data, size);
  fuzz::attempt([&] {
    const KeyPath path = parse_key_path(text);
    const std::string written = to_string(path);
    try {
      fuzz::require(parse_key_path(written) == path, "a key path reads back as itself");
    } catch (const Failure& failure) {
      fuzz::require(false, failure.what());
    }
  });

  const std::string_view glob = text.substr(0, size / 2);
  fuzz::require(!matches_text(glob, text.substr(size / 2)) ||
                    matches_text('*' + std::string(glob), text.substr(size / 2)),
                "a star may match nothing");

  Inputs inputs = fuzz::inputs_for({"{a: {b: 1}, l: [x, {n: 1}]}", "main"});
  inputs.files = {{"main"}};
  inputs.assignments = {{std::string(text), size % 4 == 0}};
  fuzz::exercise(inputs);
  return 0;
}
