#include "frontends/ansible/data_files.hpp"

#include <algorithm>

#include "frontends/ansible/text.hpp"
#include "os/process.hpp"
#include "read/paths.hpp"
#include "read/scalar.hpp"
#include "value/cancel.hpp"
#include "value/format.hpp"
#include "value/key_path.hpp"

namespace lamina::ansible {
namespace {

constexpr Syntax data_syntax{.dialect = Dialect::ansible, .notation = Syntax::Notation::json_if_valid};

void reject_duplicate_keys(const Node& node) {
  if (!node.has(holds_uncomposed) || node.has(aliased) || !node.is_collection()) return;
  for (std::size_t at = 0; at < node.size; ++at) reject_duplicate_keys(*node.child(at));
  if (!node.has(repeats_key)) return;
  std::map<std::string_view, const Node*> keys;
  for (const Entry& entry : node.entries()) {
    const auto [first, is_new] = keys.try_emplace(entry.key->text(), entry.key);
    if (is_new || entry.key->has(has_merge_key)) continue;
    fail(format("duplicate key `{}`", name_of(*entry.key)),
         {{entry.key->origin, "set again here"}, {first->second->origin, "first set here"}},
         "keep one of the two, since ansible.cfg has `duplicate_dict_key = error`");
  }
}

std::vector<std::string> complaints_in(std::string_view errors) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(errors, '\n')) {
    if (line.starts_with("[ERROR]") || line.starts_with("ERROR")) lines.emplace_back(line);
  }
  return lines;
}

}  // namespace

bool is_vault(const Source& source) { return source.text.starts_with("$ANSIBLE_VAULT"); }

bool is_falsy(const Node& node) {
  if (node.is_number()) return to_double(node) == 0;
  return node.kind == Kind::boolean ? !is_true(node) : node.is_null() || node.size == 0;
}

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

DocumentPtr DataFiles::checked(DocumentPtr document) const {
  if (rejects_duplicate_keys_) reject_duplicate_keys(*document->written);
  return document;
}

DocumentPtr DataFiles::parse(std::shared_ptr<const Source> source) const {
  Syntax syntax = data_syntax;
  syntax.unlimited = true;
  return checked(loader_.load(std::move(source), syntax));
}

DocumentPtr DataFiles::load(const FileName& file, Arena::Use use) const {
  DocumentPtr document = loader_.load(file, data_syntax, {}, use);
  if (document == nullptr) workspace().fail_missing(file, {});
  if (!password_file_ || !is_vault(*document->source)) return checked(std::move(document));

  Opened* vault = nullptr;
  {
    const std::lock_guard lock(mutex_);
    vault = &opened_[file.name];
  }
  const std::lock_guard lock(vault->mutex);
  try {
    if (vault->document == nullptr && vault->errors.empty())
      vault->document = checked(loader_.load(decrypted(document->source), data_syntax));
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
