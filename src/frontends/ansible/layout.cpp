#include "frontends/ansible/layout.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "frontends/ansible/text.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina::ansible {
namespace {

/// As Python's `expandvars`.
std::string expand_variables(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const bool is_braced = text.substr(at).starts_with("${");
    const std::size_t start = at + (is_braced ? 2 : 1);
    std::size_t end = start;
    while (text[at] == '$' && end < text.size() && is_name_byte(text[end])) ++end;
    const bool is_variable = end > start && (!is_braced || text.substr(end).starts_with('}'));
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets the environment
    const char* value =
        is_variable ? std::getenv(std::string(text.substr(start, end - start)).c_str()) : nullptr;
    result += value != nullptr ? std::string_view(value) : text.substr(at, 1);
    at = value != nullptr ? end + (is_braced ? 1 : 0) : at + 1;
  }
  return result;
}

NamedFile configured_file(const Workspace& workspace, const Setting& setting) {
  constexpr std::string_view here = "{{CWD}}";
  std::string written = setting.text;
  if (written.starts_with(here)) written.replace(0, here.size(), ".");
  const std::string expanded = expand_variables(written);
  FileName file = workspace.locate(fold_path(expand_home(expanded)));
  if (expanded != written) file.name = fold_path(written);  // A variable may hold a secret.
  return {std::move(file), setting.origin};
}

/// What lies in the project stays within its boundary, though the caller names it.
NamedFile given_file(const Opening& opening, NamedFile named, const std::string& text) {
  const Workspace& workspace = opening.loader.workspace();
  if (named.asked_at.source != nullptr) return named;
  const FileName own = workspace.locate(fold_path(text));
  if (!workspace.exists(named.file) && workspace.exists(own)) named.file = own;
  std::error_code error;
  const std::string real = workspace.files().real_path(named.file.path, error);
  named.file.named_by_user = !workspace.allows(error ? named.file.path : real);
  named.file.path = fold_path(named.file.path);
  return named;
}

[[noreturn]] void reject_lack_of_sources(const Workspace& workspace) {
  std::string_view example = "PATH";
  for (const std::string_view usual :
       {"hosts.yaml", "hosts.yml", "hosts.ini", "inventory.yml", "inventory.ini", "hosts", "inventory"}) {
    if (workspace.exists(workspace.locate(usual))) example = usual;
  }
  fail("the project names no inventory", {},
       format("give `-i {}`, or set `inventory` under [defaults] in ansible.cfg", example));
}

Settings settings_of(const Opening& opening) {
  if (!opening.marker) return {};
  const Workspace& workspace = opening.loader.workspace();
  std::shared_ptr<const Source> source = workspace.read(*opening.marker, {});
  if (source == nullptr) workspace.fail_missing(*opening.marker, {});
  return read_settings(std::move(source));
}

Omissions omissions_of(const OptionValues& options) {
  Omissions omissions{options.texts("skip"), options.flag("skip_vaults")};
  for (std::string& name : omissions.names) name = fold_path(name);
  return omissions;
}

std::optional<std::string> password_file_of(const Opening& opening) {
  const std::optional<std::string> name = opening.options.text("vault_password_file");
  if (!name) return std::nullopt;
  // The one on the disk, whichever revision or folder is read.
  const FileName file = opening.named_by_user(*name);
  if (disk()->kind(file.path) != FileKind::file) fail(format("there is no password file {}", file.name));
  return file.path;
}

}  // namespace

Layout::Layout(const Opening& opening)
    : settings(settings_of(opening)),
      omissions(omissions_of(opening.options)),
      files(opening.loader, settings.rejects_duplicate_keys, password_file_of(opening)),
      shared_groups(find_groups(opening)) {
  for (const auto& [name, origin] : settings.other_vars_plugins) {
    if (!omissions.has(name)) refuse_to_run(name, "a vars plugin", origin);
  }
  for (const Setting& setting : settings.vars_plugin_folders) {
    const NamedFile folder = configured_file(files.workspace(), setting);
    if (files.workspace().allows(folder.file.path)) refuse_vars_plugins(folder);
  }
  if (groups.hosts().empty() && opening.inputs.side != Inputs::Side::old_of_diff)
    fail("the inventory has no hosts", {sources.empty() ? Origin{} : sources.front().asked_at},
         hint_for_no_hosts);
  if (settings.reads_vars_folders) find_bases(opening);
}

std::vector<FileName> Layout::stray_files() const {
  std::vector<std::size_t> direct{Groups::ungrouped};
  for (const Member& host : groups.hosts())
    direct.insert(direct.end(), host.groups.begin(), host.groups.end());
  std::set<std::string_view> filled;
  for (const Membership& one : groups.with_ancestors(direct)) filled.insert(groups.groups()[one.group].name);
  std::vector<FileName> strays;
  const auto add = [&](const VarsFolder& vars, const auto& is_used) {
    for (const FolderEntry& entry : vars.entries()) {
      const std::string_view owner = vars.owner_of(entry.name);
      if (is_used(owner) || is_used(entry.name) || entry.name.starts_with('.')) continue;
      std::ranges::move(vars.files_for(owner), std::back_inserter(strays));
    }
  };
  for (const Base& base : bases) {
    add(base.group_vars, [&](std::string_view name) { return filled.contains(name); });
    add(base.host_vars, [&](std::string_view name) { return groups.find_host(name) != nullptr; });
  }
  return strays;
}

