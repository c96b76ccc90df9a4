#include "frontends/hiera/lookup_options.hpp"

#include "frontends/hiera/ruby.hpp"
#include "frontends/hiera/syntax.hpp"
#include "value/format.hpp"

namespace lamina::hiera {
namespace {

bool is_pattern(const Node& key) { return key.text().starts_with('^'); }

void check_rule_name(const Node& key, std::string_view module) {
  if (key.kind != Kind::string)
    fail(format("a key in `lookup_options` must be a string, not {}", describe(key)), {key.origin});
  if (!module.empty() && module_of(key.text().substr(is_pattern(key) ? 1 : 0)) != module)
    fail(format("the lookup_options of module {0} must start with `{0}::` or `^{0}::`", module),
         {key.origin});
}

}  // namespace

LookupOptions::LookupOptions(const Environment& environment, Budget& budget, const Node* written,
                             std::string_view module, const LookupOptions* above)
    : budget_(budget) {
  // A module whose options are null has none at all, not even the environment's.
  if (written == nullptr || written->is_null()) return;
  if (!is_hash(*written))
    fail(format("`lookup_options` must be a mapping, not {}", describe(*written)), {written->origin});
  written_ = written;
  for (const auto& [key, rule] : written->entries()) {
    check_rule_name(*key, module);
    if (is_pattern(*key)) pattern_keys_.push_back(key);
  }
  non_data_ = find_non_data(*written);
  if (above != nullptr && above->written_ != nullptr) {
    above_ = above;
    if (const Node* fault = above->non_data_ != nullptr ? above->non_data_ : non_data_) {
      fail(format("the lookup_options of module {} cannot be merged with the environment's: Puppet refuses "
                  "{} here",
                  module, describe_type(*fault)),
           {fault->origin});
    }
  }
  if (!pattern_keys_.empty()) patterns_ = environment.pattern_list(pattern_keys_);
}

const Node* LookupOptions::find(const Node& key, std::string_view name) const {
  const Node* rule = is_pattern(key) ? nullptr : rule_named(key);
  if (rule == nullptr || rule->is_null()) rule = rule_matching(key);
  if (rule == nullptr || is_falsy(*rule)) return nullptr;
  if (is_hash(*rule)) {
    const Node* value = rule->find(name);
    return value == nullptr || value->is_null() ? nullptr : value;
  }
  // Ruby looks for the option's name in a string, so `key: deep` passes and does nothing.
  if (is_string(*rule) && rule->text().find(name) == std::string_view::npos) return nullptr;
  fail(format("the lookup_options of `{}` must be a mapping, not {}", key.text(), describe(*rule)),
       {rule->origin}, "as in `{merge: deep}`");
}

const Node* LookupOptions::rule_named(const Node& name) const {
  if (const Node* rule = above_ != nullptr ? above_->rule_named(name) : nullptr) return rule;
  return written_ != nullptr ? written_->find(name) : nullptr;
}

// In Puppet's merged options, the module's patterns come first, but the environment's rules win.
const Node* LookupOptions::rule_matching(const Node& key) const {
  if (patterns_) {
    const std::size_t first = patterns_->first_match(key.text(), pattern_keys_, budget_);
    if (first < pattern_keys_.size()) return rule_named(*pattern_keys_[first]);
  }
  return above_ != nullptr ? above_->rule_matching(key) : nullptr;
}

}  // namespace lamina::hiera
