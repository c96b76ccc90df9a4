#include <algorithm>

#include "schema/formats.hpp"
#include "schema/wording.hpp"
#include "value/format.hpp"

namespace lamina::schema {
namespace {

constexpr std::size_t most_listed = 12;
constexpr std::size_t longest_quoted = 120;

using Phrases = std::vector<std::string>;

/// "a, b or c".
std::string joined(Phrases phrases, std::string_view conjunction) {
  if (phrases.size() > most_listed) {
    const std::size_t more = phrases.size() - (most_listed - 1);
    phrases.resize(most_listed - 1);
    phrases.push_back(format("one of {} more", with_commas(more)));
  }
  std::string text;
  for (std::size_t at = 0; at < phrases.size(); ++at)
    add_listed(text, phrases[at], at + 1 == phrases.size() ? conjunction : ", ");
  return text;
}

/// A value that is written in the schema.
std::string shown(const Node& value) {
  if (value.is_null()) return "null";
  if (!value.is_scalar() || value.has(secret) || value.size > longest_quoted)
    return format("{} that the schema gives", describe(value));
  return value.size == 0 ? "an empty string" : format("`{}`", value.text());
}

/// The values or types that a fault's subschema would take.
void add_accepted(Phrases& phrases, const Fault& fault) {
  const auto add = [&](std::string phrase) {
    if (phrases.size() > most_listed || std::ranges::count(phrases, phrase) == 0)
      phrases.push_back(std::move(phrase));
  };
  const InPlaceRules* rules = fault.schema->in_place.get();
  if (fault.keyword == "const") {
    add(shown(*rules->constant));
  } else if (fault.keyword == "enum") {
    for (const Node* choice : rules->choices->items()) add(shown(*choice));
  } else if (fault.keyword == "required") {
    add(shown(*fault.name));
  } else {
    for (const TypeName* type : types_of(fault.schema->kinds)) add(std::string(type->for_people));
  }
}

std::string accepted_by(std::span<const Fault> faults) {
  Phrases phrases;
  for (const Fault& fault : faults) add_accepted(phrases, fault);
  if (phrases.empty()) return "not be set, since `enum` is empty";
  return (faults.front().keyword == "required" ? "have " : "be ") + joined(std::move(phrases), " or ");
}

std::string bound_demand(const Fault& fault) {
  const Bound& bound = *std::ranges::find(fault.schema->scalar->bounds, fault.keyword, &Bound::keyword);
  const char* const inclusive = bound.is_upper ? "at most" : "at least";
  const char* const exclusive = bound.is_upper ? "less than" : "more than";
  return format("be {} {}", bound.is_exclusive ? exclusive : inclusive, bound.limit.node->text());
}

std::string count_demand(std::string_view keyword, const CountRange& range, std::string_view noun) {
  if (range.least == range.most) return "have exactly " + counted(range.least, noun);
  return keyword.starts_with("max") ? "have at most " + counted(range.most, noun)
                                    : "have at least " + counted(range.least, noun);
}

/// The usual `not`s have plain words: keys that exclude each other, and values or types that are ruled out.
std::string negated_demand(const Subschema& negated) {
  const Node& written = *negated.written;
  Phrases phrases;
  if (written.is_mapping() && written.size == 1) {
    const std::string_view keyword = written.entries()[0].key->text();
    if (keyword == "required" && negated.mapping != nullptr) {
      for (const auto& requirement : negated.mapping->required) phrases.push_back(shown(*requirement.name));
      return format("not have {}{}", phrases.size() == 2 ? "both " : "", joined(phrases, " and "));
    }
    if (keyword == "type" || ((keyword == "enum" || keyword == "const") && negated.in_place != nullptr))
      add_accepted(phrases, {keyword, &negated, nullptr});
  }
  return phrases.empty() ? "not fit what the schema rules out with `not`"
                         : "not be " + joined(phrases, " or ");
}

}  // namespace

std::string demand_of(const Fault& fault) {
  const std::string_view keyword = fault.keyword;
  const Subschema& schema = *fault.schema;
  if (!fault.alternatives.empty()) return accepted_by(fault.alternatives);
  if (keyword == "type" || keyword == "enum" || keyword == "const") return accepted_by({&fault, 1});
  if (keyword.ends_with("imum")) return bound_demand(fault);
  if (keyword == "multipleOf") return format("be a multiple of {}", schema.scalar->multiple_of->text());
  if (keyword == "pattern") return "match " + shown(*schema.scalar->pattern->written);
  if (keyword == "format") return format("be {}", schema.scalar->format->for_people);
  if (keyword.ends_with("Length")) return count_demand(keyword, schema.scalar->length, "character");
  if (keyword.ends_with("Properties")) return count_demand(keyword, schema.mapping->size, "key");
  if (keyword == "uniqueItems") return "not repeat an earlier item";
  if (keyword.ends_with("Items")) return count_demand(keyword, schema.list->size, "item");
  if (keyword.ends_with("ontains"))
    return count_demand(keyword, schema.list->contained, "item") + " of the sort that `contains` describes";
  if (keyword == "not") return negated_demand(*schema.in_place->negated);
  return fault.other != nullptr ? "fit only one of the forms in `oneOf`"
                                : format("fit one of the forms in `{}`", keyword);
}

}  // namespace lamina::schema
