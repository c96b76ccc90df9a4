#include "read/sops_program.hpp"

#include <system_error>

#include "os/process.hpp"
#include "value/cancel.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/limits.hpp"

namespace lamina {
namespace {

/// By its exit status, since its own messages may quote a value.
std::string why_sops_failed(const os::ProcessResult& result) {
  constexpr int bad_value = 25;
  constexpr int bad_checksum = 51;
  constexpr int no_key = 128;
  if (result.end == os::ProcessResult::End::too_much_output) return "sops wrote too much";
  if (result.status == no_key) return "sops has no key for it";
  if (result.status == bad_value || result.status == bad_checksum) return "it was changed without sops";
  return format("sops failed with status {}", result.status);
}

}  // namespace

std::string run_sops_decrypt(const Source& source) {
  const std::size_t first = source.text.find_first_not_of(" \t\r\n");
  const char* const type = first != std::string::npos && source.text[first] == '{' ? "json" : "yaml";
  os::ProcessResult result;
  try {
    // It gets the text that was read, which may be a pipe's. It may ask for a passphrase, so it has all the
    // time.
    result = os::run_program(
        {{"sops", "--decrypt", "--input-type", type, "--output-type", type, "/dev/stdin"}}, source.text,
        {.output_bytes = limits::file_bytes, .while_waiting = stop_if_cancelled});
  } catch (const std::system_error& error) {
    fail(format("cannot decrypt {}: cannot run sops: {}", source.name, error.code().message()), {},
         "install sops; only `render` and `get` need it");
  }
  if (!result.succeeded()) {
    fail(format("cannot decrypt {}: {}", source.name, why_sops_failed(result)), {},
         format("`sops --decrypt {}` says more; only `render` and `get` need a key", source.name));
  }
  return std::move(result.output);
}

}  // namespace lamina
