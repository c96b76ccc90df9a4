#include "frontends/ansible/data_files.hpp"

#include "os/process.hpp"
#include "value/cancel.hpp"
#include "value/format.hpp"
#include "value/text.hpp"

namespace lamina::ansible {
namespace {

std::vector<std::string> complaints_in(std::string_view errors) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(errors, '\n')) {
    if (line.starts_with("[ERROR]") || line.starts_with("ERROR")) lines.emplace_back(line);
  }
  return lines;
}

}  // namespace

bool is_vault(const Source& source) { return source.text.starts_with("$ANSIBLE_VAULT"); }

DocumentPtr DataFiles::parse(std::shared_ptr<const Source> source) const {
  Syntax syntax = syntax_;
  syntax.unlimited = true;
  return loader_.load(std::move(source), syntax);
}

DocumentPtr DataFiles::load(const FileName& file, Arena::Use use) const {
  DocumentPtr document = loader_.load(file, syntax_, {}, use);
  if (document == nullptr) workspace().fail_missing(file, {});
  if (!password_file_ || !is_vault(*document->source)) return document;
  return vaults_.get(file.name, [&]() -> DocumentCache::Outcome {
    try {
      return {loader_.load(decrypted(document->source), syntax_)};
    } catch (const Failure& failure) {
      return {.failure = failure};
    }
  });
}

std::shared_ptr<const Source> DataFiles::decrypted(std::shared_ptr<const Source> source) const {
  if (!password_file_ || !is_vault(*source)) return source;
  os::ProcessResult result;
  try {
    // From the root folder, since the project's ansible.cfg may name scripts that give passwords.
    result = os::run_program(
        {{"ansible-vault", "decrypt", "--vault-password-file", *password_file_, "--output", "-", "-"},
         {},
         "/"},
        source->text, {.output_bytes = limits::file_bytes, .while_waiting = stop_if_cancelled});
  } catch (const std::system_error& error) {
    fail(format("cannot run ansible-vault: {}", error.code().message()), {},
         "install ansible-core, or go on with `--skip-vaults`");
  }
  if (!result.succeeded()) {
    fail({.title = format("ansible-vault cannot decrypt {}", source->name),
          .hint = format("if it has another password, go on without it with `--skip {}`", source->name),
          .notes = complaints_in(result.errors)});
  }
  const std::shared_ptr<Source> plain = make_source(source->name, std::move(result.output), source->path);
  plain->is_secret = true;
  return plain;
}

}  // namespace lamina::ansible
