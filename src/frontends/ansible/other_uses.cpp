#include "frontends/ansible/other_uses.hpp"

#include <algorithm>

#include "frontends/ansible/text.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina::ansible {
namespace {

constexpr std::size_t deepest_playbook = 12;

/// The path or name at the start of a text, with a `*` for each part that Jinja fills in.
std::string glob_at(std::string_view text) {
  std::string glob;
  while (!text.empty() && std::string_view(" \t\"',]})").find(text[0]) == std::string_view::npos) {
    const bool is_jinja = text.starts_with("{{") || text.starts_with("{%");
    glob += is_jinja || text[0] == '[' ? '*' : text[0];
    const std::size_t end = is_jinja ? std::min(text.find("}}"), text.size() - 2) + 2 : 1;
    text.remove_prefix(end);
  }
  return glob;
}

/// The value of `key: value` or `key=value` in a line, if it has one.
std::optional<std::string_view> value_in(std::string_view line, std::string_view key) {
  for (std::size_t at = line.find(key); at != std::string_view::npos; at = line.find(key, at + 1)) {
    const std::string_view rest = line.substr(at + key.size());
    if ((at > 0 && is_name_byte(line[at - 1])) || !(rest.starts_with(':') || rest.starts_with('='))) continue;
    return rest.substr(std::min(rest.find_first_not_of(" \"'[", 1), rest.size()));
  }
  return std::nullopt;
}

std::size_t indentation(std::string_view line) { return line.find_first_not_of(" -"); }

/// A playbook is a list, and an inventory is not.
bool may_be_playbook(std::string_view text) {
  const std::vector<std::string_view> lines = split(text, '\n');
  return std::ranges::any_of(lines, [](std::string_view line) {
    return strip(line).starts_with("- hosts:") || line.starts_with("- ");
  });
}

/// The vars plugin of `community.sops` reads these.
bool is_for_sops(std::string_view path) {
  return path.ends_with(".sops.yml") || path.ends_with(".sops.yaml") || path.ends_with(".sops.json");
}

}  // namespace

OtherUses::OtherUses(const Layout& layout) : layout_(layout) {
  for (const std::string_view name : {"localhost", "127.0.0.1", "::1"}) {
    if (layout.groups.find_host(name) == nullptr) add_owner("host_vars", name);
  }
  search({"", layout.files.workspace().folder()}, 0, true);
}

void OtherUses::add_owner(std::string_view folder, std::string_view glob) {
  made_owners_.insert(format("{}/{}", folder, glob));
}

void OtherUses::search(const FileName& folder, std::size_t depth, bool holds_inventories) {
  const Workspace& workspace = layout_.files.workspace();
  const auto& sources = layout_.sources;
  const bool holds_source =
      std::ranges::any_of(sources, [&](auto& one) { return folder_of(one.file.path) == folder.path; });
  bool has_inventory = false;
  bool has_playbook = false;
  for (const auto& [name, kind] : workspace.list(folder, {})) {
    const FileName file = workspace.locate_in(folder, name);
    const std::string_view extension = extension_of(name);
    const bool is_source =
        std::ranges::any_of(sources, [&](auto& one) { return is_within(file.path, one.file.path); });
    const bool is_yaml = extension == ".yml" || extension == ".yaml";
    const bool is_usual =
        name.starts_with("inventor") || name.starts_with("env") || name.starts_with("hosts");
    try {
      if (name.starts_with('.') || is_source || name == "group_vars" || name == "host_vars") continue;
      if (kind == FileKind::folder) {
        std::error_code error;
        if (depth == deepest_playbook || workspace.files().real_path(file.path, error) != file.path) continue;
        const bool has_own_vars = workspace.exists(workspace.locate_in(file, "group_vars"));
        search(file, depth + 1, depth == 0 ? is_usual || has_own_vars : holds_inventories || holds_source);
        continue;
      }
      if ((holds_inventories || holds_source) && (is_yaml || extension.empty() || extension == ".ini"))
        has_inventory = read_inventory(file) || has_inventory;
      if (const auto source = is_yaml ? workspace.read(file, {}) : nullptr) {
        read_playbook(*source);
        has_playbook = has_playbook || may_be_playbook(source->text);
      }
      const bool may_provision = extension == ".hcl" || extension == ".tf" || name == "Vagrantfile" ||
                                 (extension == ".json" && file.name.find("packer") != std::string::npos);
      if (const auto source = may_provision ? workspace.read(file, {}) : nullptr) read_provisioner(*source);
    } catch (const Failure&) {
      continue;  // What cannot be read shows no use.
    }
  }
  // Vars folders beside nothing but another inventory are for that one's hosts.
  if (has_playbook || !has_inventory) read_unloaded_vars(folder);
}

