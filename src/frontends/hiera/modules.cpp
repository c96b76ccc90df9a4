// The part of Environment that finds modules and their configuration.

#include <algorithm>
#include <set>

#include "frontends/hiera/config_schema.hpp"
#include "frontends/hiera/environment.hpp"
#include "frontends/hiera/glob.hpp"
#include "read/paths.hpp"
#include "value/build.hpp"
#include "value/format.hpp"

namespace lamina::hiera {
namespace {

bool is_module_name(std::string_view name) {
  return name[0] >= 'a' && name[0] <= 'z' &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
}

}  // namespace

DocumentPtr Environment::read_text(const std::string& path) const {
  auto document = std::make_shared<Document>();
  document->source = workspace().read(workspace().locate(name_of(path)), {});
  if (!document->source) return nullptr;
  const auto arena = std::make_shared<Arena>();
  arena->keep(document->source);
  document->written = document->root = make_mapping(*arena, {}, {document->source.get()});
  document->arena = arena;
  return document;
}

std::vector<std::string> Environment::module_folders(const Modulepath& modulepath) const {
  const Origin& origin = modulepath.origin;
  std::vector<std::string> folders;
  for (const std::string& written : modulepath.globs) {
    const std::string path = join_path(root_, written);
    const std::size_t own = is_within(path, root_) ? root_.size() : 0;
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
  Modulepath modulepath;
  if (const DocumentPtr settings = read_text(join_path(root_, "environment.conf"))) {
    documents_.push_back(settings);
    modulepath = read_modulepath(*settings->source, workspace().warnings());
  }
  std::set<std::string> seen;
  for (const std::string& parent : module_folders(modulepath)) {
    std::vector<FolderEntry> entries = workspace().list(workspace().locate(parent), modulepath.origin);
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
  const std::string puppetfile = join_path(root_, "Puppetfile");
  if (workspace().files().kind(puppetfile) != FileKind::file) return;
  for (std::string& name : read_puppetfile(*read_text(puppetfile)->source)) {
    if (!seen.contains(name)) absent_modules_.insert(std::move(name));
  }
}

void Environment::read_module(const std::string& name, const std::string& folder,
                              const std::vector<std::string>& skipped_levels) {
  const DataFilePtr file = data(join_path(folder, "hiera.yaml"), Backend::yaml, {}, Arena::Use::shared);
  if (!file) return check_metadata(name, folder);
  documents_.push_back(file->document);
  file->check();
  if (config_version(*file) == 3) {
    try {
      check_version_3(*file);
    } catch (Failure& failure) {
      if (file->root->find("version") == nullptr)
        failure.diagnostics.front().hint = "Puppet takes a file without `version: 5` for version 3";
      throw;
    }
    if (is_strict_) {
      fail(format("Puppet 8 refuses module {}'s hiera.yaml, since it is of version 3", name),
           {Origin{file->document->source.get()}}, "convert it to version 5; `--puppet 7` ignores it");
    }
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
  // Other metadata is not parsed, so that its faults are no concern here.
  if (read_text(path)->source->text.find("\"data_provider\"") == std::string::npos) return;
  const DataFilePtr metadata = data(path, Backend::json, {}, Arena::Use::shared);
  const Node* provider = metadata->root->find("data_provider");
  if (provider == nullptr || provider->kind != Kind::string || provider->text() == "none") return;
  fail(format("module {} gets its data from a `data_provider`, which is not supported", name),
       {provider->origin}, "give it a hiera.yaml of version 5");
}

}  // namespace lamina::hiera
