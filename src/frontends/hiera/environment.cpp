#include "frontends/hiera/environment.hpp"

#include <algorithm>

#include "frontends/hiera/glob.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina::hiera {
namespace {

/// Where a folder of a Puppet server's environment stands in the project.
std::string from_server_path(const std::string& path, const std::string& project) {
  if (is_within(path, project)) return path;
  for (const std::string_view root :
       {"/etc/puppetlabs/code/environments/", "/etc/puppet/code/environments/"}) {
    if (path.starts_with(root))
      return project + path.substr(std::min(path.find('/', root.size()), path.size()));
  }
  return path;
}

}  // namespace

Environment::Environment(const Loader& loader, const FileName& file, const HieraOptions& options)
    : loader_(loader), name_(options.environment.value_or("production")) {
  if (!is_plain_file_name(name_))
    fail("--environment takes the name of an environment, such as `production`");
  DataFilePtr written = read_data_file(loader, file, Backend::yaml, {});
  if (!written) fail(format("there is no file {}", file.name));
  written->check();
  documents_.push_back(written->document);
  config_ = read_config(std::move(written), workspace().folder(), false, options.skipped_levels);
  find_modules(options.skipped_levels);

  std::vector<std::string_view> names(config_.level_names.begin(), config_.level_names.end());
  for (const auto& [name, module] : modules_) {
    names.push_back(name);
    names.insert(names.end(), module.config.level_names.begin(), module.config.level_names.end());
  }
  const bool all_known =
      std::ranges::all_of(modules_, [](const auto& entry) { return entry.second.errors.empty(); });
  for (const std::string& skipped : options.skipped_levels) {
    if (!all_known || options.may_lack_skipped || std::ranges::find(names, skipped) != names.end()) continue;
    fail(format("there is no level `{}` to skip", skipped), {}, did_you_mean(skipped, names));
  }
}

Environment::Folder Environment::folder(const std::string& path) const {
  return folders_.get(path, [&] {
    const FileSystem& files = workspace().files();
    Folder folder{from_server_path(fold_path(workspace().mapped_path(path)), workspace().folder())};
    folder.exists = files.kind(folder.path) == FileKind::folder;
    std::error_code error;
    folder.allowed = workspace().allows(folder.exists ? files.real_path(folder.path, error) : folder.path);
    return folder;
  });
}

void Environment::report_outside(const Folder& folder, std::string_view what, const Origin& origin) const {
  if (folder.exists) {
    fail(format("{} reads {}, which is outside the project", what, folder.path), {origin},
         format("pass --allow {} to read it", folder.path));
  }
  workspace().warnings().add(
      {format("{} is skipped: {} is outside the project and does not exist", what, folder.path), {origin}});
}

DataFilePtr Environment::data(const std::string& path, Backend backend, const Origin& asked_at,
                              Arena::Use use) const {
  Memo<DataFilePtr>& known = backend == Backend::json ? json_files_ : yaml_files_;
  if (auto file = known.find(path)) return *std::move(file);
  DataFilePtr file;
  if (workspace().files().kind(path) != FileKind::missing) {
    file = read_data_file(loader_, workspace().locate(path), backend, asked_at, use);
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
