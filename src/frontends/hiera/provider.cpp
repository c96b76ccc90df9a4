#include "frontends/hiera/provider.hpp"

#include <array>

#include "frontends/hiera/ruby.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina::hiera {
namespace {

/// The `%{...}`s that a path starts with, up to its first slash.
std::string_view leading_variables(std::string_view text) {
  std::size_t end = 0;
  while (text.substr(end).starts_with("%{") && text.find('}', end) != std::string_view::npos) {
    end = text.find('}', end) + 1;
  }
  return text.substr(0, end);
}

/// Finds the files of one level.
class LevelReader {
 public:
  LevelReader(const HostView& view, Provider& provider, std::size_t index, std::string_view module)
      : view_(view), provider_(provider), index_(index), level_(provider.levels[index]), module_(module) {}

  void read() {
    find_datadir();
    if (level_.form == Level::Form::mapped_paths) return read_mapped();
    for (const Node* written : level_.templates) keeping_errors([&] { read_location(*written); });
  }

  /// The other files are still read, so that their secrets are known.
  template <typename Work>
  void keeping_errors(const Work& work) {
    try {
      work();
    } catch (const Failure& failure) {
      provider_.errors.insert(provider_.errors.end(), failure.diagnostics.begin(), failure.diagnostics.end());
    }
  }

 private:
  void find_datadir() {
    const std::size_t variable = level_.datadir.find("%{");
    if (variable == std::string::npos) {
      datadir_ = view_.environment.folder(level_.datadir);
    } else {
      const std::string path = view_.interpolator.path(level_.datadir, level_.datadir_origin);
      const std::string fixed = fold_path(level_.datadir.substr(0, level_.datadir.rfind('/', variable) + 1));
      if (!stays_within(path, fixed)) fail_leaving(level_.datadir_origin);
      datadir_ = view_.environment.folder(path);
    }
    if (!datadir_.allowed) {
      view_.environment.report_outside(datadir_, format("level `{}`", level_.name->text()),
                                       level_.datadir_origin);
    }
    provider_.has_data_folder |= datadir_.exists;
    if (!datadir_.exists) list_skipped(datadir_.path, "has no such folder");
  }

  void read_mapped() {
    const Node* list = view_.scope.find(level_.mapped_list->text(), level_.mapped_list->origin).value;
    std::vector<const Node*> items;
    if (list != nullptr && list->is_list()) {
      items.assign(list->items().begin(), list->items().end());
    } else if (list != nullptr && list->is_mapping()) {
      for (const auto& [key, value] : list->entries())
        items.push_back(make_list(view_.arena, std::array{key, value}));
    } else if (list != nullptr && list->kind != Kind::string) {
      fail(format("`mapped_paths` needs a list, and `{}` is {}", level_.mapped_list->text(), describe(*list)),
           {level_.mapped_list->origin});
    } else if (list != nullptr && list->size != 0) {
      items.push_back(list);
    }
    if (items.empty()) skip(level_.templates.front()->text(), "has no items to map");
    for (const Node* item : items) {
      view_.scope.set_local(level_.mapped_name->text(), item);
      keeping_errors([&] { read_location(*level_.templates.front()); });
    }
    view_.scope.set_local({}, nullptr);
  }

  void read_location(const Node& written) {
    const bool is_glob = level_.form == Level::Form::globs;
    const std::string name = view_.interpolator.path(written.text(), written.origin);
    const std::string path = join_path(datadir_.path, name);
    if ((name.starts_with('/') || name.find("..") != std::string::npos ||
         name.find('\0') != std::string::npos) &&
        !stays_within(path, datadir_.path)) {
      if (!is_rooted_by_missing_fact(written, path)) fail_leaving(written.origin);
      provider_.locations[index_] += is_glob ? 0 : 1;
      return skip(path, "has no such file");
    }
    if (!is_glob) return read_file(path, name, written.origin);

    std::vector<std::string> found;
    if (datadir_.exists) {
      const std::string pattern =
          name.starts_with('/') ? relative_path(fold_path(name), datadir_.path) : name;
      found = view_.environment.glob(datadir_.path, pattern, written.origin);
    }
    if (found.empty()) skip(path, "matches no file");
    for (const std::string& match : found) {
      if (!stays_within(match, datadir_.path)) fail_leaving(written.origin);
      keeping_errors([&] { read_file(match, name, written.origin); });
    }
  }

