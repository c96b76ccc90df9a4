#include "schema/validator.hpp"

#include <algorithm>

#include "value/cancel.hpp"

namespace lamina::schema {
namespace {

// References let a small schema stand for an enormous one.
constexpr std::size_t steps_for_any_value = 5'000'000;
constexpr std::size_t steps_for_each_value = 500;
constexpr std::size_t steps_for_a_fault = 10;
constexpr std::size_t steps_between_pauses = 0x10000;
constexpr std::size_t choices_in_a_step = 8;
constexpr std::size_t most_depth = 4 * limits::nesting;

bool has_wanted_kind(const Subschema& schema, const Node& value) {
  if ((schema.kinds & kind_bit(value.kind)) != 0) return true;
  return value.kind == Kind::real && (schema.kinds & kind_bit(Kind::integer)) != 0 &&
         schema.resource->edition != Edition::draft4 && is_whole(value);
}

void add_evaluated(std::vector<bool>& all, const std::vector<bool>& more) {
  for (std::size_t at = 0; at < all.size(); ++at) all[at] = all[at] || more[at];
}

}  // namespace

Validator::Validator(const Compiled& compiled, const Node& value, const Schema::IsUnknown& is_unknown)
    : compiled_(compiled),
      root_(value),
      is_unknown_(is_unknown),
      cache_(compiled.is_dynamic ? nullptr : VerdictCache::for_next_document()),
      referrer_(&compiled.subschemas.front()),
      most_steps_(steps_for_any_value +
                  steps_for_each_value * (value.values + value.bytes / bytes_in_a_step)) {}

Faults Validator::run() {
  Faults faults;
  const Subschema& schema = compiled_.subschemas.front();
  if (passes(schema, root_)) return faults;
  faults_ = &faults;
  check(schema, root_, nullptr);
  faults_ = nullptr;
  return faults;
}

bool Validator::passes(const Subschema& schema, const Node& value, Evaluated* evaluated) {
  if ((schema.sure_kinds & kind_bit(value.kind)) != 0) return true;
  const bool is_shared = cache_ != nullptr && value.arena != 0 && evaluated == nullptr &&
                         (value.is_collection() || (schema.scalar != nullptr && value.kind == Kind::string));
  if (is_shared) {
    if (const std::optional<bool> known = cache_->find(schema, value)) return *known;
  }
  Faults* const wanted = std::exchange(faults_, nullptr);
  const std::size_t doubts = doubts_;
  // Most of any configuration is mappings with nothing else to check.
  const bool is_plain = value.is_mapping() && schema.mapping != nullptr && schema.in_place == nullptr &&
                        (schema.kinds & kind_bit(Kind::mapping)) != 0 && !compiled_.is_dynamic;
  const bool verdict = is_plain ? check_mapping(schema, value, evaluated) : check(schema, value, evaluated);
  faults_ = wanted;
  if (is_shared && doubts_ == doubts) cache_->keep(schema, value, verdict);
  return verdict;
}

void Validator::fail_runaway(std::string title) const {
  fail(std::move(title), {compiled_.subschemas.front().written->origin},
       "look for references that multiply, or form a cycle");
}

void Validator::take_more_steps() {
  stop_if_cancelled();
  if (steps_ > most_steps_) fail_runaway("the schema takes too many steps");
  next_pause_ = steps_ + steps_between_pauses;
}

bool Validator::check(const Subschema& schema, const Node& value, Evaluated* evaluated) {
  if (depth_ == most_depth) fail_runaway("the schema's references nest too deeply");
  spend(1);
  const bool enters = compiled_.is_dynamic && (scope_.empty() || scope_.back() != schema.resource);
  if (enters) scope_.push_back(schema.resource);
  ++depth_;

  const Subschema* rest = nullptr;
  if (schema.in_place != nullptr && value.is_collection())
    rest = value.is_list() ? schema.in_place->unevaluated_items : schema.in_place->unevaluated_keys;
  bool valid = true;
  if (rest == nullptr) {
    valid = check_keywords(schema, value, evaluated);
  } else if (Evaluated own(value.size); !ends(valid, check_keywords(schema, value, &own))) {
    const std::string_view keyword = value.is_list() ? "unevaluatedItems" : "unevaluatedProperties";
    for (std::size_t at = 0; at < value.size; ++at) {
      if (!own[at] && ends(valid, check_child(*rest, {&value, at}, schema, keyword))) break;
    }
    if (evaluated != nullptr) evaluated->assign(value.size, true);
  }

  --depth_;
  if (enters) scope_.pop_back();
  return valid;
}

bool Validator::check_keywords(const Subschema& schema, const Node& value, Evaluated* evaluated) {
  if (value.kind == Kind::string && schema.kinds != 0 && is_unknown_ && is_unknown_(value)) {
    ++doubts_;
    return true;
  }
  // All else that is wrong would follow from this.
  if (!has_wanted_kind(schema, value)) return reject(schema.kinds == 0 ? "false" : "type", schema, value);
  bool valid = true;
  if (value.is_mapping()) {
    if (schema.mapping != nullptr && ends(valid, check_mapping(schema, value, evaluated))) return false;
  } else if (value.is_list()) {
    if (schema.list != nullptr && ends(valid, check_list(schema, value, evaluated))) return false;
  } else if (schema.scalar != nullptr) {
    if (value.is_number() && ends(valid, check_number(schema, value))) return false;
    if (value.kind == Kind::string && ends(valid, check_string(schema, value))) return false;
  }
  return (schema.in_place == nullptr || check_in_place(schema, value, evaluated)) && valid;
}

bool Validator::check_child(const Subschema& schema, const Descent& step, const Subschema& holder,
                            std::string_view keyword) {
  const Node& child = *step.parent->child(step.position);
  if (passes(schema, child)) return true;
  if (faults_ == nullptr) return false;
  path_.push_back({step.parent, step.position, keyword == "properties"});
  const Subschema* const outer = std::exchange(referrer_, &schema);
  if (schema.kinds == 0) {
    reject(keyword, holder, child);
    faults_->back().is_refused = true;
  } else {
    check(schema, child, nullptr);
  }
  referrer_ = outer;
  path_.pop_back();
  return false;
}

bool Validator::check_in_place(const Subschema& schema, const Node& value, Evaluated* evaluated) {
  const InPlaceRules& rules = *schema.in_place;
  bool valid = true;
  const auto fails = [&](std::string_view keyword) { return ends(valid, reject(keyword, schema, value)); };
  const auto applies = [&](const Subschema* part) { return check_part(part, value, evaluated); };
  const auto is_value = [&](const Node* choice) {
    return value.is_collection() ? may_equal(*choice, value) : same_json(*choice, value);
  };

  if (rules.choices != nullptr) spend(rules.choices->values / choices_in_a_step);
  if (rules.choices != nullptr && std::ranges::none_of(rules.choices->items(), is_value) && fails("enum"))
    return false;
  if (rules.constant != nullptr && !is_value(rules.constant) && fails("const")) return false;
  for (const Subschema* part : rules.all_of) {
    if (ends(valid, applies(part))) return false;
  }
  if (rules.dynamic_default != nullptr && ends(valid, applies(&dynamic_target(rules)))) return false;
  for (const auto& [key, part] : rules.if_key_present) {
    if (value.find(*key) != nullptr && ends(valid, applies(part))) return false;
  }
  if (rules.condition != nullptr && ends(valid, check_condition(rules, value, evaluated))) return false;
  if (rules.negated != nullptr && surely_passes(*rules.negated, value) && fails("not")) return false;
  if (ends(valid, check_choice("anyOf", rules.any_of, schema, value, evaluated))) return false;
  return check_choice("oneOf", rules.one_of, schema, value, evaluated) && valid;
}

bool Validator::may_equal(const Node& constant, const Node& value) {
  if (value.kind == Kind::string && is_unknown_ && is_unknown_(value)) {
    ++doubts_;
    return true;
  }
  if (!value.is_collection() || constant.kind != value.kind || constant.size != value.size)
    return same_json(constant, value);
  for (std::size_t at = 0; at < value.size; ++at) {
    const Node* wanted = value.is_list() ? constant.child(at) : constant.find(*value.entries()[at].key);
    if (wanted == nullptr || !may_equal(*wanted, *value.child(at))) return false;
  }
  return true;
}

bool Validator::check_part(const Subschema* part, const Node& value, Evaluated* evaluated) {
  if (part == nullptr) return true;
  return faults_ == nullptr ? passes(*part, value, evaluated) : check(*part, value, evaluated);
}

bool Validator::check_condition(const InPlaceRules& rules, const Node& value, Evaluated* evaluated) {
  const std::size_t doubts = doubts_;
  if (!passes_branch(*rules.condition, value, evaluated))
    return check_part(rules.otherwise, value, evaluated);
  if (doubts_ != doubts &&
      (rules.otherwise == nullptr || passes_branch(*rules.otherwise, value, evaluated))) {
    if (rules.then != nullptr) passes_branch(*rules.then, value, evaluated);
    return true;
  }
  return check_part(rules.then, value, evaluated);
}

bool Validator::surely_passes(const Subschema& schema, const Node& value) {
  const std::size_t doubts = doubts_;
  return passes(schema, value) && doubts_ == doubts;
}

bool Validator::passes_branch(const Subschema& branch, const Node& value, Evaluated* evaluated) {
  if (evaluated == nullptr) return passes(branch, value);
  Evaluated own(value.size);
  if (!passes(branch, value, &own)) return false;
  add_evaluated(*evaluated, own);
  return true;
}

bool Validator::check_choice(std::string_view keyword, const Subschemas& branches, const Subschema& schema,
                             const Node& value, Evaluated* evaluated) {
  if (branches.empty()) return true;
  const bool wants_one = keyword == "oneOf";
  bool may_pass = false;
  const Subschema* passed = nullptr;
  for (const Subschema* branch : branches) {
    const std::size_t doubts = doubts_;
    if (!passes_branch(*branch, value, evaluated)) continue;
    if (!wants_one && evaluated == nullptr) return true;
    may_pass = true;
    if (doubts_ != doubts) continue;
    if (wants_one && passed != nullptr)
      return reject(keyword, schema, value, passed->written, branch->written);
    passed = branch;
  }
  if (may_pass || faults_ == nullptr) return may_pass;

  std::vector<Faults> of_branches(branches.size());
  Faults* const all = faults_;
  for (std::size_t at = 0; at < branches.size(); ++at) {
    faults_ = &of_branches[at];
    check(*branches[at], value, evaluated);
  }
  faults_ = all;
  const Fault choice{
      .keyword = keyword, .schema = &schema, .value = &value, .path = path_, .referrer = referrer_};
  for (Fault& fault : explain_choice(choice, branches, std::move(of_branches)))
    all->push_back(std::move(fault));
  return false;
}

const Subschema& Validator::dynamic_target(const InPlaceRules& rules) const {
  for (const Resource* resource : scope_) {
    const auto target = resource->dynamic_targets.find(rules.dynamic_anchor);
    if (target != resource->dynamic_targets.end()) return *target->second;
  }
  return *rules.dynamic_default;
}

bool Validator::reject(std::string_view keyword, const Subschema& schema, const Node& value, const Node* name,
                       const Node* other) {
  if (faults_ == nullptr) return false;
  spend(steps_for_a_fault);
  faults_->push_back({.keyword = keyword,
                      .schema = &schema,
                      .value = &value,
                      .path = path_,
                      .is_refused = schema.kinds == 0,
                      .name = name,
                      .other = other,
                      .referrer = referrer_});
  return false;
}

}  // namespace lamina::schema
