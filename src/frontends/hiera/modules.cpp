#include "frontends/hiera/modules.hpp"

#include <algorithm>
#include <optional>

#include "frontends/hiera/config_schema.hpp"
#include "frontends/hiera/environment.hpp"
#include "frontends/hiera/glob.hpp"
#include "frontends/hiera/modulepath.hpp"
#include "frontends/hiera/puppetfile.hpp"
#include "read/paths.hpp"
#include "value/build.hpp"
#include "value/format.hpp"

namespace lamina::hiera {
namespace {

bool is_module_name(std::string_view name) {
  return name[0] >= 'a' && name[0] <= 'z' &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
}

/// A file that decides where the data is, but holds none.
DocumentPtr without_data(const std::shared_ptr<const Source>& source) {
  const auto arena = std::make_shared<Arena>();
  arena->keep(source);
  return document_of(source->name, {make_mapping(*arena, {}, {source.get()}), arena});
}

/// The first field that Puppet needs of a module's metadata and does not find. Empty if there is none.
std::string_view missing_field(const Node& metadata) {
  if (metadata.size == 0) return {};
  for (const std::string_view field : {"source", "author", "version", "license", "dependencies"}) {
    const Node* value = metadata.find(field);
    if (value == nullptr || value->is_null() || (field == "dependencies" && !value->is_list())) return field;
  }
  return {};
}

class ModuleFinder {
 public:
  ModuleFinder(const Environment& environment, const std::vector<std::string>& skipped)
      : environment_(environment), workspace_(environment.workspace()), skipped_(skipped) {}

  Modules find() && {
    Modulepath modulepath;
    if (const auto settings = read_text(join_path(environment_.root(), "environment.conf"))) {
      found_.documents.push_back(without_data(settings));
      modulepath = read_modulepath(*settings, workspace_.warnings());
    }
    std::set<std::string> seen;
    for (const std::string& parent : folders_of(modulepath)) {
      const std::vector<FolderEntry> entries = workspace_.list(workspace_.locate(parent), modulepath.origin);
      for (const auto& [name, kind] : entries) {
        if (kind == FileKind::folder && is_module_name(name) && seen.insert(name).second)
          add(name, join_path(parent, name));
      }
    }
    if (const auto puppetfile = read_text(join_path(environment_.root(), "Puppetfile"))) {
      for (std::string& name : read_puppetfile(*puppetfile)) {
        if (!seen.contains(name)) found_.absent.insert(std::move(name));
      }
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] std::shared_ptr<const Source> read_text(const std::string& path) const {
    return workspace_.read(workspace_.locate(environment_.name_of(path)), {});
  }

  [[nodiscard]] bool is_skipped(const std::string& name) const {
    return std::ranges::find(skipped_, name) != skipped_.end();
  }

  [[nodiscard]] std::vector<std::string> folders_of(const Modulepath& modulepath) const {
    const std::string& root = environment_.root();
    std::vector<std::string> folders;
    for (const std::string& written : modulepath.globs) {
      const std::string path = join_path(root, written);
      const std::size_t magic = path.find_first_of("*?[{", is_within(path, root) ? root.size() : 0);
      const std::size_t plain = magic == std::string::npos ? path.size() : path.rfind('/', magic) + 1;
      const Environment::Folder base = environment_.folder(path.substr(0, plain));
      if (!base.allowed) {
        environment_.report_outside(base, "a part of `modulepath`", modulepath.origin);
        continue;
      }
      for (std::string& match :
           ruby_glob(workspace_, base.path, path.substr(plain), FileKind::folder, modulepath.origin))
        folders.push_back(std::move(match));
    }
    return folders;
  }

  void add(const std::string& name, const std::string& folder) {
    try {
      if (std::optional<Config> config = read_module(name, folder)) {
        found_.by_name[name].config = *std::move(config);
      } else if (is_skipped(name)) {
        found_.by_name.try_emplace(name);
      }
    } catch (Failure& failure) {
      Module& module = found_.by_name[name];
      if (is_skipped(name)) return;
      module.errors = std::move(failure.diagnostics);
      module.errors.front().notes.push_back(
          format("--skip-level {0} goes on without module {0}'s data", name));
    }
  }

  /// Nothing if Puppet takes no data from it.
  std::optional<Config> read_module(const std::string& name, const std::string& folder) {
    const std::string path = join_path(folder, "hiera.yaml");
    const bool has_config = workspace_.exists(workspace_.locate(path));
    const DataFilePtr metadata = read_metadata(folder, has_config);
    if (const DataFilePtr file = environment_.data(path, Backend::yaml, {}, Arena::Use::shared)) {
      found_.documents.push_back(file->document);
      file->check();
      if (config_version(*file) != 3) {
        const std::string_view field = metadata ? missing_field(*metadata->root) : std::string_view();
        if (field.empty()) return read_config(file, folder, true, skipped_);
        warn(name, format("Puppet ignores module {}, since its metadata.json lacks `{}`", name, field),
             *metadata);
        return std::nullopt;
      }
      pass_over_version_3(name, *file);
    }
    // Puppet 4's way to give a module data, which still works.
    const Node* provider = metadata ? metadata->root->find("data_provider") : nullptr;
    if (provider != nullptr && provider->kind == Kind::string && provider->text() != "none") {
      fail(format("module {} gets its data from a `data_provider`, which is not supported", name),
           {provider->origin}, "give it a hiera.yaml of version 5");
    }
    return std::nullopt;
  }

  /// Null if there is none, or it cannot bear on data.
  DataFilePtr read_metadata(const std::string& folder, bool has_config) {
    const std::string path = join_path(folder, "metadata.json");
    const auto source = read_text(path);
    if (source == nullptr || source->text.empty() ||
        (!has_config && source->text.find("\"data_provider\"") == std::string::npos))
      return nullptr;
    found_.documents.push_back(without_data(source));
    try {
      DataFilePtr metadata = environment_.data(path, Backend::json, {}, Arena::Use::once);
      if (metadata) metadata->check();
      return metadata;
    } catch (Failure& failure) {
      if (!environment_.is_strict()) return nullptr;
      failure.diagnostics.front().notes.emplace_back("Puppet 8 does not load this module; `--puppet 7` does");
      throw;
    }
  }

  void pass_over_version_3(const std::string& name, const DataFile& file) const {
    try {
      check_version_3(file);
    } catch (Failure& failure) {
      if (file.root->find("version") == nullptr)
        failure.diagnostics.front().hint = "Puppet takes a file without `version: 5` for version 3";
      throw;
    }
    if (environment_.is_strict()) {
      fail(format("Puppet 8 refuses module {}'s hiera.yaml, since it is of version 3", name),
           {Origin{file.document->source.get()}}, "convert it to version 5; `--puppet 7` ignores it");
    }
    warn(name, format("Puppet ignores module {}'s hiera.yaml, since it is of version 3", name), file);
  }

  void warn(const std::string& name, std::string title, const DataFile& file) const {
    if (!is_skipped(name))
      workspace_.warnings().add({std::move(title), {Origin{file.document->source.get()}}});
  }

  const Environment& environment_;
  const Workspace& workspace_;
  const std::vector<std::string>& skipped_;
  Modules found_;
};

}  // namespace

Modules find_modules(const Environment& environment, const std::vector<std::string>& skipped) {
  return ModuleFinder(environment, skipped).find();
}

}  // namespace lamina::hiera