  /// Without the fact, `%{site}/common.yaml` is `/common.yaml`, where Puppet finds nothing and goes on.
  [[nodiscard]] bool is_rooted_by_missing_fact(const Node& written, const std::string& path) const {
    const std::string_view variables = leading_variables(written.text());
    return !variables.empty() && written.text().substr(variables.size()).starts_with('/') &&
           view_.interpolator.path(variables, written.origin).empty() &&
           path.find("/../") == std::string::npos &&
           view_.environment.workspace().files().kind(path) == FileKind::missing;
  }

  void read_file(const std::string& path, std::string_view name, const Origin& asked_at) {
    ++provider_.locations[index_];
    const std::string_view short_host = view_.host.substr(0, view_.host.find('.'));
    const std::string_view stem = base_name(name).substr(0, base_name(name).find('.'));
    const Arena::Use use = stem == short_host ? Arena::Use::once : Arena::Use::shared;
    DataFilePtr data =
        datadir_.exists ? view_.environment.data(path, level_.backend, asked_at, use) : nullptr;
    if (!data) return skip(path, "has no such file");
    view_.arena.keep(data);
    provider_.files.push_back({data, index_});
    data->check();

    if (level_.stray_options != nullptr) {
      fail(format("level `{}` has `options`, which Puppet refuses for yaml_data and json_data",
                  level_.name->text()),
           {level_.stray_options->origin}, "give the level `options: {}`, or move them out of `defaults`");
    }
    if (module_.empty() || level_.backend == Backend::eyaml) return;
    for (const auto& [key, value] : data->root->entries()) {
      if (key->kind == Kind::string) continue;
      fail(format("a key in a module's data must be a string, not {}", describe(*key)), {key->origin});
    }
  }

  static bool stays_within(const std::string& path, const std::string& folder) {
    return path.find('\0') == std::string::npos && is_within(fold_path(path), folder);
  }

  [[noreturn]] void fail_leaving(const Origin& origin) const {
    fail(format("a path of level `{}` leads outside its datadir", level_.name->text()), {origin},
         "look for `..` or a leading `/` in the path, and in the facts that it uses");
  }

  void skip(std::string_view path, std::string_view why) {
    if (datadir_.exists) list_skipped(path, why);
  }

  void list_skipped(std::string_view path, std::string_view why) {
    if (!view_.lists_skipped) return;
    const std::string& project = view_.environment.workspace().folder();
    provider_.skipped.push_back(
        {is_within(path, project) ? relative_path(fold_path(path), project) : std::string(path),
         format("{} {}", describe_level(level_, module_), why)});
  }

  const HostView& view_;
  Provider& provider_;
  std::size_t index_;
  const Level& level_;
  std::string_view module_;
  Environment::Folder datadir_;
};

}  // namespace

const Provider::Hit* Provider::find(const Node& key) const {
  const Hit* const* highest = keys.find(key);
  return highest != nullptr ? *highest : nullptr;
}

void Provider::index(Arena& arena) {
  std::size_t most = 0;
  for (const File& file : files) most += file.data->root->size;
  keys.reserve(most);

  for (auto file = static_cast<std::uint32_t>(files.size()); file-- > 0;) {
    const DataFile& data = *files[file].data;
    for (std::size_t i = 0; i < data.root->size; ++i) {
      const Entry& entry = data.root->entries()[i];
      if (entry.key->kind != Kind::string) continue;
      const Hit*& highest = keys[*entry.key];
      highest = arena.make(Hit{&entry, data.traits[i], file, highest});
    }
  }
}

Provider open_provider(const HostView& view, std::span<const Level> levels, std::string_view module) {
  Provider provider{.levels = levels,
                    .locations = std::vector<std::size_t>(levels.size()),
                    .keys = KeyTable<const Provider::Hit*>(view.arena)};
  for (std::size_t index = 0; index < levels.size(); ++index) {
    LevelReader reader(view, provider, index, module);
    reader.keeping_errors([&] { reader.read(); });
  }
  provider.index(view.arena);
  return provider;
}

std::string describe_level(const Level& level, std::string_view module) {
  return module.empty() ? format("level \"{}\"", level.name->text())
                        : format("level \"{}\" of module {}", level.name->text(), module);
}

}  // namespace lamina::hiera
