#include "frontends/salt/grain_match.hpp"

#include <algorithm>

#include "model/facts.hpp"
#include "read/glob.hpp"
#include "read/scalar.hpp"
#include "value/cancel.hpp"

namespace lamina::salt {

bool GrainPattern::fits(const Node& value, std::string_view pattern) const {
  const bool is_respelled = value.is_number() || value.kind == Kind::boolean;
  const std::string text = in_unicode_lower_case(is_respelled ? json_key(value) : python_text(value, false));
  const std::string lower = in_unicode_lower_case(pattern);
  if (!is_regex_) return matches_text(lower, text);
  const std::optional<Regex> regex = regexes_.get(lower, [&]() -> std::optional<Regex> {
    try {
      return Regex(lower, origin_, Regex::anchored | Regex::unicode_classes);
    } catch (const Failure&) {
      return std::nullopt;  // The part after a wrong delimiter need not be valid.
    }
  });
  return regex && regex->matches(text, origin_);
}

bool GrainPattern::in_mapping(const Node& mapping, std::string_view pattern) const {
  const bool is_under_any_key = pattern.starts_with("*:");
  if (is_under_any_key) pattern.remove_prefix(2);
  if (pattern == "*" || mapping.find(pattern) != nullptr || in_data(mapping, pattern, ':')) return true;
  return std::ranges::any_of(mapping.entries(), [&](const Entry& entry) {
    if (fits(*entry.key, pattern)) return true;
    if (!is_under_any_key) return false;
    if (entry.value->is_mapping()) return in_mapping(*entry.value, pattern);
    return std::ranges::any_of(items_of(entry.value), [&](const Node* item) { return fits(*item, pattern); });
  });
}

bool GrainPattern::in_data(const Node& data, std::string_view pattern, char delimiter) const {
  stop_if_cancelled();
  for (std::size_t end = pattern.size(); end-- > 0;) {
    if (pattern[end] != delimiter) continue;
    const std::string_view name = pattern.substr(0, end);
    const std::string_view rest = pattern.substr(end + 1);
    if (name == "*") {
      if (data.size > 0 && in_mapping(data, pattern)) return true;
      continue;
    }
    const Node* value = find_salt_fact(data, name, delimiter);
    if (value == nullptr) continue;
    if (value->is_mapping()) {
      if (value->size > 0 && in_mapping(*value, rest)) return true;
      continue;
    }
    const auto is_match = [&](const Node* item) {
      return (item->is_mapping() && in_mapping(*item, rest)) || fits(*item, rest);
    };
    if (std::ranges::any_of(items_of(value), is_match)) return true;
  }
  return false;
}

}  // namespace lamina::salt