void OtherUses::read_unloaded_vars(const FileName& folder) {
  const Workspace& workspace = layout_.files.workspace();
  if (std::ranges::any_of(layout_.bases, [&](const Base& base) { return base.folder.path == folder.path; }))
    return;
  for (const std::string_view name : {"group_vars", "host_vars"}) {
    const FileName vars = workspace.locate_in(folder, name);
    if (!workspace.exists(vars)) continue;
    add_contested(vars, 0);
    // It would take the place of the playbook folder of this run.
    for (const Base* base : layout_.playbook_bases) {
      if (std::ranges::count(layout_.inventory_bases, base) > 0) continue;
      add_contested(base->group_vars.folder(), 0);
      add_contested(base->host_vars.folder(), 0);
    }
  }
}

void OtherUses::add_contested(const FileName& folder, std::size_t depth) {
  const Workspace& workspace = layout_.files.workspace();
  for (const auto& [name, kind] : workspace.list(folder, {})) {
    if (name.starts_with('.') || name.ends_with('~') || contests_all_) continue;
    const FileName file = workspace.locate_in(folder, name);
    const std::string_view extension = extension_of(name);
    if (kind == FileKind::folder) {
      if (depth < deepest_playbook) add_contested(file, depth + 1);
    } else if (extension.empty() || std::ranges::count(layout_.settings.vars_extensions, extension) > 0 ||
               layout_.groups.find_host(name) != nullptr) {
      const auto variables = variables_in(file);
      if (variables) contested_.insert(variables->begin(), variables->end());
      contests_all_ = !variables;
    }
  }
}

std::optional<std::vector<std::string>> OtherUses::variables_in(const FileName& file) const {
  try {
    const DocumentPtr document = layout_.files.without_password().load(file, Arena::Use::once);
    if (is_vault(*document->source)) return std::nullopt;
    std::vector<std::string> names;
    if (!document->root->is_mapping()) return names;
    for (const Entry& entry : document->root->entries()) names.emplace_back(entry.key->text());
    return names;
  } catch (const Failure&) {
    return std::nullopt;
  }
}

bool OtherUses::is_contested(const std::string& path) const {
  if ((contested_.empty() && !contests_all_) || !position_of(path)) return false;
  const auto variables = contests_all_ ? std::nullopt : variables_in(layout_.files.workspace().locate(path));
  return !variables || std::ranges::any_of(*variables, [&](auto& name) { return contested_.contains(name); });
}

void OtherUses::read_playbook(const Source& source) {
  // Of a `group_by` or an `add_host` that is still open.
  std::size_t task_indentation = std::string_view::npos;
  bool adds_host = false;
  for (const std::string_view line : split(source.text, '\n')) {
    const std::string_view text = strip(line);
    if (text.empty() || text[0] == '#') continue;
    for (const std::string_view folder : {"group_vars", "host_vars"}) {
      for (std::size_t at = text.find(folder); at != std::string_view::npos; at = text.find(folder, at + 1)) {
        const std::string glob = glob_at(text.substr(at));
        const bool is_path = glob == folder ? at > 0 && text[at - 1] == '/' : glob[folder.size()] == '/';
        if (is_path) paths_.insert(glob.ends_with('/') ? glob + '*' : glob);
      }
    }
    if (text.starts_with("hosts:") || text.starts_with("- hosts:"))
      read_play_hosts(value_in(text, "hosts").value_or(""));

    if (indentation(line) <= task_indentation) task_indentation = std::string_view::npos;
    if (value_in(text, "group_by") || value_in(text, "add_host")) {
      task_indentation = indentation(line);
      adds_host = value_in(text, "add_host").has_value();
      if (adds_host) add_owner("group_vars", "all");
    }
    if (task_indentation == std::string_view::npos) continue;
    for (const std::string_view key :
         {"key", "parents", "group", "groups", "groupname", "name", "host", "hostname"}) {
      const std::optional<std::string_view> value = value_in(text, key);
      const bool names_host = key == "name" || key.starts_with("host");
      if (!value || (names_host && !adds_host)) continue;
      // A list of names may go on, here or below.
      const bool is_one = !value->empty() && value->find(',') == std::string_view::npos &&
                          value->front() != '>' && value->front() != '|';
      add_owner(names_host ? "host_vars" : "group_vars", is_one ? glob_at(*value) : "*");
    }
  }
}

