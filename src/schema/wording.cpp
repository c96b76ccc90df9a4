#include "schema/wording.hpp"

#include <algorithm>
#include <array>

#include "value/expression.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina::schema {
namespace {

constexpr std::size_t longest_description = 200;
constexpr std::size_t most_keys_listed = 8;
constexpr std::size_t most_sources = 4;

/// On one line. Empty if there is none, or it is long.
std::string short_description(const Node* schema) {
  const Node* description = schema != nullptr ? schema->find("description") : nullptr;
  if (description == nullptr || description->kind != Kind::string || description->size > longest_description)
    return {};
  std::string text(description->text());
  std::ranges::replace(text, '\n', ' ');
  text.erase(text.find_last_not_of(' ') + 1);
  return text;
}

std::span<const Node* const> sources_of(const Node& value) {
  return value.extra != nullptr ? value.extra->made_from : std::span<const Node* const>{};
}

bool is_copy(const Node& value) { return sources_of(value).size() == 1 && copied_reference(value); }

class Wording {
 public:
  Wording(const Fault& fault, const KeyPath& at, Schema::Data data)
      : fault_(fault),
        value_(*fault.value),
        is_fact_(data == Schema::Data::facts),
        violation_{at, fault.keyword} {
    bool is_in_secret = false;
    for (const auto& [parent, position, is_declared] : fault.path) {
      is_in_secret = is_in_secret || parent->has(secret | sensitive);
      if (parent->is_list()) {
        violation_.key.push_back({{}, position});
      } else {
        const bool is_shown = is_declared || !is_in_secret;  // the keys of a secret are a part of it
        violation_.key.push_back(
            {std::string(is_shown ? name_of(*parent->entries()[position].key) : "<hidden>")});
      }
    }
    said().places.emplace_back(value_.origin);
  }

  Violation build() {
    const Node* described = fault_.referrer->written;
    if (fault_.is_refused) {
      word_refusal();
    } else if (fault_.name != nullptr && fault_.keyword != "oneOf") {
      word_missing_key();
      const Node* properties = fault_.schema->written->find("properties");
      described = properties != nullptr ? properties->find(fault_.name->text()) : nullptr;
    } else {
      word_demand();
      if (short_description(described).empty()) described = fault_.schema->written;
    }
    if (fault_.subject == Fault::Subject::value) add_sources();
    if (std::string description = short_description(described); !description.empty())
      said().notes.push_back(std::move(description));
    add_rule();
    if (fault_.subject == Fault::Subject::key_name) violation_.keyword = "propertyNames";
    return std::move(violation_);
  }

 private:
  Diagnostic& said() { return violation_.diagnostic; }

  [[nodiscard]] std::string subject() const {
    if (violation_.key.empty()) return is_fact_ ? "the facts" : "the configuration";
    return format("{}{}`{}`", fault_.subject == Fault::Subject::key_name ? "the name of " : "",
                  is_fact_ ? "the fact " : "", to_string(violation_.key));
  }

  void word_refusal() {
    const bool is_unknown =
        fault_.keyword == "additionalProperties" || fault_.keyword == "unevaluatedProperties";
    said().title = is_unknown
                       ? format("unknown {} `{}`", is_fact_ ? "fact" : "key", to_string(violation_.key))
                       : subject() + " is not allowed";
    if (!is_unknown) return;
    const std::vector<std::string_view> known = declared_keys(*fault_.schema);
    const std::string& key = violation_.key.back().key;
    // A branch that does not apply may declare this very key.
    if (std::ranges::count(known, key) != 0) {
      said().title = subject() + " is not allowed with these other values";
    } else if (!known.empty()) {
      said().hint = known.size() <= most_keys_listed ? hint_among(key, known) : did_you_mean(key, known);
    }
  }

  void word_missing_key() {
    violation_.is_missing_key = true;
    violation_.key.push_back({std::string(fault_.name->text())});
    said().title = subject() + " is missing";
    if (fault_.other != nullptr) said().title += format(", and `{}` needs it", fault_.other->text());
    const bool is_top_level = violation_.key.size() == 1;
    // No line holds the top level. Its own place is each host's file, but its first key is likely shared.
    if (is_top_level && !is_fact_ && value_.size > 0 &&
        value_.entries().front().key->origin.source != value_.origin.source)
      said().places.front() = value_.entries().front().key->origin;
    said().places.front().label = is_top_level ? "expected at the top level" : "expected in here";
    const std::array wanted{fault_.name->text()};
    for (const auto& [key, value] : value_.entries()) {
      if (fault_.schema->mapping->properties.find(*key).schema != nullptr || is_copied_key(*key) ||
          did_you_mean(key->text(), wanted).empty())
        continue;
      if (value->origin == said().places.front().origin) said().places.clear();
      said().places.emplace_back(value->origin, "is this a misspelling of it?");
      break;
    }
  }

