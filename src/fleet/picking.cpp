#include "fleet/picking.hpp"

#include <algorithm>
#include <numeric>

#include "model/facts.hpp"
#include "read/paths.hpp"
#include "value/build.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina {
namespace {

struct HostFilter {
  KeyPath fact;
  const Node* glob;
  std::string_view text;
  bool is_known = false;  ///< some host has the fact
  bool is_met = false;    ///< some host's fact matches
};

HostFilter parse_filter(Arena& arena, std::string_view text) {
  const std::size_t equals = find_outside_quotes(text, '=');
  if (equals == std::string_view::npos || equals == 0)
    fail(format("--where expects FACT=GLOB, but saw `{}`", text));
  Node* glob = make_string(arena, text.substr(equals + 1));
  glob->style = Style::plain;
  return {parse_key_path(text.substr(0, equals)), glob, text};
}

bool passes(const Node& facts, std::vector<HostFilter>& filters, Dialect dialect) {
  bool passes_all = true;
  for (HostFilter& filter : filters) {
    const Node* fact = find_path(facts, filter.fact);
    filter.is_known |= fact != nullptr;
    const auto items = fact != nullptr && !fact->is_null() ? items_of(fact) : std::span<const Node* const>{};
    const bool is_met = std::any_of(items.begin(), items.end(), [&](const Node* item) {
      return matches_fact(*filter.glob, *item, dialect);
    });
    filter.is_met |= is_met;
    passes_all &= is_met;
  }
  return passes_all;
}

[[noreturn]] void fail_unknown_host(const HostSource& inventory, const std::string& name) {
  std::vector<std::string_view> names;
  std::string hint = is_glob(name) ? format("`--where 'id={}'` picks hosts by a glob", name) : "";
  const bool is_file = !with_other_yaml_ending(name).empty();
  const std::string stem = name.substr(0, name.size() - (is_file ? extension_of(name).size() : 0));
  for (std::size_t index = 0; index < inventory.size(); ++index) {
    names.emplace_back(inventory.name(index));
    // A host may lack its domain, and a job its folder; or a job may have been named by its file.
    const bool is_meant = names.back().starts_with(name + '.') || base_name(names.back()) == base_name(stem);
    if (hint.empty() && is_meant) hint = format("did you mean `{}`?", names.back());
  }
  if (hint.empty()) hint = did_you_mean(name, names);
  if (!inventory.advice_on_others().empty()) add_listed(hint, inventory.advice_on_others(), " Or, ");
  fail(format("the inventory has no host `{}`", name), {}, hint);
}

std::string unknown_fact_hint(const Node& facts, const HostFilter& filter) {
  const std::string name = to_string(filter.fact);
  if (filter.text.find("!=") != std::string_view::npos)
    return "--where has no `!=`; give a glob that the wanted hosts match";
  if (find_salt_fact(facts, name) != nullptr) return "name a nested fact with dots, as in `os.family`";
  return missing_key_hint(facts, filter.fact);
}

// Facts may be secret, so the hosts' own values are not suggested.
[[noreturn]] void fail_without_match(const std::vector<HostFilter>& filters, const Node* some_facts) {
  if (some_facts == nullptr) fail("no host matches --where: the inventory is empty");
  for (const HostFilter& filter : filters) {
    if (filter.is_known) continue;
    fail(format("no host matches --where: none has the fact `{}`", to_string(filter.fact)), {},
         unknown_fact_hint(*some_facts, filter));
  }
  for (const HostFilter& filter : filters) {
    if (filter.is_met) continue;
    fail(format("no host matches --where {}", filter.text), {},
         "the one glob must match the whole fact, or a whole item of a list; `*` stands for any text");
  }
  fail("no host matches every --where", {}, "each matches some host, but a host must match them all");
}

}  // namespace

std::vector<std::size_t> pick_hosts(const HostSource& inventory, const Inputs& inputs, Dialect dialect) {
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
      last_facts = inventory.host(index).facts;
      return !passes(*last_facts.root, filters, dialect);
    } catch (const Failure&) {
      return false;  // It might have matched, so it is picked, and fails in its turn.
    }
  });
  if (!picked.empty() || inputs.may_pick_none) return picked;
  fail_without_match(filters, last_facts.root);
}

}  // namespace lamina
