#include "frontends/hiera/provider.hpp"

#include <algorithm>
#include <array>

#include "frontends/hiera/level_paths.hpp"
#include "frontends/hiera/ruby.hpp"
#include "frontends/hiera/variables.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina::hiera {
namespace {

constexpr std::string_view needs_unknown = "needs a fact that is not known";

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
    for (const Node* option : level_.option_templates)
      keeping_errors([&] { view_.interpolator.setting(option->text(), option->origin); });
    if (!find_datadir()) return;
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
  /// False if that takes a fact which is not known.
  bool find_datadir() {
    const std::size_t variable = level_.datadir.find("%{");
    if (variable == std::string::npos) {
      datadir_ = view_.environment.folder(level_.datadir);
    } else {
      const auto [path, variables, is_complete] =
          view_.interpolator.setting(level_.datadir, level_.datadir_origin);
      if (!is_complete) {
        for (const Node* written : level_.templates) add_gap(*written, false);
        if (view_.scope.lacks_facts()) {
          provider_.has_data_folder = true;
          list_skipped(level_.datadir, needs_unknown);
          return false;
        }
      }
      const std::string fixed = fold_path(level_.datadir.substr(0, level_.datadir.rfind('/', variable) + 1));
      if (!stays_within(path, fixed)) fail_leaving(level_.datadir_origin);
      datadir_ = view_.environment.folder(path);
    }
    if (!datadir_.allowed) {
      view_.environment.report_outside(datadir_, format("level `{}`", level_.name->text()),
                                       level_.datadir_origin);
      if (view_.lists_skipped) provider_.gaps.push_back({provider_.files.size()});
    }
    provider_.has_data_folder |= datadir_.exists;
    if (!datadir_.exists) list_skipped(datadir_.path, "has no such folder");
    return true;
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
    if (list == nullptr) add_gap(*level_.templates.front(), false);
    if (items.empty()) skip(level_.templates.front()->text(), "has no items to map");
    for (const Node* item : items) {
      view_.scope.set_local(level_.mapped_name->text(), item);
      keeping_errors([&] { read_location(*level_.templates.front()); });
    }
    view_.scope.set_local({}, nullptr);
  }

  void read_location(const Node& written) {
    const bool is_glob = level_.form == Level::Form::globs;
    const Interpolator::Path filled = view_.interpolator.path(written.text(), written.origin);
    const std::string& name = filled.text;
    if (!filled.is_complete) add_gap(written, false);
    if (view_.lists_skipped && depends_on_environment(view_.environment, level_, written))
      add_gap(written, true);
    if (!filled.is_complete && view_.scope.lacks_facts()) {
      provider_.locations[index_] += is_glob ? 0 : 1;
      if (datadir_.exists)
        list_skipped(join_path(datadir_.path, name), needs_unknown, Provider::Gap{0, &level_, &written});
      return;
    }
    const std::string path = join_path(datadir_.path, name);
    if ((name.starts_with('/') || name.find("..") != std::string::npos ||
         name.find('\0') != std::string::npos) &&
        !stays_within(path, datadir_.path)) {
      if (!is_rooted_by_missing_fact(written, path)) fail_leaving(written.origin);
      provider_.locations[index_] += is_glob ? 0 : 1;
      return skip(path, "has no such file");
    }
    if (!is_glob) {
      if (!read_file(path, name, written) && filled.is_complete) look_for_near_file(path, filled, written);
      return;
    }

    std::vector<std::string> found;
    if (datadir_.exists) {
      const std::string pattern =
          name.starts_with('/') ? relative_path(fold_path(name), datadir_.path) : name;
      found = view_.environment.glob(datadir_.path, pattern, written.origin);
    }
    if (found.empty()) skip(path, "matches no file");
    for (const std::string& match : found) {
      if (!stays_within(match, datadir_.path)) fail_leaving(written.origin);
      keeping_errors([&] { read_file(match, name, written); });
    }
  }

