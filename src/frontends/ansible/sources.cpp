#include "frontends/ansible/sources.hpp"

#include <algorithm>

#include "frontends/ansible/ini_inventory.hpp"
#include "frontends/ansible/text.hpp"
#include "frontends/ansible/vars_folder.hpp"
#include "frontends/ansible/yaml_inventory.hpp"
#include "read/paths.hpp"
#include "read/python.hpp"
#include "read/regex.hpp"
#include "value/format.hpp"

namespace lamina::ansible {
namespace {

/// Links can make a folder endlessly deep.
constexpr std::size_t deepest_source = 30;

std::string skip_hint(std::string_view name) { return format("to go on without it, give `--skip {}`", name); }

/// Such a file is no YAML mapping, and finding that out by parsing it takes half as long as reading it.
bool starts_with_heading(std::string_view text) {
  for (text = strip(text); text.starts_with('#');)
    text = strip(text.substr(std::min(text.find_first_of("\r\n"), text.size())));
  return text.starts_with('[');
}

}  // namespace

bool configures_plugin(const Source& source) {
  return source.text.starts_with("plugin: ") || source.text.find("\nplugin: ") != std::string::npos;
}

void refuse_to_run(std::string_view name, std::string_view what, const Origin& asked_at) {
  fail(format("{} is {}, which lamina never runs", name, what), {asked_at}, skip_hint(name));
}

void SourceReader::read(const NamedFile& source, std::size_t depth) {
  const auto& [file, asked_at] = source;
  const Workspace& workspace = files_.workspace();
  if (omissions_.has(file.name)) return leave_out();
  if (workspace.has_folder(file)) {
    if (depth == deepest_source)
      fail(format("the folders of {} nest too deeply; a link may form a loop", file.name), {asked_at});
    for (const FolderEntry& entry : workspace.list(file, {})) {
      const FileName inner = workspace.locate_in(file, entry.name);
      if (!is_ignored(entry.name)) {
        read({inner, asked_at}, depth + 1);
      } else if (entry.kind == FileKind::file && !is_no_data(entry.name)) {
        ignored_file = inner.name;
      }
    }
    return;
  }
  std::shared_ptr<const Source> text = workspace.read(file, asked_at);
  if (text == nullptr) {
    std::string hint = suggest_map(workspace, source);
    add_listed(hint, skip_hint(file.name), "; ");
    workspace.fail_missing(file, asked_at, std::move(hint));
  }
  if (omissions_.vaults && is_vault(*text)) return leave_out();
  read_file(files_.decrypted(std::move(text)), asked_at);
}

bool SourceReader::is_ignored(const std::string& name) const {
  return name.starts_with('.') || name == "group_vars" || name == "host_vars" || name == "vars_plugins" ||
         std::ranges::any_of(settings_.ignored_endings,
                             [&](const std::string& ending) { return name.ends_with(ending); }) ||
         std::ranges::any_of(settings_.ignored_patterns, [&](const Setting& pattern) {
           return Regex(pattern.text, pattern.origin).matches(name, pattern.origin);
         });
}

void SourceReader::read_file(const std::shared_ptr<const Source>& source, const Origin& asked_at) {
  const std::string name = source->name;
  const std::string_view extension = extension_of(name);
  if (source->text.starts_with("#!") || source->text.starts_with("\177ELF"))
    refuse_to_run(name, "an inventory script", asked_at);
  if (configures_plugin(*source)) refuse_to_run(name, "for an inventory plugin", asked_at);
  if (is_vault(*source)) {
    fail(format("the inventory source {} is encrypted, so its hosts are not known", name), {asked_at},
         format("give `--vault-password-file FILE`, or go on without it with `--skip {}`", name));
  }
  if (extension == ".toml") {
    fail(format("{} is a TOML inventory; lamina reads INI and YAML ones", name), {asked_at}, skip_hint(name));
  }

  // Ansible tries YAML first, and INI if that fails.
  const auto& extensions = settings_.inventory_extensions;
  const bool is_named_yaml = std::find(extensions.begin(), extensions.end(), extension) != extensions.end();
  DocumentPtr document;
  std::optional<Failure> as_yaml;
  const bool may_be_yaml = is_named_yaml || (extension.empty() && !starts_with_heading(source->text));
  try {
    if (may_be_yaml) document = files_.parse(source);
  } catch (const Failure& failure) {
    as_yaml = failure;
  }
  if (document != nullptr && document->root->is_null()) return;
  if (document != nullptr && document->root->is_mapping()) {
    if (is_truthy(document->root->find("plugin"))) refuse_to_run(name, "for an inventory plugin", asked_at);
    Warnings own;
    read_yaml_inventory(document, groups, own);
    for (Diagnostic& warning : own.take()) {
      warnings_.add(std::move(warning));
      has_warned = true;
    }
    return;
  }
  try {
    read_ini_inventory(source, groups);
  } catch (const Failure&) {
    const bool looks_like_yaml =
        source->text.starts_with("---") || source->text.find("hosts:") != std::string::npos;
    if (!is_named_yaml && !(may_be_yaml && looks_like_yaml)) throw;
    if (as_yaml) throw Failure(as_yaml->diagnostics);
    fail(format("a YAML inventory must be a mapping of groups, but this is {}", describe(*document->root)),
         {document->root->origin});
  }
}

void SourceReader::read_host_list(const std::string& list) {
  std::string lines = list;
  std::replace(lines.begin(), lines.end(), ',', '\n');
  read_ini_inventory(make_source("--inventory", std::move(lines)), groups);
}

}  // namespace lamina::ansible
