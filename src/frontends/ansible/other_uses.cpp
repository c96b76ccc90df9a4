#include "frontends/ansible/other_uses.hpp"

#include <algorithm>

#include "frontends/ansible/text.hpp"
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
  const bool holds_source = std::any_of(sources.begin(), sources.end(),
                                        [&](auto& one) { return folder_of(one.file.path) == folder.path; });
  for (const auto& [name, kind] : sorted_entries(workspace, folder)) {
    const FileName file = file_in(workspace, folder, name);
    const std::string_view extension = extension_of(name);
    const bool is_source = std::any_of(sources.begin(), sources.end(),
                                       [&](auto& one) { return is_within(file.path, one.file.path); });
    const bool is_yaml = extension == ".yml" || extension == ".yaml";
    const bool is_usual =
        name.starts_with("inventor") || name.starts_with("env") || name.starts_with("hosts");
    try {
      if (name.starts_with('.') || is_source || name == "group_vars" || name == "host_vars") continue;
      if (kind == FileKind::folder) {
        std::error_code error;
        if (depth == deepest_playbook || workspace.files().real_path(file.path, error) != file.path) continue;
        const bool has_own_vars = workspace.exists(file_in(workspace, file, "group_vars"));
        search(file, depth + 1, depth == 0 ? is_usual || has_own_vars : holds_inventories || holds_source);
        continue;
      }
      if ((holds_inventories || holds_source) && (is_yaml || extension.empty() || extension == ".ini"))
        read_inventory(file);
      if (const auto source = is_yaml ? workspace.read(file, {}) : nullptr) read_playbook(*source);
      const bool may_provision = extension == ".hcl" || extension == ".tf" || name == "Vagrantfile" ||
                                 (extension == ".json" && file.name.find("packer") != std::string::npos);
      if (const auto source = may_provision ? workspace.read(file, {}) : nullptr) read_provisioner(*source);
    } catch (const Failure&) {
      continue;  // What cannot be read shows no use.
    }
  }
}

void OtherUses::read_playbook(const Source& source) {
  std::size_t task_indentation =
      std::string_view::npos;  // of a `group_by` or an `add_host` that is still open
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

void OtherUses::read_inventory(const FileName& file) {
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
    return;
  }
  if (reader.groups.hosts().empty()) return;
  for (const Group& group : reader.groups.groups()) owners_.insert("group_vars/" + group.name);
  for (const Member& host : reader.groups.hosts()) owners_.insert("host_vars/" + host.name);
}

std::optional<OtherUses::Position> OtherUses::position_of(const std::string& path) const {
  for (const Base& base : layout_.bases) {
    for (const VarsFolder* vars : {&base.group_vars, &base.host_vars}) {
      const std::string real_folder(folder_of(file_in(layout_.files.workspace(), vars->folder(), "*").path));
      if (!is_within(path, real_folder)) continue;
      const std::string_view kind = base_name(vars->folder().path);
      const std::string inside = relative_path(path, real_folder);
      const bool is_a_source = std::any_of(layout_.sources.begin(), layout_.sources.end(), [&](auto& source) {
        return source.file.path == base.folder.path;
      });
      return Position{join_path(kind, inside), join_path(kind, vars->owner_of(split(inside, '/').front())),
                      !is_a_source || &base == layout_.playbook_bases.front()};
    }
  }
  return std::nullopt;
}

bool OtherUses::may_name(const std::string& path) const {
  const std::optional<Position> at = position_of(path);
  const bool is_folder = layout_.files.workspace().files().kind(path) == FileKind::folder;
  return at && std::any_of(paths_.begin(), paths_.end(), [&](const std::string& glob) {
           // A folder counts if a file in it may be named.
           const std::string folder = glob.substr(0, glob.find('/', glob.find('/') + 1));
           return matches_text(glob, at->name) || matches_text(glob + "/*", at->name) ||
                  is_within(glob, at->name) ||
                  (is_folder && at->name == at->owner && matches_text(folder, at->name));
         });
}

bool OtherUses::may_use(const std::string& path) const {
  const std::optional<Position> at = position_of(path);
  return at && (strangers_.contains(at->owner) || (at->is_shared && owners_.contains(at->owner)) ||
                may_name(path) || std::any_of(made_owners_.begin(), made_owners_.end(), [&](auto& glob) {
                  return matches_text(glob, at->owner);
                }));
}

}  // namespace lamina::ansible