  /// Without the fact, `%{site}/common.yaml` is `/common.yaml`, where Puppet finds nothing and goes on.
  [[nodiscard]] bool is_rooted_by_missing_fact(const Node& written, const std::string& path) const {
    const std::string_view variables = leading_variables(written.text());
    return !variables.empty() && written.text().substr(variables.size()).starts_with('/') &&
           view_.interpolator.path(variables, written.origin).text.empty() &&
           path.find("/../") == std::string::npos &&
           view_.environment.workspace().files().kind(path) == FileKind::missing;
  }

  /// False if there is none.
  bool read_file(const std::string& path, std::string_view name, const Node& written) {
    ++provider_.locations[index_];
    const std::string_view short_host = view_.host.substr(0, view_.host.find('.'));
    const std::string_view stem = base_name(name).substr(0, base_name(name).find('.'));
    const Arena::Use use = stem == short_host ? Arena::Use::once : Arena::Use::shared;
    DataFilePtr data =
        datadir_.exists ? view_.environment.data(path, level_.backend, written.origin, use) : nullptr;
    if (!data) {
      skip(path, "has no such file");
      return false;
    }
    view_.arena.keep(data);
    provider_.files.push_back({data, index_, &written});
    data->check();

    if (level_.stray_options != nullptr) {
      fail(format("level `{}` has `options`, which Puppet refuses for yaml_data and json_data",
                  level_.name->text()),
           {level_.stray_options->origin}, "give the level `options: {}`, or move them out of `defaults`");
    }
    if (module_.empty() || level_.backend == Backend::eyaml) return true;
    for (const auto& [key, value] : data->root->entries()) {
      if (key->kind == Kind::string) continue;
      fail(format("a key in a module's data must be a string, not {}", describe(*key)), {key->origin});
    }
    return true;
  }

  /// Hosts' names are often alike, and modules are not the project's to mend.
  void look_for_near_file(const std::string& path, const Interpolator::Path& filled, const Node& written) {
    if (!view_.lists_skipped || !datadir_.exists || !module_.empty()) return;
    std::vector<std::string_view> texts;
    for (const Scope::Variable& variable : filled.variables) {
      const KeyPath& fact = variable.source.path;
      const bool may_be_slip =
          variable.value->is_scalar() &&
          (fact.empty() || (part_of_name(fact) == LevelPath::Holds::fact && !is_environment(fact)));
      texts.push_back(may_be_slip ? variable.value->text() : std::string_view());
    }
    const std::string name = fold_path(view_.environment.name_of(path));
    const Environment::NearFile near = view_.environment.near_file(name, texts, written.origin);
    if (!near.file) return;
    const Node& fact = near.fact < texts.size() ? *filled.variables[near.fact].value : written;
    provider_.misses.push_back({near.file->path, missing_layer(name, *near.file, fact, written.origin)});
  }

  void add_gap(const Node& written, bool is_of_environment) {
    if (view_.lists_skipped)
      provider_.gaps.push_back({provider_.files.size(), &level_, &written, is_of_environment});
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

  void list_skipped(std::string_view path, std::string_view why, std::optional<Provider::Gap> gap = {}) {
    if (!view_.lists_skipped) return;
    if (description_.empty()) description_ = describe_level(level_, module_) + ' ';
    provider_.skipped.push_back(
        {fold_path(view_.environment.name_of(path)), description_ + std::string(why), gap});
  }

  const HostView& view_;
  Provider& provider_;
  std::size_t index_;
  const Level& level_;
  std::string_view module_;
  Environment::Folder datadir_;
  std::string description_;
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
  const std::vector<std::size_t>& skipped = view.environment.config().skipped_before;
  for (std::size_t index = 0; index <= levels.size(); ++index) {
    if (module.empty() && std::ranges::binary_search(skipped, index))
      provider.gaps.push_back({provider.files.size()});
    if (index == levels.size()) break;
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
