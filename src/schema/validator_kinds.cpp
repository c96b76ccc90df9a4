#include <algorithm>
#include <tuple>

#include "schema/formats.hpp"
#include "schema/validator.hpp"
#include "value/format.hpp"
#include "value/utf8.hpp"

// The keywords that apply to one kind of value.
namespace lamina::schema {
namespace {

constexpr std::size_t steps_for_a_match = 2;
constexpr std::size_t longest_searched_freely = 8192;

bool keeps_to(const Number& number, const Bound& bound) {
  const std::partial_ordering order =
      bound.is_upper ? compare(number, bound.limit) : compare(bound.limit, number);
  return std::is_lt(order) || (std::is_eq(order) && !bound.is_exclusive);
}

/// The first entry from `at` on that its kind alone does not settle, and its subschema, if it is declared.
std::pair<std::size_t, const Subschema*> next_to_check(const PropertyTable& properties,
                                                       std::span<const Entry> entries, std::size_t at) {
  for (; at < entries.size(); ++at) {
    const PropertyTable::Slot& slot = properties.find(*entries[at].key);
    if ((slot.sure_kinds & kind_bit(entries[at].value->kind)) == 0) return {at, slot.schema};
  }
  return {at, nullptr};
}

}  // namespace

bool Validator::matches(const Pattern& pattern, const Node& text) {
  spend(steps_for_a_match + text.size / bytes_in_a_step);
  try {
    const Origin& origin = pattern.written->origin;
    if (text.size <= longest_searched_freely) return pattern.regex.matches(text.text(), origin);
    // PCRE2 counts steps afresh from each start, and a possessive run as one, so `[a-z]*[0-9]` would take
    // minutes on a long text. In this form its limit covers the whole search.
    const std::string counted_in_full = format("(*NO_AUTO_POSSESS)^[^]*?(?:{})", pattern.written->text());
    return compile_pattern(counted_in_full, origin).matches(text.text(), origin);
  } catch (Failure& failure) {
    failure.diagnostics.front().places.emplace_back(text.origin, "on this text");
    throw;
  }
}

bool Validator::check_count(std::size_t count, const CountRange& range, const Subschema& schema,
                            const Node& value, std::string_view least_keyword,
                            std::string_view most_keyword) {
  return (count >= range.least && count <= range.most) ||
         reject(count < range.least ? least_keyword : most_keyword, schema, value);
}

bool Validator::check_number(const Subschema& schema, const Node& value) {
  const ScalarRules& rules = *schema.scalar;
  const Number number(value);
  for (const Bound& bound : rules.bounds) {
    if (!keeps_to(number, bound)) return reject(bound.keyword, schema, value);
  }
  return rules.multiple_of == nullptr || is_multiple(value, *rules.multiple_of) ||
         reject("multipleOf", schema, value);
}

bool Validator::check_string(const Subschema& schema, const Node& value) {
  const ScalarRules& rules = *schema.scalar;
  spend(value.size / bytes_in_a_step);
  // A character has one to four bytes.
  const bool surely_fits = value.size <= rules.length.most && value.size / 4 >= rules.length.least;
  if (!surely_fits &&
      !check_count(count_characters(value.text()), rules.length, schema, value, "minLength", "maxLength"))
    return false;
  if (rules.pattern && !matches(*rules.pattern, value)) return reject("pattern", schema, value);
  return rules.format == nullptr || rules.format->regex.matches(value.text(), value.origin) ||
         reject("format", schema, value);
}

bool Validator::check_list(const Subschema& schema, const Node& value, Evaluated* evaluated) {
  const ListRules& rules = *schema.list;
  spend(rules.is_unique ? value.values + value.bytes / bytes_in_a_step : value.size);
  bool valid = true;
  if (ends(valid, check_count(value.size, rules.size, schema, value, "minItems", "maxItems"))) return false;
  for (std::size_t at = 0; at < value.size; ++at) {
    const bool is_first = at < rules.first_items.size();
    const Subschema* item = is_first ? rules.first_items[at] : rules.other_items;
    if (item == nullptr) break;
    if (evaluated != nullptr) (*evaluated)[at] = true;
    if (ends(valid,
             check_child(*item, {&value, at}, schema, is_first ? rules.first_keyword : rules.other_keyword)))
      return false;
  }
  if (const auto repeat = rules.is_unique ? find_repeat(value) : std::nullopt) {
    path_.push_back({&value, repeat->first});
    reject("uniqueItems", schema, *value.child(repeat->first), nullptr, value.child(repeat->second));
    path_.pop_back();
    if (ends(valid, false)) return false;
  }
  return (rules.contains == nullptr || check_contains(schema, value, evaluated)) && valid;
}

bool Validator::check_contains(const Subschema& schema, const Node& value, Evaluated* evaluated) {
  const ListRules& rules = *schema.list;
  std::size_t count = 0;
  std::size_t sure = 0;
  for (std::size_t at = 0; at < value.size; ++at) {
    const std::size_t doubts = doubts_;
    if (!passes(*rules.contains, *value.child(at))) continue;
    ++count;
    sure += doubts_ == doubts ? 1 : 0;
    if (evaluated != nullptr && rules.contains_evaluates) (*evaluated)[at] = true;
  }
  return check_count(std::clamp(rules.contained.most, sure, count), rules.contained, schema, value,
                     rules.contained.least == 1 ? "contains" : "minContains", "maxContains");
}

bool Validator::check_mapping(const Subschema& schema, const Node& value, Evaluated* evaluated) {
  const MappingRules& rules = *schema.mapping;
  bool valid = true;
  const bool has_only_properties = rules.by_pattern.empty() && rules.names == nullptr && evaluated == nullptr;
  spend(1 + value.size + rules.required.size());
  for (std::size_t at = 0; at < value.size; ++at) {
    const Subschema* declared = nullptr;
    if (has_only_properties) {
      std::tie(at, declared) = next_to_check(rules.properties, value.entries(), at);
      if (at == value.size) break;
      if (declared != nullptr && faults_ == nullptr) {
        if (!passes(*declared, *value.entries()[at].value)) return false;
        continue;
      }
    } else {
      declared = rules.properties.find(*value.entries()[at].key).schema;
    }
    if (ends(valid, check_entry(schema, {&value, at}, declared, evaluated))) return false;
  }
  for (const auto& [keyword, name, if_present] : rules.required) {
    if (value.find(name->text()) != nullptr || (if_present != nullptr && value.find(*if_present) == nullptr))
      continue;
    if (ends(valid, reject(keyword, schema, value, name, if_present))) return false;
  }
  return check_count(value.size, rules.size, schema, value, "minProperties", "maxProperties") && valid;
}

bool Validator::check_entry(const Subschema& schema, const Descent& step, const Subschema* declared,
                            Evaluated* evaluated) {
  const MappingRules& rules = *schema.mapping;
  bool valid = true;
  bool is_covered = false;
  const auto apply = [&](const Subschema& part, std::string_view keyword) {
    is_covered = true;
    return check_child(part, step, schema, keyword);
  };
  if (declared != nullptr && ends(valid, apply(*declared, "properties"))) return false;
  for (const auto& [pattern, part] : rules.by_pattern) {
    if (matches(pattern, *step.parent->entries()[step.position].key) &&
        ends(valid, apply(*part, "patternProperties")))
      return false;
  }
  if (!is_covered && rules.other_keys != nullptr &&
      ends(valid, apply(*rules.other_keys, "additionalProperties")))
    return false;
  if (is_covered && evaluated != nullptr) (*evaluated)[step.position] = true;
  return (rules.names == nullptr || check_key_name(schema, step)) && valid;
}

bool Validator::check_key_name(const Subschema& schema, const Descent& step) {
  // To JSON, the key `80` is a string. The copy is in no arena, so no verdict is kept for its address.
  const Entry& entry = step.parent->entries()[step.position];
  Node name = *entry.key;
  name.kind = Kind::string;
  name.arena = 0;
  if (passes(*schema.mapping->names, name)) return true;
  if (faults_ == nullptr) return false;
  const std::size_t first = faults_->size();
  path_.push_back(step);
  check(*schema.mapping->names, name, nullptr);
  path_.pop_back();
  for (Fault& fault : std::span(*faults_).subspan(first)) {
    fault.subject = Fault::Subject::key_name;
    fault.value = entry.value;
    for (Fault& alternative : fault.alternatives) alternative.value = entry.value;
  }
  return false;
}

}  // namespace lamina::schema
