#include <algorithm>
#include <array>

#include "read/scalar.hpp"
#include "schema/formats.hpp"
#include "schema/keyword_value.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina::schema {
namespace {

using Given = const KeywordValue&;

void read_bound(Given given) {
  const bool is_upper = given.name == "maximum";
  const Node* exclusive = given.schema.written->find(is_upper ? "exclusiveMaximum" : "exclusiveMinimum");
  const bool is_exclusive = exclusive != nullptr && exclusive->kind == Kind::boolean && is_true(*exclusive);
  given.scalar().bounds.push_back({given.name, given.number(), is_upper, is_exclusive});
}

void read_exclusive_bound(Given given) {
  // In draft 4 it is a flag on `minimum` or `maximum`.
  const bool may_be_flag = given.edition() == Edition::draft4 || given.edition() == Edition::unstated;
  if (may_be_flag && given.node.kind == Kind::boolean) return;
  given.scalar().bounds.push_back({given.name, given.number(), given.name == "exclusiveMaximum", true});
}

void read_multiple(Given given) {
  given.expect(given.number().nearest > 0, "a number above 0");
  given.scalar().multiple_of = &given.node;
}

void read_pattern(Given given) {
  given.scalar().pattern = {&given.node, compile_pattern(given.text(), given.node.origin)};
}

void read_format(Given given) {
  const Format* known = given.edition() <= Edition::draft7 ? find_format(given.text()) : nullptr;
  if (known != nullptr) given.scalar().format = known;
}

void read_enum(Given given) {
  given.expect(given.node.is_list(), "a list of values");
  given.in_place().choices = &given.node;
}

void read_items(Given given) {
  if (!given.node.is_list()) {
    given.list().other_items = given.subschema();
    return;
  }
  given.expect(given.edition() != Edition::draft2020, "a schema",
               "draft 2020-12 calls a list of them `prefixItems`");
  if (given.node.size > 0) given.list().first_items = given.subschemas();
  given.list().first_keyword = "items";
  given.list().other_keyword = "additionalItems";
}

void read_additional_items(Given given) {
  const Node* items = given.schema.written->find("items");
  if (items != nullptr && items->is_list()) given.list().other_items = given.subschema();
}

void read_contains(Given given) {
  given.list().contains = given.subschema();
  given.list().contains_evaluates = given.edition() >= Edition::draft2020;
}

void read_properties(Given given) {
  PropertyTable& table = given.mapping().properties;
  table.reserve(given.entries());
  for (const auto& [key, value] : given.entries()) table.add(*key, given.part(*value).subschema());
}

void read_pattern_properties(Given given) {
  for (const auto& [key, value] : given.entries()) {
    given.mapping().by_pattern.emplace_back(Pattern{key, compile_pattern(key->text(), value->origin)},
                                            given.part(*value).subschema());
  }
}

void read_required(Given given) {
  for (const Node* key : given.key_names()) given.mapping().required.push_back({given.name, key});
}

void read_dependencies(Given given) {
  for (const auto& [key, value] : given.entries()) {
    if (given.name == "dependentRequired" || (given.name == "dependencies" && value->is_list())) {
      for (const Node* needed : given.part(*value).key_names())
        given.mapping().required.push_back({given.name, needed, key});
    } else {
      given.in_place().if_key_present.emplace_back(key, given.part(*value).subschema());
    }
  }
}

void read_all_of(Given given) {
  for (const Subschema* part : given.subschemas()) given.in_place().all_of.push_back(part);
}

void read_reference(Given given) {
  const std::string_view text = given.text();
  const Subschema* target = given.compiler.referred(given.node, given.schema);
  if (target == nullptr) return;
  // A dynamic reference is an ordinary one unless it first lands on a dynamic anchor.
  const std::string_view anchor = text.substr(std::min(text.find('#'), text.size() - 1) + 1);
  if (given.name == "$ref" || !target->resource->dynamic_anchors.contains(anchor))
    return given.in_place().all_of.push_back(target);
  given.in_place().dynamic_default = target;
  given.in_place().dynamic_anchor = anchor;
  given.compiler.note_dynamic_reference();
}

struct Keyword {
  std::string_view name;
  Edition since;
  void (*read)(Given);
};

using enum Edition;

constexpr auto keywords = std::to_array<Keyword>({
    {"type", draft4, [](Given it) { it.schema.kinds = it.kinds(); }},
    {"properties", draft4, read_properties},
    {"additionalProperties", draft4, [](Given it) { it.mapping().other_keys = it.subschema(); }},
    {"patternProperties", draft4, read_pattern_properties},
    {"propertyNames", draft6, [](Given it) { it.mapping().names = it.subschema(); }},
    {"required", draft4, read_required},
    {"minProperties", draft4, [](Given it) { it.mapping().size.least = it.count(); }},
    {"maxProperties", draft4, [](Given it) { it.mapping().size.most = it.count(); }},
    {"dependencies", draft4, read_dependencies},
    {"dependentRequired", draft2019, read_dependencies},
    {"dependentSchemas", draft2019, read_dependencies},
    {"unevaluatedProperties", draft2019, [](Given it) { it.in_place().unevaluated_keys = it.subschema(); }},

    {"items", draft4, read_items},
    {"prefixItems", draft2020, [](Given it) { it.list().first_items = it.subschemas(); }},
    {"additionalItems", draft4, read_additional_items},
    {"minItems", draft4, [](Given it) { it.list().size.least = it.count(); }},
    {"maxItems", draft4, [](Given it) { it.list().size.most = it.count(); }},
    {"uniqueItems", draft4, [](Given it) { it.list().is_unique = it.flag(); }},
    {"contains", draft6, read_contains},
    {"minContains", draft2019, [](Given it) { it.list().contained.least = it.count(); }},
    {"maxContains", draft2019, [](Given it) { it.list().contained.most = it.count(); }},
    {"unevaluatedItems", draft2019, [](Given it) { it.in_place().unevaluated_items = it.subschema(); }},

    {"enum", draft4, read_enum},
    {"const", draft6, [](Given it) { it.in_place().constant = &it.node; }},
    {"minimum", draft4, read_bound},
    {"maximum", draft4, read_bound},
    {"exclusiveMinimum", draft4, read_exclusive_bound},
    {"exclusiveMaximum", draft4, read_exclusive_bound},
    {"multipleOf", draft4, read_multiple},
    {"minLength", draft4, [](Given it) { it.scalar().length.least = it.count(); }},
    {"maxLength", draft4, [](Given it) { it.scalar().length.most = it.count(); }},
    {"pattern", draft4, read_pattern},
    {"format", draft4, read_format},

    {"$ref", draft4, read_reference},
    {"$recursiveRef", draft2019, read_reference},
    {"$dynamicRef", draft2020, read_reference},
    {"allOf", draft4, read_all_of},
    {"anyOf", draft4, [](Given it) { it.in_place().any_of = it.subschemas(); }},
    {"oneOf", draft4, [](Given it) { it.in_place().one_of = it.subschemas(); }},
    {"not", draft4, [](Given it) { it.in_place().negated = it.subschema(); }},
    {"if", draft7, [](Given it) { it.in_place().condition = it.subschema(); }},
    {"then", draft7, [](Given it) { it.in_place().then = it.subschema(); }},
    {"else", draft7, [](Given it) { it.in_place().otherwise = it.subschema(); }},
});

/// Any unknown keyword is allowed, so a misspelt one would silently check nothing.
void advise_on_unknown(const Entry& entry, Compiler& compiler) {
  constexpr auto comments =
      std::to_array<std::string_view>({"description", "title", "default", "$defs", "$id"});
  const std::string_view name = entry.key->text();
  if (std::ranges::count(comments, name) != 0 || !compiler.may_advise()) return;
  std::vector<std::string_view> names;
  for (const Keyword& keyword : keywords) {
    // `note` and `when` are no misspellings of `not` and `then`.
    if (keyword.name.size() > 3 && keyword.name != "then") names.push_back(keyword.name);
  }
  if (std::string near = did_you_mean(name, names); !near.empty())
    compiler.advise(
        {format("`{}` is no keyword, so it checks nothing", name), {entry.value->origin}, std::move(near)});
}

}  // namespace

void read_keywords(Subschema& schema, Compiler& compiler) {
  const Node& written = *schema.written;
  if (written.kind == Kind::boolean) {
    schema.kinds = is_true(written) ? any_kind : 0;
    return;
  }
  if (!written.is_mapping()) {
    fail("a schema must be a mapping, true or false", {{written.origin, std::string(describe(written))}},
         written.kind == Kind::string ? "name a type as in `{type: string}`" : "");
  }
  const Edition edition = schema.resource->edition;
  const bool is_only_reference = edition <= draft7 && written.find("$ref") != nullptr;
  for (const Entry& entry : written.entries()) {
    const auto* keyword = std::ranges::find(keywords, entry.key->text(), &Keyword::name);
    if (keyword == keywords.end()) {
      advise_on_unknown(entry, compiler);
    } else if (keyword->since > edition) {
      if (!compiler.may_advise()) continue;
      compiler.advise({format("`{}` checks nothing in the draft that `$schema` names", keyword->name),
                       {entry.value->origin},
                       "name a later one"});
    } else if (!is_only_reference || keyword->name == "$ref") {
      keyword->read({keyword->name, *entry.value, schema, compiler});
    }
  }
}

}  // namespace lamina::schema