/// What a play is for, and the inventory lacks, comes from elsewhere: the implicit localhost, for one.
void OtherUses::read_play_hosts(std::string_view pattern) {
  std::string names(pattern.substr(0, std::min(pattern.find('#'), pattern.find('{'))));
  std::replace_if(
      names.begin(), names.end(), [](char c) { return !is_name_byte(c) && c != '.' && c != '-'; }, ' ');
  for (const std::string_view name : split(names, ' ')) {
    if (!name.empty() && !layout_.groups.find_group(name) && layout_.groups.find_host(name) == nullptr)
      add_stranger(name);
  }
}

void OtherUses::read_provisioner(const Source& source) {
  if (source.text.find("playbook") == std::string::npos) return;
  for (const char quote : {'"', '\''}) {
    for (const std::string_view name : split(source.text, quote)) add_stranger(name);
  }
}

void OtherUses::add_stranger(std::string_view name) {
  strangers_.insert({"group_vars/all", format("group_vars/{}", name), format("host_vars/{}", name)});
}

bool OtherUses::read_inventory(const FileName& file) {
  const Omissions none;
  Warnings unheard;
  const DataFiles files = layout_.files.without_password();
  SourceReader reader(files, layout_.settings, none, unheard);
  try {
    reader.read({file});
  } catch (const Failure&) {
    // A plugin may give any host. A script cannot be told from the repository's other ones.
    const auto source = layout_.files.workspace().read(file, {});
    if (source != nullptr && configures_plugin(*source)) made_owners_.insert("*");
    return false;
  }
  if (reader.groups.hosts().empty()) return false;
  for (const Group& group : reader.groups.groups()) owners_.insert("group_vars/" + group.name);
  for (const Member& host : reader.groups.hosts()) owners_.insert("host_vars/" + host.name);
  return true;
}

std::optional<OtherUses::Position> OtherUses::position_of(const std::string& path) const {
  for (const Base& base : layout_.bases) {
    for (const VarsFolder* vars : {&base.group_vars, &base.host_vars}) {
      const std::string real_folder(folder_of(layout_.files.workspace().locate_in(vars->folder(), "*").path));
      if (!is_within(path, real_folder)) continue;
      const std::string_view kind = base_name(vars->folder().path);
      const std::string inside = relative_path(path, real_folder);
      const bool is_a_source = std::ranges::any_of(
          layout_.sources, [&](auto& source) { return source.file.path == base.folder.path; });
      return Position{join_path(kind, inside), join_path(kind, vars->owner_of(split(inside, '/').front())),
                      !is_a_source || &base == layout_.playbook_bases.front()};
    }
  }
  return std::nullopt;
}

bool OtherUses::may_name(const std::string& path) const {
  const std::optional<Position> at = position_of(path);
  const bool is_folder = layout_.files.workspace().files().kind(path) == FileKind::folder;
  return at && std::ranges::any_of(paths_, [&](const std::string& glob) {
           // A folder counts if a file in it may be named.
           const std::string folder = glob.substr(0, glob.find('/', glob.find('/') + 1));
           return matches_text(glob, at->name) || matches_text(glob + "/*", at->name) ||
                  is_within(glob, at->name) ||
                  (is_folder && at->name == at->owner && matches_text(folder, at->name));
         });
}

bool OtherUses::may_use(const std::string& path) const {
  const std::optional<Position> at = position_of(path);
  return at && (is_for_sops(path) || strangers_.contains(at->owner) ||
                (at->is_shared && owners_.contains(at->owner)) || may_name(path) ||
                std::ranges::any_of(made_owners_, [&](auto& glob) { return matches_text(glob, at->owner); }));
}

}  // namespace lamina::ansible
