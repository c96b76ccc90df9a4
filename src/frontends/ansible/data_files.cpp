#include "frontends/ansible/data_files.hpp"

#include <algorithm>

#include "frontends/ansible/text.hpp"
#include "os/process.hpp"
#include "read/paths.hpp"
#include "value/cancel.hpp"
#include "value/format.hpp"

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

std::vector<FolderEntry> sorted_entries(const Workspace& workspace, const FileName& folder) {
  std::vector<FolderEntry> entries = workspace.list(folder, {});
  std::sort(entries.begin(), entries.end(), [](auto& one, auto& other) { return one.name < other.name; });
  return entries;
}

FileName file_in(const Workspace& workspace, const FileName& folder, std::string_view name) {
  FileName file = workspace.locate(name, {join_path(folder.name, "."), join_path(folder.path, ".")});
  file.named_by_user = folder.named_by_user;
  return file;
}

DocumentPtr DataFiles::parse(std::shared_ptr<const Source> source) const {
  Syntax syntax = syntax_;
  syntax.unlimited = true;
  return loader_.load(std::move(source), syntax);
}

DocumentPtr DataFiles::load(const FileName& file, Arena::Use use) const {
  DocumentPtr document = loader_.load(file, syntax_, {}, use);
  if (document == nullptr) workspace().fail_missing(file, {});
  if (!password_file_ || !is_vault(*document->source)) return document;

  Opened* vault = nullptr;
  {
    const std::lock_guard lock(mutex_);
    vault = &opened_[file.name];
  }
  const std::lock_guard lock(vault->mutex);
  try {
    if (vault->document == nullptr && vault->errors.empty())
      vault->document = loader_.load(decrypted(document->source), syntax_);
  } catch (const Failure& failure) {
    vault->errors = failure.diagnostics;
  }
  if (vault->document == nullptr) throw Failure(vault->errors);
  return vault->document;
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
