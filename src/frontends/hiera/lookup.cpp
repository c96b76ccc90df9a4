#include "frontends/hiera/lookup.hpp"

#include <algorithm>
#include <array>

#include "frontends/hiera/aliases.hpp"
#include "frontends/hiera/convert.hpp"
#include "frontends/hiera/ruby.hpp"
#include "frontends/hiera/syntax.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina::hiera {
namespace {

/// Puppet asks the server's global data, the environment and the module.
constexpr std::size_t puppet_layers = 3;

}  // namespace

Lookup::Lookup(const Environment& environment, const Host& host, Arena& arena, const Strategy* merge,
               std::vector<Selection::Question>* questions)
    : environment_(environment),
      host_(host),
      arena_(arena),
      merge_(merge),
      scope_(arena, host_, environment, questions),
      interpolator_(arena, budget_, scope_, environment.is_strict(),
                    [this](std::string_view key, const Origin& origin) { return find_dotted(key, origin); }),
      view_{environment, arena, scope_, interpolator_, host_.name, questions != nullptr},
      environment_data_(open_provider(view_, environment.config().hierarchy, {})),
      options_key_(make_key(arena, options_name)) {
  arena.keep(host.facts.arena);
}

void Lookup::check() {
  options_of(environment_data_, {});
  const auto has_folder = [&](const auto& named) {
    const ModuleData& module = *module_data(named.first);
    return module.hierarchy.has_data_folder || module.defaults.has_data_folder ||
           !named.second.errors.empty();
  };
  if (environment_data_.has_data_folder || std::ranges::any_of(environment_.modules(), has_folder)) return;
  const std::vector<Level>& levels = environment_.config().hierarchy;
  if (levels.empty())
    fail("there is no data folder, since no level is left",
         {Origin{environment_.config().file->document->source.get()}});
  const Environment::Folder datadir = environment_.datadir_of(levels.back());
  fail(format("there is no data folder: no level's datadir exists, such as {}",
              environment_.name_of(datadir.path)),
       {levels.back().datadir_origin},
       datadir.allowed ? "a relative `datadir` starts from the folder of hiera.yaml"
                       : format("if it is checked out elsewhere, give `--map {}=DIR`", datadir.path));
}

template <typename Find>
const Node* Lookup::remembered(Answers& answers, const Node& key, const Origin& origin, const Find& find) {
  const Answer* known = answers.find(key);
  if (known == nullptr) {
    Answer answer{&key};
    const std::size_t open_aliases = interpolator_.open_aliases();
    answer.chain = interpolator_.measure([&] {
      try {
        answer.value = find();
      } catch (Failure& failure) {
        answer.failure = arena_.make(std::move(failure));
      }
    });
    answer.has_open_alias = interpolator_.open_aliases() > open_aliases;
    known = &(answers[key] = answer);
  }
  if (known->has_open_alias) interpolator_.count_open_alias();
  if (known->failure != nullptr) throw Failure(*known->failure);
  interpolator_.extend_chain(known->chain, origin);
  return known->value;
}

const Node* Lookup::find(const Node& key) {
  if (key.text() == options_name) return nullptr;
  if (!host_.lacks_facts) return find_exactly(key);
  const std::size_t open_aliases = interpolator_.open_aliases();
  try {
    return find_exactly(key);
  } catch (const Failure&) {
    const Provider::Hit* hit = environment_data_.find(key);
    if (interpolator_.open_aliases() == open_aliases || hit == nullptr || is_past_limits()) throw;
    // All that would be merged, as it is written.
    Items written;
    for (; hit != nullptr; hit = hit->next) written.push_back(hit->entry->value);
    return written.size() == 1 ? written.front() : make_list(arena_, written, written.front()->origin);
  }
}

const Node* Lookup::find_exactly(const Node& key) {
  const Strategy chosen = strategy(key);
  const Provider::Hit* highest = environment_data_.find(key);
  if (chosen.method == Strategy::Method::first && highest != nullptr && !highest->traits.interpolates) {
    return converted(key, value_of(*highest));
  }
  const Interpolator::Visit visit(interpolator_, key.text(), {});
  const auto merge = [&] { return merged(key, chosen); };
  const Node* value = merge_ != nullptr ? merge() : remembered(answers_, key, {}, merge);
  return converted(key, value != nullptr ? value : from_defaults(key, {}));
}

const Node* Lookup::find_dotted(std::string_view name, const Origin& origin) {
  const KeyPath path = split_key(name, origin);
  if (path.front().key == options_name) return nullptr;
  const Answer* known = answers_.find(path.front().key);
  const Node& key = known != nullptr ? *known->key : *make_key(arena_, path.front().key);
  const auto inside = [&](const Node* value) {
    return value != nullptr ? dig(*value, std::span(path).subspan(1), origin) : nullptr;
  };
  const LookupOptions& options = options_for(key);
  const Interpolator::Visit visit(interpolator_, name, origin);
  const Node* value = inside(remembered(answers_, key, origin, [&] {
    return merged(key, read_strategy(options.find(key, "merge"), environment_));
  }));
  return converted(key, value != nullptr ? value : inside(from_defaults(key, origin)));
}

std::vector<Entry> Lookup::keys_asked() const {
  std::vector<Entry> found;
  for (const auto& [name, answer] : answers_.rows()) found.push_back({answer.key, answer.value});
  return found;
}