std::shared_ptr<const Groups> Layout::find_groups(const Opening& opening) {
  const Workspace& workspace = files.workspace();
  const std::vector<std::string> texts = opening.options.texts("inventory");
  const std::vector<NamedFile> given = opening.options.files("inventory");
  if (given.empty() && settings.inventory.empty()) reject_lack_of_sources(workspace);
  std::vector<std::string> host_lists(given.empty() ? settings.inventory.size() : given.size());
  for (std::size_t at = 0; at < host_lists.size(); ++at) {
    if (given.empty()) {
      sources.push_back(configured_file(workspace, settings.inventory[at]));
    } else if (texts[at].find(',') != std::string::npos && !workspace.exists(given[at].file)) {
      host_lists[at] = texts[at];
    } else {
      sources.push_back(given_file(opening, given[at], texts[at]));
    }
  }
  const bool is_one_file = host_lists.size() == 1 && sources.size() == 1 &&
                           !omissions.has(sources.front().file.name) &&
                           workspace.files().kind(sources.front().file.path) == FileKind::file;
  if (!is_one_file) return read_groups(host_lists).value;
  std::string purpose =
      format("groups {} {}", settings.corrects_group_names, settings.rejects_duplicate_keys);
  for (const std::string& extension : settings.inventory_extensions) add_listed(purpose, extension);
  return workspace.recall<Groups>(sources.front().file, purpose, [&] { return read_groups(host_lists); });
}

/// `host_lists` has an empty text in the place of each of `sources`.
Made<Groups> Layout::read_groups(const std::vector<std::string>& host_lists) {
  SourceReader reader(files, settings, omissions, files.workspace().warnings());
  auto source = sources.begin();
  for (const std::string& list : host_lists)
    list.empty() ? reader.read(*source++) : reader.read_host_list(list);
  lacks_hosts = reader.has_left_out;
  if (lacks_hosts) {
    hint_for_no_hosts =
        "save what `ansible-inventory --list --yaml --export` prints, and name that file with `-i`";
  } else if (!reader.ignored_file.empty()) {
    hint_for_no_hosts = format("in a folder, Ansible passes over {0}; give `-i {0}`", reader.ignored_file);
  }
  reader.groups.finish();
  const auto read = std::make_shared<const Groups>(std::move(reader.groups));
  if (read->files().size() != 1 || reader.has_warned) return {read};
  const Document& file = *read->files().front();
  if (!file.stands_alone || file.source->is_secret) return {read};
  return {read, file.source->text.size() + file.arena->bytes() + read->hosts().size() * 2 * sizeof(Member)};
}

void Layout::find_bases(const Opening& opening) {
  const Workspace& workspace = files.workspace();
  for (const auto& [file, asked_at] : sources) {
    const bool is_folder = workspace.has_folder(file);
    const Base* base = &base_at(is_folder ? file
                                          : FileName{std::string(folder_of(file.name)),
                                                     std::string(folder_of(file.path)), file.named_by_user});
    // Of two readings of one folder, only the later counts.
    std::erase(inventory_bases, base);
    inventory_bases.push_back(base);
  }
  NamedFile playbooks{{"", workspace.folder()}};
  if (const std::optional<NamedFile> given = opening.options.file("playbook_dir")) {
    playbooks = given_file(opening, *given, opening.options.text("playbook_dir").value_or(""));
  } else if (settings.playbook_dir) {
    playbooks = configured_file(workspace, *settings.playbook_dir);
  }
  if (!workspace.has_folder(playbooks.file)) {
    fail(format("the playbook folder {} does not exist", playbooks.file.name), {playbooks.asked_at},
         suggest_map(workspace, playbooks));
  }
  playbook_bases.push_back(&base_at(playbooks.file));
}

void Layout::refuse_vars_plugins(const NamedFile& folder) const {
  for (const FolderEntry& entry : files.workspace().list(folder.file, folder.asked_at)) {
    const std::string name = join_path(folder.file.name, entry.name);
    if (name.ends_with(".py") && entry.name != "__init__.py" && !omissions.has(name))
      refuse_to_run(name, "a vars plugin", folder.asked_at);
  }
}

const Base& Layout::base_at(const FileName& folder) {
  const Workspace& workspace = files.workspace();
  const FileName group_vars = workspace.locate_in(folder, "group_vars");
  for (const Base& known : bases) {
    if (known.group_vars.folder().path == group_vars.path) return known;
  }
  refuse_vars_plugins({workspace.locate_in(folder, "vars_plugins")});
  Base& base = bases.emplace_back(
      Base{folder,
           {workspace, group_vars, settings.vars_extensions},
           {workspace, workspace.locate_in(folder, "host_vars"), settings.vars_extensions}});
  for (const Group& group : groups.groups())
    base.files_by_group.push_back(base.group_vars.files_for(group.name));
  return base;
}

}  // namespace lamina::ansible
