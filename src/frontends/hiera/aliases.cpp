#include "frontends/hiera/aliases.hpp"

#include "frontends/hiera/rebuild.hpp"

namespace lamina::hiera {
namespace {

/// A copy takes memory too, so it counts as several values.
constexpr std::size_t work_for_copy = 4;

const Node* mark_scalars(Arena& arena, Budget& budget, const Node& value, const Expression& alias) {
  if (value.has(Flag::sensitive)) return &value;
  budget.work(work_for_copy, value.origin);
  if (!value.is_scalar())
    return map_values(arena, value,
                      [&](const Node& child) { return mark_scalars(arena, budget, child, alias); });
  Node* copy = shallow_copy(arena, value);
  copy->flags |= Flag::holds_marks;
  copy->extra = arena.make(Extra{.expression = &alias, .made_from = {arena.make(&value), 1}});
  return copy;
}

}  // namespace

const Node* spread_aliases(Arena& arena, Budget& budget, const Node& value) {
  if (value.is_scalar() || value.has(Flag::sensitive) || !value.has(Flag::holds_marks)) return &value;
  if (const Expression* alias = value.expression())
    return mark_scalars(arena, budget, *spread_aliases(arena, budget, *value.extra->made_from.front()),
                        *alias);
  budget.work(value.size, value.origin);
  return map_values(arena, value, [&](const Node& child) { return spread_aliases(arena, budget, child); });
}

}  // namespace lamina::hiera
