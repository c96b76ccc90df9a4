// The part of Environment that finds modules and their configuration.

#include <algorithm>
#include <set>

#include "hiera/environment.hpp"
#include "hiera/glob.hpp"
#include "hiera/syntax.hpp"
#include "read/paths.hpp"
#include "value/build.hpp"
#include "value/format.hpp"

namespace lamina::hiera {
namespace {

/// The part of `text` before `separator`, which is then taken from `text` with it.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

/// The first `modulepath = VALUE` of an `environment.conf`, and its place. Only the main section counts.
std::optional<std::string_view> find_modulepath(const Source& source, Origin& origin) {
  bool in_main = true;
  std::string_view rest = source.text;
  for (std::uint32_t number = 1; !rest.empty(); ++number) {
    std::string_view line = strip(take_until(rest, '\n'));
    if (line.starts_with('[')) in_main = line == "[main]";
    if (!in_main || strip(take_until(line, '=')) != "modulepath") continue;
    line = strip(line);
    if (line.starts_with('"') || line.starts_with('\'')) line.remove_prefix(1);
    if (line.ends_with('"') || line.ends_with('\'')) line.remove_suffix(1);
    origin = {&source, number, 1};
    return line;
  }
  return std::nullopt;
}

std::string with_setting(std::string path, std::string_view setting, std::string_view value) {
  for (const std::string& spelling : {format("${}", setting), format("${{{}}}", setting)}) {
    for (auto at = path.find(spelling); at != std::string::npos;
         at = path.find(spelling, at + value.size())) {
      path.replace(at, spelling.size(), value);
    }
  }
  return path;
}

bool is_module_name(std::string_view name) {
  return name[0] >= 'a' && name[0] <= 'z' &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
}

}  // namespace

DocumentPtr Environment::read_text(const std::string& path) const {
  auto document = std::make_shared<Document>();
  document->source = workspace().read(workspace().locate(path), {});
  if (!document->source) return nullptr;
  const auto arena = std::make_shared<Arena>();
  arena->keep(document->source);
  document->written = document->root = make_mapping(*arena, {}, {document->source.get()});
  document->arena = arena;
  return document;
}

std::vector<std::string> Environment::module_folders(Origin& origin) {
  std::string_view modulepath = "modules";
  if (const DocumentPtr settings = read_text("environment.conf")) {
    documents_.push_back(settings);
    modulepath = find_modulepath(*settings->source, origin).value_or(modulepath);
  }
  std::vector<std::string> folders;
  while (!modulepath.empty()) {
    std::string path(take_until(modulepath, ':'));
    // The server's own modules are no part of a repository.
    if (path.empty() || with_setting(path, "basemodulepath", "").empty()) continue;
    // Puppet leaves `$environment` as it is here.
    path = with_setting(path, "environmentpath", "$codedir/environments");
    path = with_setting(path, "codedir", "/etc/puppetlabs/code");
    if (path.find('$') != std::string::npos) {
      workspace().warnings().add(
          {format("{} in `modulepath` is skipped: it has a setting that cannot be filled in", path),
           {origin}});
      continue;
    }
    path = join_path(workspace().folder(), path);
    const std::size_t own = is_within(path, workspace().folder()) ? workspace().folder().size() : 0;
    const std::size_t magic = path.find_first_of("*?[{", own);
    const std::size_t plain = magic == std::string::npos ? path.size() : path.rfind('/', magic) + 1;
    const Folder base = folder(path.substr(0, plain));
    if (!base.allowed) {
      report_outside(base, "a part of `modulepath`", origin);
      continue;
    }
    for (std::string& found :
         ruby_glob(workspace(), base.path, path.substr(plain), FileKind::folder, origin)) {
      folders.push_back(std::move(found));
    }
  }
  return folders;
}

void Environment::find_modules(const std::vector<std::string>& skipped_levels) {
  Origin origin;
  std::set<std::string> seen;
  for (const std::string& parent : module_folders(origin)) {
    std::vector<FolderEntry> entries = workspace().list(workspace().locate(parent), origin);
    std::ranges::sort(entries, {}, &FolderEntry::name);
    for (const auto& [name, kind] : entries) {
      if (kind != FileKind::folder || !is_module_name(name) || !seen.insert(name).second) continue;
      try {
        read_module(name, join_path(parent, name), skipped_levels);
      } catch (Failure& failure) {
        Module& module = modules_[name];
        if (std::ranges::find(skipped_levels, name) != skipped_levels.end()) continue;
        module.errors = std::move(failure.diagnostics);
        module.errors.front().notes.push_back(
            format("--skip-level {0} goes on without module {0}'s data", name));
      }
    }
  }
}

void Environment::read_module(const std::string& name, const std::string& folder,
                              const std::vector<std::string>& skipped_levels) {
  const DataFilePtr file = data(join_path(folder, "hiera.yaml"), Backend::yaml, {}, Arena::Use::shared);
  if (!file) return check_metadata(name, folder);
  documents_.push_back(file->document);
  file->check();
  if (config_version(*file) == 3) {
    check_metadata(name, folder);
    if (std::ranges::find(skipped_levels, name) != skipped_levels.end()) {
      modules_.try_emplace(name);
      return;
    }
    workspace().warnings().add(
        {format("Puppet ignores module {}'s hiera.yaml, since it is of version 3", name),
         {Origin{file->document->source.get()}}});
    return;
  }
  Config config = read_config(file, folder, true, skipped_levels);
  modules_[name].config = std::move(config);
}

/// Puppet 4's way to give a module data, which still works.
void Environment::check_metadata(const std::string& name, const std::string& folder) {
  const std::string path = join_path(folder, "metadata.json");
  if (workspace().files().kind(path) != FileKind::file) return;
  if (read_text(path)->source->text.find("\"data_provider\"") == std::string::npos) return;
  const DataFilePtr metadata = data(path, Backend::json, {}, Arena::Use::shared);
  const Node* provider = metadata->root->find("data_provider");
  if (provider == nullptr || provider->kind != Kind::string || provider->text() == "none") return;
  fail(format("module {} gets its data from a `data_provider`, which is not supported", name),
       {provider->origin}, "give it a hiera.yaml of version 5");
}

}  // namespace lamina::hiera