  void word_demand() {
    said().title = format("{} must {}", subject(), demand_of(fault_));
    const auto faults = fault_.alternatives.empty() ? std::span(&fault_, 1) : std::span(fault_.alternatives);
    if (fault_.subject == Fault::Subject::value &&
        std::ranges::all_of(faults, [&](const Fault& fault) { return wants_other_kind(fault); }))
      word_kind(faults);
    if (said().hint.empty() && value_.has(unsettled))
      said().hint =
          "it is read as decimal despite its leading zero; for octal, start it with `0o` or name a dialect";
    if (fault_.keyword == "uniqueItems") said().places.emplace_back(fault_.other->origin, "the earlier one");
    if (fault_.keyword == "oneOf" && fault_.other != nullptr) {
      said().notes.push_back(
          format("it fits both {} and {}", to_string(fault_.name->origin), to_string(fault_.other->origin)));
    }
  }

  /// The kinds of value that could mend a fault of `type`, `enum` or `const`; any for the other keywords.
  static Kinds wanted_kinds(const Fault& fault) {
    if (fault.keyword == "type") return fault.schema->kinds;
    if (fault.keyword != "enum" && fault.keyword != "const") return any_kind;
    const InPlaceRules& rules = *fault.schema->in_place;
    Kinds kinds = 0;
    for (const Node* choice :
         fault.keyword == "enum" ? rules.choices->items() : std::span(&rules.constant, 1))
      kinds |= choice->is_number() ? number_kinds : kind_bit(choice->kind);
    return kinds;
  }

  [[nodiscard]] bool wants_other_kind(const Fault& fault) const {
    return (wanted_kinds(fault) & kind_bit(value_.kind)) == 0;
  }

  void word_kind(std::span<const Fault> faults) {
    Kinds wanted = 0;
    for (const Fault& fault : faults) wanted |= wanted_kinds(fault);
    const bool lacks_integer = value_.kind == Kind::real && (wanted & kind_bit(Kind::integer)) != 0;
    said().title += format(", but is {}", lacks_integer ? "a decimal number" : describe(value_));
    const bool is_bare = value_.style == Style::plain && !value_.is_computed() && value_.size > 0;
    if (value_.is_scalar() && is_bare && (wanted & kind_bit(Kind::string)) != 0)
      said().hint = "put it in quotes to make it a string";
  }

  /// Where a reference's result came from, and the references that copied a parent of the value.
  void add_sources() {
    const Node* result = &value_;
    for (std::size_t count = 0; count < limits::chain && is_copy(*result); ++count)
      result = sources_of(*result).front();
    const auto parts = sources_of(*result);
    if (result != &value_) said().places.emplace_back(result->origin, "its value comes from here");
    for (const Node* part : parts.first(std::min(parts.size(), most_sources)))
      said().places.emplace_back(part->origin, "a part of it comes from here");
    for (const Descent& step : fault_.path) {
      if (!sources_of(*step.parent).empty())
        said().places.emplace_back(step.parent->origin, "copied by this");
    }
  }

  void add_rule() {
    const Node* keyword = fault_.schema->written->find(fault_.keyword);
    const Origin& origin = (keyword != nullptr ? keyword : fault_.schema->written)->origin;
    // What nobody wrote, such as the result of no layers, has no better place than the rule.
    if (said().places.front().source == nullptr) {
      said().places.front() = Place(origin, "the rule");
      if (fault_.choice.empty()) return;
    }
    std::string note = "the rule is at " + to_string(origin);
    if (!fault_.choice.empty())
      note += format(", in the nearest of the {} in `{}`", counted(fault_.branches, "form"), fault_.choice);
    said().notes.push_back(std::move(note));
  }

  const Fault& fault_;
  const Node& value_;
  bool is_fact_;
  Violation violation_;
};

}  // namespace

Violation put_in_words(const Fault& fault, const KeyPath& at, Schema::Data data) {
  return Wording(fault, at, data).build();
}

}  // namespace lamina::schema
