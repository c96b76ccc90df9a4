#include "model/facts.hpp"

#include <algorithm>
#include <charconv>

#include "merge/fold.hpp"
#include "merge/required.hpp"
#include "read/glob.hpp"
#include "read/scalar.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_described_items = 8;

const Node* with_real_nulls(Arena& arena, const Node& node) {
  if (!node.has(holds_null)) return &node;
  if (node.is_null()) {
    Node* null = shallow_copy(arena, node);
    null->flags &= ~holds_null;
    return null;
  }
  Draft copy(arena, node);
  for (Entry& entry : copy.entries()) entry.value = with_real_nulls(arena, *entry.value);
  return copy.seal();
}

// Salt looks inside a list's mappings before it counts the items.
const Node* find_in_list(const Node& list, std::string_view step) {
  std::ptrdiff_t index = 0;
  const auto [end, error] = std::from_chars(step.begin(), step.end(), index);
  const bool is_index = error == std::errc{} && end == step.end();
  for (const Node* item : list.items()) {
    if (!item->is_mapping()) continue;
    for (const auto& [key, value] : item->entries()) {
      if (key->text() == step && (key->kind == Kind::integer) == is_index) return value;
    }
  }
  if (index < 0) index += list.size;
  return is_index && index >= 0 && index < list.size ? list.items()[index] : nullptr;
}

std::string short_text(const Node& fact) {
  if (fact.is_null()) return "null";
  return std::string(fact.is_scalar() ? fact.text() : describe(fact));
}

}  // namespace

const Node& unwrap_grains(const Node& written, bool is_whole_file) {
  const Node* inner = is_whole_file && written.size == 1 ? written.find("local") : nullptr;
  return inner != nullptr && inner->is_mapping() ? *inner : written;
}

const Node* with_id(Arena& arena, const Node& facts, std::string_view name) {
  Draft named(arena, facts);
  named.set(make_key(arena, "id", facts.origin), make_string(arena, name, facts.origin));
  return named.seal();
}

const Node* as_facts(Arena& arena, const Node& facts, const DocumentPtr& file) {
  if (facts.is_null()) return make_mapping(arena, {}, facts.origin);
  if (!facts.is_mapping()) {
    const bool is_silent = facts.kind == Kind::string && facts.text().starts_with("Minion did not return");
    fail(is_silent ? "there are no facts: the minion did not return"
                   : format("facts must be a mapping, but this is {}", describe(facts)),
         {facts.origin});
  }
  if (facts.has(holds_deferred)) {
    const Node& deferred = first_deferred(facts);
    Failure failure({{format("a fact cannot be {}", describe(deferred)), {deferred.origin}}});
    if (file != nullptr) add_include_chains(failure, {file});
    throw Failure(std::move(failure));
  }
  Rewrites stripped;
  return strip_steering(arena, facts, stripped);
}

const Node* override_facts(Arena& arena, const Node& facts, const Node& overrides) {
  Fold fold(arena, &facts);
  fold.add({with_real_nulls(arena, overrides), Rules::patch});
  return fold.result();
}

std::string python_text(const Node& node, bool is_nested) {
  if (node.is_null()) return "None";
  if (node.kind == Kind::boolean && is_nested) return is_true(node) ? "True" : "False";
  if (node.is_scalar())
    return node.kind == Kind::string && is_nested ? format("'{}'", node.text()) : std::string(node.text());
  std::string text = node.is_list() ? "[" : "{";
  for (std::size_t at = 0; at < node.size; ++at) {
    if (at > 0) text += ", ";
    if (node.is_mapping()) text += python_text(*node.entries()[at].key, true) + ": ";
    text += python_text(*node.child(at), true);
  }
  return text + (node.is_list() ? "]" : "}");
}

const Node* find_salt_fact(const Node& facts, std::string_view name, char delimiter) {
  for (const Node* node = &facts;;) {
    const std::string_view step = name.substr(0, name.find(delimiter));
    node = node->is_list() ? find_in_list(*node, step) : node->find(step);
    if (node == nullptr || step.size() == name.size()) return node;
    name.remove_prefix(step.size() + 1);
  }
}

KeyPath fact_path(const std::string& name) {
  try {
    return parse_key_path(name);
  } catch (const Failure&) {
    return {{name}};
  }
}

std::span<const Node* const> items_of(const Node* const& fact) {
  return fact->is_list() ? fact->items() : std::span(&fact, 1);
}

bool matches_fact(const Node& glob, const Node& fact, Dialect dialect) {
  if (fact.kind == Kind::boolean) {
    const bool is_bare = glob.style == Style::plain || glob.kind == Kind::boolean;
    if (is_bare ? read_boolean(glob.text(), dialect) == is_true(fact)
                : glob.text() == python_text(fact, true))
      return true;
  }
  const std::string_view pattern = glob.is_null() && fact.is_null() ? "None" : glob.text();
  return fact.is_scalar() && !fact.is_null() ? matches_text(pattern, fact.text())
                                             : matches_text(pattern, python_text(fact, false));
}

std::string describe_fact(std::string_view name, const Node& fact, const Node* item) {
  if (!fact.is_list()) return format("{} is {}", name, short_text(fact));
  if (item != nullptr) return format("{} has {}", name, short_text(*item));
  std::string items;
  for (std::size_t at = 0; at < std::min<std::size_t>(fact.size, most_described_items); ++at) {
    items += (at > 0 ? ", " : "") + short_text(*fact.items()[at]);
  }
  return format("{} is [{}{}]", name, items, fact.size > most_described_items ? ", ..." : "");
}

}  // namespace lamina