const Node* Lookup::merged(const Node& key, const Strategy& strategy) {
  std::array<const Node*, 2> found{search(environment_data_, key, strategy)};
  if (found[0] != nullptr && strategy.method == Strategy::Method::first) return found[0];
  if (const ModuleData* module = module_data(module_of(key.text())))
    found[1] = search(module->hierarchy, key, strategy);
  const auto end = std::remove(found.begin(), found.end(), nullptr);
  const Node* value = merge_found(arena_, budget_, strategy, key.text(), {found.begin(), end}, puppet_layers);
  if (value != nullptr) check_limits(*value);
  return value;
}

const Node* Lookup::from_defaults(const Node& key, const Origin& origin) {
  const ModuleData* module = module_data(module_of(key.text()));
  if (module == nullptr || module->defaults.levels.empty()) return nullptr;
  return remembered(default_answers_, key, origin, [&] {
    const Node* value = search(module->defaults, key, default_strategy(key, *module));
    if (value != nullptr) check_limits(*value);
    return value;
  });
}

const Node* Lookup::search(const Provider& provider, const Node& key, const Strategy& strategy) {
  if (!provider.errors.empty()) throw Failure(provider.errors);
  const Provider::Hit* hit = provider.find(key);
  if (hit == nullptr) return nullptr;
  if (strategy.method == Strategy::Method::first) return value_of(*hit);

  std::vector<const Node*> by_level;
  std::vector<const Node*> by_file;
  while (hit != nullptr) {
    const std::size_t level = provider.files[hit->file].level;
    by_file.clear();
    for (; hit != nullptr && provider.files[hit->file].level == level; hit = hit->next) {
      const Node* value = value_of(*hit);
      by_file.push_back(hit->traits.interpolates ? spread_aliases(arena_, budget_, *value) : value);
    }
    by_level.push_back(
        merge_found(arena_, budget_, strategy, key.text(), by_file, provider.locations[level]));
  }
  return merge_found(arena_, budget_, strategy, key.text(), by_level, provider.levels.size());
}

const Node* Lookup::value_of(const Provider::Hit& hit) {
  hit.traits.check();
  if (!hit.traits.interpolates) return hit.entry->value;
  budget_.walk(*hit.entry->value);
  const Node* value = interpolator_.value(*hit.entry->value);
  check_limits(*value);
  return value;
}

const Node* Lookup::converted(const Node& key, const Node* value) {
  const Node* convert_to = value != nullptr ? options_for(key).find(key, "convert_to") : nullptr;
  const bool is_unfilled = host_.lacks_facts && convert_to != nullptr &&
                           !is_sensitive_conversion(*convert_to) && is_string(*value) &&
                           value->text().find("%{") != std::string_view::npos;
  return convert_to != nullptr && !is_unfilled ? convert(arena_, *value, *convert_to) : value;
}

const Lookup::ModuleData* Lookup::module_data(std::string_view module) {
  if (module.empty()) return nullptr;
  if (const auto known = modules_.find(module); known != modules_.end()) return &known->second;
  const auto found = environment_.modules().find(module);
  if (found == environment_.modules().end()) return nullptr;
  const auto& [name, settings] = *found;
  ModuleData data{open_provider(view_, settings.config.hierarchy, name),
                  open_provider(view_, settings.config.default_hierarchy, name)};
  if (!settings.errors.empty()) data.hierarchy.errors = settings.errors;
  return &modules_.emplace(name, std::move(data)).first->second;
}

Strategy Lookup::strategy(const Node& key) {
  const LookupOptions& options = options_for(key);
  return merge_ != nullptr ? *merge_ : read_strategy(options.find(key, "merge"), environment_);
}

Strategy Lookup::default_strategy(const Node& key, const ModuleData& module) {
  return read_strategy(options_of(module.defaults, module_of(key.text())).find(key, "merge"), environment_);
}

const LookupOptions& Lookup::options_for(const Node& key) {
  const LookupOptions& above = options_of(environment_data_, {});
  const std::string_view module = module_of(key.text());
  const ModuleData* data = module_data(module);
  if (data == nullptr) return above;
  const LookupOptions& own = options_of(data->hierarchy, module, &above);
  return data->hierarchy.find(*options_key_) != nullptr ? own : above;
}

const LookupOptions& Lookup::options_of(const Provider& provider, std::string_view module,
                                        const LookupOptions* above) {
  if (const auto known = options_.find(&provider); known != options_.end()) return known->second;
  const Interpolator::Visit visit(interpolator_, options_name, {});
  const Node* written = search(provider, *options_key_, {Strategy::Method::hash});
  if (written != nullptr) budget_.walk(*written);
  return options_.try_emplace(&provider, environment_, budget_, written, module, above).first->second;
}

std::vector<const Node*> Lookup::written_options(const Provider& provider) {
  std::vector<const Node*> all;
  for (const Provider::Hit* hit = provider.find(*options_key_); hit != nullptr; hit = hit->next) {
    try {
      const Interpolator::Visit visit(interpolator_, options_name, {});
      all.push_back(value_of(*hit));
    } catch (const Failure&) {
      all.push_back(hit->entry->value);
    }
  }
  return all;
}

}  // namespace lamina::hiera
