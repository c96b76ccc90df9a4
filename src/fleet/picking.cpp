#include "fleet/picking.hpp"

#include <algorithm>
#include <numeric>

#include "layers/facts.hpp"
#include "value/build.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina {
namespace {

struct HostFilter {
  KeyPath fact;
  const Node* glob;
  bool is_known = false;  ///< some host has the fact
};

HostFilter parse_filter(Arena& arena, std::string_view text) {
  const std::size_t equals = find_outside_quotes(text, '=');
  if (equals == std::string_view::npos) fail(format("--where expects FACT=GLOB, but saw `{}`", text));
  Node* glob = make_string(arena, text.substr(equals + 1));
  glob->style = Style::plain;
  return {parse_key_path(text.substr(0, equals)), glob};
}

bool passes(const Node& facts, std::vector<HostFilter>& filters, Dialect dialect) {
  bool passes_all = true;
  for (HostFilter& filter : filters) {
    const Node* fact = find_path(facts, filter.fact);
    filter.is_known |= fact != nullptr;
    const auto items = fact != nullptr && !fact->is_null() ? items_of(fact) : std::span<const Node* const>{};
    passes_all &= std::any_of(items.begin(), items.end(),
                              [&](const Node* item) { return matches_fact(*filter.glob, *item, dialect); });
  }
  return passes_all;
}

[[noreturn]] void fail_unknown_host(const Inventory& inventory, const std::string& name) {
  std::vector<std::string_view> names;
  std::string hint;
  for (std::size_t index = 0; index < inventory.size(); ++index) {
    names.emplace_back(inventory.name(index));
    if (hint.empty() && names.back().starts_with(name + '.'))
      hint = format("did you mean `{}`?", names.back());
  }
  fail(format("the inventory has no host `{}`", name), {}, hint.empty() ? did_you_mean(name, names) : hint);
}

}  // namespace

std::vector<std::size_t> pick_hosts(const Inventory& inventory, const Inputs& inputs, Dialect dialect) {
  std::vector<std::size_t> picked(inputs.host ? 0 : inventory.size());
  std::iota(picked.begin(), picked.end(), 0);
  if (inputs.host) {
    if (const auto index = inventory.find(*inputs.host)) picked.push_back(*index);
    if (picked.empty() && !inputs.may_pick_none) fail_unknown_host(inventory, *inputs.host);
  }
  if (inputs.where.empty()) return picked;

  Arena arena;
  std::vector<HostFilter> filters;
  for (const std::string& text : inputs.where) filters.push_back(parse_filter(arena, text));
  Tree last_facts;
  std::erase_if(picked, [&](std::size_t index) {
    try {
      last_facts = inventory.facts(index);
      return !passes(*last_facts.root, filters, dialect);
    } catch (const Failure&) {
      return false;  // It might have matched, so it is picked, and fails in its turn.
    }
  });
  if (!picked.empty() || inputs.may_pick_none) return picked;
  for (const HostFilter& filter : filters) {
    if (filter.is_known || last_facts.root == nullptr) continue;
    fail(format("no host matches --where: none has the fact `{}`", to_string(filter.fact)), {},
         missing_key_hint(*last_facts.root, filter.fact));
  }
  fail("no host matches --where");
}

}  // namespace lamina
