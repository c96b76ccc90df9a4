#include "frontends/hiera/environment.hpp"

#include <algorithm>

#include "frontends/hiera/glob.hpp"
#include "frontends/hiera/variables.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina::hiera {
namespace {

/// The control repository's own folder, which may lie above a copy of the server's global hiera.yaml.
std::string find_environment_folder(const Workspace& workspace) {
  for (std::string_view folder = workspace.folder(); folder.size() > 1 && workspace.allows(folder);
       folder = folder_of(folder)) {
    if (workspace.files().kind(join_path(folder, "environment.conf")) == FileKind::file)
      return std::string(folder);
  }
  return workspace.folder();
}

/// Where a folder of a Puppet server's environment stands in the repository.
std::string from_server_path(const std::string& path, const Workspace& workspace) {
  const std::string beside = join_path(workspace.folder(), "environments/");
  const bool is_global = path.starts_with(beside) && workspace.files().kind(beside) == FileKind::missing;
  if (is_within(path, workspace.folder()) && !is_global) return path;
  for (const std::string_view root : {std::string_view(beside),
                                      {"/etc/puppetlabs/code/environments/"},
                                      {"/etc/puppet/code/environments/"}}) {
    if (path.starts_with(root))
      return find_environment_folder(workspace) +
             path.substr(std::min(path.find('/', root.size()), path.size()));
  }
  return path;
}

}  // namespace

Environment::Environment(const Loader& loader, const FileName& file, const HieraOptions& options)
    : loader_(loader),
      name_(options.environment.value_or("production")),
      is_named_(options.environment),
      is_strict_(options.is_strict),
      repository_(find_work_tree(workspace().files(), workspace().folder()).value_or(workspace().folder())) {
  if (!is_plain_file_name(name_))
    fail("--environment takes the name of an environment, such as `production`");
  DataFilePtr written = read_data_file(loader, file, Backend::yaml, false, {});
  if (!written) fail(format("there is no file {}", file.name));
  written->check();
  config_ = read_config(std::move(written), workspace().folder(), false, options.skipped_levels);
  const auto is_on_server = [&](const Level& level) {
    return from_server_path(fold_path(level.datadir), workspace()) != fold_path(level.datadir);
  };
  root_ = std::ranges::any_of(config_.hierarchy, is_on_server) ? find_environment_folder(workspace())
                                                               : workspace().folder();
  modules_ = find_modules(*this, options.skipped_levels);

  std::vector<std::string_view> names(config_.level_names.begin(), config_.level_names.end());
  for (const auto& [name, module] : modules()) {
    names.push_back(name);
    names.insert(names.end(), module.config.level_names.begin(), module.config.level_names.end());
  }
  const bool all_known =
      std::ranges::all_of(modules(), [](const auto& entry) { return entry.second.errors.empty(); });
  for (const std::string& skipped : options.skipped_levels) {
    if (!all_known || options.may_lack_skipped || std::ranges::find(names, skipped) != names.end()) continue;
    fail(format("there is no level `{}` to skip", skipped), {}, did_you_mean(skipped, names));
  }
}

std::vector<DocumentPtr> Environment::documents() const {
  std::vector<DocumentPtr> all{config_.file->document};
  all.insert(all.end(), modules_.documents.begin(), modules_.documents.end());
  return all;
}

Environment::Folder Environment::folder(const std::string& path) const {
  return folders_.get(path, [&] {
    const FileSystem& files = workspace().files();
    Folder folder{from_server_path(fold_path(workspace().mapped_path(path)), workspace())};
    const FileKind kind = files.kind(folder.path);
    folder.exists =
        kind == FileKind::folder || (kind == FileKind::missing && is_out_of_reach(files, folder.path));
    std::error_code error;
    folder.allowed =
        workspace().allows(kind == FileKind::folder ? files.real_path(folder.path, error) : folder.path);
    return folder;
  });
}

Environment::Folder Environment::datadir_of(const Level& level) const {
  if (Folder as_written = folder(level.datadir); as_written.allowed) return as_written;
  std::string path;
  for (std::string_view rest = level.datadir; !rest.empty();) {
    const auto [literal, variable] = take_piece(rest);
    path += literal;
    if (variable) path += is_environment(fact_of_variable(*variable)) ? name_ : format("%{{{}}}", *variable);
  }
  return folder(path);
}

std::string Environment::name_of(std::string_view path) const {
  const std::string& project = workspace().folder();
  if (is_within(path, project) && path.size() > project.size() + 1 && path[project.size()] == '/' &&
      path[project.size() + 1] != '/')
    return std::string(path.substr(project.size() + 1));
  return is_within(path, repository_) ? relative_path(path, project) : std::string(path);
}

void Environment::report_outside(const Folder& folder, std::string_view what, const Origin& origin) const {
  if (folder.exists) {
    fail(format("{} reads {}, which is outside the project", what, folder.path), {origin},
         format("pass --allow {} to read it", folder.path));
  }
  workspace().warnings().add(
      {format("{} is skipped: {} is outside the project and does not exist", what, folder.path),
       {origin},
       "`--map PATH=DIR` names a checkout of it"});
}

DataFilePtr Environment::data(const std::string& path, Backend backend, const Origin& asked_at,
                              Arena::Use use) const {
  Memo<DataFilePtr>& known = backend == Backend::json ? json_files_ : yaml_files_;
  if (auto file = known.find(path)) return *std::move(file);
  DataFilePtr file;
  if (workspace().files().kind(path) != FileKind::missing || is_out_of_reach(workspace().files(), path)) {
    file = read_data_file(loader_, workspace().locate(name_of(path)), backend, is_strict_, asked_at, use);
  }
  if (use == Arena::Use::once) return file;
  return known.keep(path, file,
                    file ? file->document->arena->bytes() + file->document->source->text.size() : 0);
}

std::vector<std::string> Environment::glob(const std::string& folder, const std::string& pattern,
                                           const Origin& asked_at) const {
  return globs_.get(join_path(folder, pattern),
                    [&] { return ruby_glob(workspace(), folder, pattern, FileKind::file, asked_at); });
}

Environment::NearFile Environment::near_file(const std::string& name, std::span<const std::string_view> facts,
                                             const Origin& asked_at) const {
  if (!loader_.guards_layers()) return {};
  return near_files_.get(name, [&]() -> NearFile {
    try {
      if (auto near = near_misses_.respelled(name, false, asked_at)) {
        const auto missing = std::ranges::find_if(
            facts, [&](auto fact) { return near->name.find(fact) == std::string::npos; });
        return {std::move(near), static_cast<std::size_t>(missing - facts.begin())};
      }
      for (std::size_t at = 0; at < facts.size(); ++at) {
        if (facts[at].empty()) continue;
        if (auto near = near_misses_.misspelled(name, facts[at], asked_at)) return {std::move(near), at};
      }
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): Puppet needs no listing of the folder
    }
    return {};
  });
}

std::shared_ptr<const PatternList> Environment::pattern_list(std::span<const Node* const> sources) const {
  std::string name;
  for (const Node* source : sources) name += format("{}:{}", source->size, source->text());
  return pattern_lists_.get(name, [&] {
    std::vector<Pattern> patterns;
    for (const Node* source : sources)
      patterns.push_back(pattern(std::string(source->text()), source->origin));
    return std::make_shared<const PatternList>(std::move(patterns));
  });
}

Pattern Environment::pattern(const std::string& source, const Origin& origin) const {
  return patterns_.get(source, [&] { return Pattern(source, origin); });
}

}  // namespace lamina::hiera
