#include "frontends/ansible/other_uses.hpp"

#include <algorithm>
#include <array>

#include "frontends/ansible/other_vars.hpp"
#include "frontends/ansible/text.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina::ansible {
namespace {

constexpr std::size_t deepest_playbook = 12;

constexpr auto ci_folders = std::to_array<std::string_view>(
    {".buildkite", ".ci", ".circleci", ".forgejo", ".gitea", ".github", ".gitlab", ".woodpecker"});
constexpr auto script_extensions =
    std::to_array<std::string_view>({"", ".bash", ".cfg", ".groovy", ".hcl", ".ini", ".just", ".mk", ".ps1",
                                     ".py", ".rb", ".service", ".sh", ".tf", ".toml", ".zsh"});
constexpr auto prose_extensions = std::to_array<std::string_view>({".adoc", ".md", ".rst", ".txt"});

/// The length of the shell's or Make's variable at the start of a text.
std::size_t variable_length(std::string_view text) {
  const bool is_bracketed = text.starts_with("${") || text.starts_with("$(");
  std::size_t end = is_bracketed ? text.find_first_of("})") : 2;
  while (end < text.size() && (is_bracketed ? text[end] == '}' || text[end] == ')' : is_name_byte(text[end])))
    ++end;
  return std::min(end, text.size());
}

/// The path or name at the start of a text, with a `*` for each part that Jinja or a shell fills in.
std::string glob_at(std::string_view text) {
  std::string glob;
  while (!text.empty() && std::string_view(" \t\"',]});`\\\r").find(text[0]) == std::string_view::npos) {
    if (text[0] == '$') {
      glob += '*';
      text.remove_prefix(variable_length(text));
      continue;
    }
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

/// A glob that fits all the names which a `files_matching` finds, and maybe more.
std::string glob_of_matcher(std::string_view rest_of_line) {
  std::string glob = "*";
  for (const char c : rest_of_line.substr(0, rest_of_line.find_first_of(" \"',}\r"))) {
    if (c == '^' || c == '$') continue;
    if (!is_name_byte(c) && c != '-' && c != '.') return "*";
    glob += c == '.' ? '?' : c;
  }
  return glob + '*';
}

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
  for (const UnseenLayer& layer : find_other_vars(layout))
    borrowed_.insert(real_path(layout.files.workspace().locate(layer.name).path));
  for (const Base& base : layout.bases) {
    note_links(base.group_vars.folder(), 0);
    note_links(base.host_vars.folder(), 0);
  }
}

std::string OtherUses::real_path(const std::string& path) const {
  std::error_code ignored;
  return layout_.files.workspace().files().real_path(path, ignored);
}

void OtherUses::note_links(const FileName& folder, std::size_t depth) {
  const Workspace& workspace = layout_.files.workspace();
  const std::string real_folder = real_path(folder.path);
  try {
    for (const auto& [name, kind] : workspace.list(folder, {})) {
      const FileName file = workspace.locate_in(folder, name);
      if (std::string real = real_path(file.path); real != join_path(real_folder, name)) {
        if (!real.empty()) link_targets_.insert(std::move(real));
      } else if (kind == FileKind::folder && depth < deepest_playbook) {
        note_links(file, depth + 1);
      }
    }
  } catch (const Failure&) {
    return;  // What cannot be read shows no use.
  }
}

bool OtherUses::is_link_target(const std::string& path) const {
  const std::string place = join_path(real_path(std::string(folder_of(path))), base_name(path));
  const auto overlaps = [&](const std::string& target) {
    return is_within(target, place) || is_within(place, target);
  };
  return std::ranges::any_of(link_targets_, overlaps) || std::ranges::any_of(borrowed_, overlaps);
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
      if (name.starts_with('.')) search_hidden(file, kind, 0);
      if (name.starts_with('.') || is_source || name == "group_vars" || name == "host_vars") continue;
      if (kind == FileKind::folder) {
        std::error_code error;
        if (depth == deepest_playbook || workspace.files().real_path(file.path, error) != file.path) continue;
        const bool has_own_vars = workspace.exists(workspace.locate_in(file, "group_vars"));
        search(file, depth + 1, depth == 0 ? is_usual || has_own_vars : holds_inventories || holds_source);
        continue;
      }
      if (!is_yaml) read_commands(file);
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
  const std::vector<std::string_view> lines = split(source.text, '\n');
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::string_view line = lines[index];
    const std::string_view text = strip(line);
    if (text.empty() || text[0] == '#') continue;
    read_included_folder(lines, index);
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

/// The `dir` of an `include_vars`, if it is a whole vars folder, with no path before it.
void OtherUses::read_included_folder(std::span<const std::string_view> lines, std::size_t index) {
  const std::string folder = glob_at(value_in(lines[index], "dir").value_or(""));
  if (folder != "group_vars" && folder != "host_vars") return;
  const auto is_beside = [&](std::size_t other) {
    return other < lines.size() && lines[other].find_first_not_of(' ') == indentation(lines[index]);
  };
  std::optional<std::string_view> matcher = value_in(lines[index], "files_matching");
  if (strip(lines[index]).starts_with("dir:")) {
    std::size_t other = index;
    while (other > 0 && is_beside(other - 1)) --other;
    for (; !matcher && is_beside(other); ++other) matcher = value_in(lines[other], "files_matching");
  }
  const std::string names = glob_of_matcher(matcher.value_or(""));
  paths_.insert({join_path(folder, names), join_path(folder, "*/" + names)});
}

void OtherUses::search_hidden(const FileName& file, FileKind kind, std::size_t depth) {
  if (kind != FileKind::folder) return read_commands(file);
  if (depth == deepest_playbook || (depth == 0 && std::ranges::count(ci_folders, base_name(file.name)) == 0))
    return;
  const Workspace& workspace = layout_.files.workspace();
  for (const FolderEntry& entry : workspace.list(file, {}))
    search_hidden(workspace.locate_in(file, entry.name), entry.kind, depth + 1);
}

/// Anything may show `-e @FILE`. A script may also name one file in some other way, but its globs are for
/// linters and the like.
void OtherUses::read_commands(const FileName& file) {
  const std::string_view name = base_name(file.name);
  const std::string_view extension = extension_of(name);
  const bool is_script = std::ranges::count(script_extensions, extension) > 0 && !name.starts_with('.') &&
                         !name.starts_with("README");
  const bool may_show_command = is_script || extension.empty() || extension == ".yml" ||
                                extension == ".yaml" || std::ranges::count(prose_extensions, extension) > 0;
  const auto source = may_show_command ? layout_.files.workspace().read(file, {}) : nullptr;
  if (source == nullptr || source->text.find("_vars/") == std::string::npos) return;
  for (const std::string_view line : split(source->text, '\n')) {
    for (const std::string_view folder : {"group_vars/", "host_vars/"}) {
      for (std::size_t at = line.find(folder); at != std::string_view::npos; at = line.find(folder, at + 1)) {
        const std::string_view before = line.substr(0, at);
        const bool is_extra =
            before.substr(before.find_last_of(" \t") + 1).find('@') != std::string_view::npos;
        const std::string glob = glob_at(line.substr(at));
        if (glob != folder && (is_extra || (is_script && !is_glob(glob) && !strip(line).starts_with('#'))))
          paths_.insert(glob);
      }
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
  return at && (is_for_sops(path) || (!borrowed_.empty() && borrowed_.contains(real_path(path))) ||
                strangers_.contains(at->owner) || (at->is_shared && owners_.contains(at->owner)) ||
                may_name(path) ||
                std::ranges::any_of(made_owners_, [&](auto& glob) { return matches_text(glob, at->owner); }));
}

}  // namespace lamina::ansible
