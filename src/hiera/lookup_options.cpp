// The part of Lookup that reads `lookup_options`.

#include <array>

#include "hiera/convert.hpp"
#include "hiera/lookup.hpp"
#include "hiera/ruby.hpp"
#include "value/format.hpp"

namespace lamina::hiera {

const Node* Lookup::Options::find(const Node& key, std::string_view name) const {
  const Node* options = by_name != nullptr && !key.text().starts_with('^') ? by_name->find(key) : nullptr;
  if (options == nullptr || options->is_null()) {
    if (by_pattern.empty()) return nullptr;
    const std::size_t first = patterns->first_match.get(key.text(), [&] {
      std::size_t at = 0;
      while (at < by_pattern.size() &&
             !patterns->patterns[at].matches(key.text(), by_pattern[at].key->origin))
        ++at;
      return at;
    });
    if (first == by_pattern.size()) return nullptr;
    options = by_pattern[first].value;
  }
  if (is_hash(*options)) {
    const Node* value = options->find(name);
    return value == nullptr || value->is_null() ? nullptr : value;
  }
  // Ruby looks for the option's name in a string, so `key: deep` passes and does nothing.
  if (is_falsy(*options) || (is_string(*options) && options->text().find(name) == std::string_view::npos)) {
    return nullptr;
  }
  fail(format("the lookup_options of `{}` must be a mapping, not {}", key.text(), describe(*options)),
       {options->origin}, "as in `{merge: deep}`");
}

const Node* Lookup::option(const Node& key, std::string_view name) {
  return options(module_of(key.text())).find(key, name);
}

bool Lookup::may_be_sensitive(const Node& key) {
  const auto marks = [&](const Provider& provider) {
    return sensitive_options(provider).find(key, "convert_to") != nullptr;
  };
  try {
    const ModuleData* module = module_data(module_of(key.text()));
    return marks(environment_data_) ||
           (module != nullptr && (marks(module->hierarchy) || marks(module->defaults)));
  } catch (const Failure&) {
    return true;  // a pattern that cannot be used might have matched
  }
}

const Lookup::Options& Lookup::sensitive_options(const Provider& provider) {
  if (const auto known = sensitive_options_.find(&provider); known != sensitive_options_.end())
    return known->second;
  Draft marked(arena_, Kind::mapping);
  for (const Provider::Hit* hit = provider.find(*options_key_); hit != nullptr; hit = hit->next) {
    const Node* written = hit->entry->value;
    try {
      const Interpolator::Visit visit(interpolator_, options_key_->text(), {});
      written = value_of(*hit);
    } catch (const Failure&) {
      // The options as they are written are the best that is known.
    }
    if (!written->is_mapping()) continue;
    for (const auto& [key, options] : written->entries()) {
      const Node* convert_to = options->find("convert_to");
      if (convert_to != nullptr && is_sensitive_conversion(*convert_to)) marked.set(key, options);
    }
  }
  return sensitive_options_.emplace(&provider, compile(marked.seal())).first->second;
}

Strategy Lookup::strategy(const Node& key) {
  const Options& all = options(module_of(key.text()));
  return merge_ != nullptr ? *merge_ : read_strategy(all.find(key, "merge"), environment_);
}

Strategy Lookup::default_strategy(const Node& key, const ModuleData& module) {
  auto known = default_options_.find(&module.defaults);
  if (known == default_options_.end()) {
    Options read = compile(written_options(module.defaults, module_of(key.text())));
    known = default_options_.emplace(&module.defaults, std::move(read)).first;
  }
  return read_strategy(known->second.find(key, "merge"), environment_);
}

const Lookup::Options& Lookup::options(std::string_view module) {
  const ModuleData* data = module_data(module);
  if (data == nullptr) module = {};
  if (const auto known = options_.find(module); known != options_.end()) return known->second;

  const Node* written = nullptr;
  if (data == nullptr) {
    written = written_options(environment_data_, {});
  } else {
    const Node* above = options({}).by_name;
    written = written_options(data->hierarchy, module);
    // A module whose options are null has none at all, not even the environment's.
    if (data->hierarchy.find(*options_key_) == nullptr) {
      return options_.emplace(module, options({})).first->second;
    }
    if (above != nullptr && written != nullptr) {
      written =
          merge_found(arena_, {Strategy::Method::hash}, options_key_->text(), std::array{above, written}, 2);
    }
  }
  return options_.emplace(module, compile(written)).first->second;
}

const Node* Lookup::written_options(const Provider& provider, std::string_view module) {
  const Interpolator::Visit visit(interpolator_, options_key_->text(), {});
  const Node* written = search(provider, *options_key_, {Strategy::Method::hash});
  if (written == nullptr || written->is_null()) return nullptr;
  if (!is_hash(*written))
    fail(format("`lookup_options` must be a mapping, not {}", describe(*written)), {written->origin});
  const std::string prefix = format("{}::", module);
  for (const auto& [key, value] : written->entries()) {
    if (key->kind != Kind::string) {
      fail(format("a key in `lookup_options` must be a string, not {}", describe(*key)), {key->origin});
    }
    if (module.empty() || key->text().substr(key->text().starts_with('^') ? 1 : 0).starts_with(prefix))
      continue;
    fail(format("the lookup_options of module {0} must start with `{0}::` or `^{0}::`", module),
         {key->origin});
  }
  return written;
}

Lookup::Options Lookup::compile(const Node* written) const {
  Options result{written};
  if (written == nullptr) return result;
  for (const Entry& entry : written->entries()) {
    if (entry.key->text().starts_with('^')) result.by_pattern.push_back(entry);
  }
  if (!result.by_pattern.empty()) result.patterns = environment_.pattern_list(result.by_pattern);
  return result;
}

}  // namespace lamina::hiera
