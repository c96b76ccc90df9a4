#include "frontends/helm/coalesce.hpp"

#include <algorithm>

#include "value/format.hpp"

namespace lamina::helm {
namespace {

/// Whether nulls delete, or are kept for a later pass.
enum class Nulls : std::uint8_t { delete_keys, stay };

class Coalescer {
 public:
  Coalescer(Arena& arena, Nulls nulls)
      : arena_(arena), nulls_(nulls), global_(make_key(arena, "global")), bytes_at_start_(arena.bytes()) {}

  void chart(const Part& part, Draft values) {
    if (part.defaults != nullptr) add_defaults(part, values);
    for (const Part& inner : part.parts) {
      const Node* key = make_key(arena_, inner.key);
      const Node* own = values.node()->find(*key);
      if (own != nullptr && !own->is_mapping()) {
        fail(format("the values of the subchart `{}` must be a mapping, but this is {}", inner.key,
                    describe(*own)),
             {own->origin}, "write `{}` for none; only a `condition` or a tag turns a subchart off");
      }
      const Draft inner_values = open(values, key);
      pass_globals(values, inner_values);
      chart(inner, inner_values);
    }
  }

  /// The imports share the subcharts' tables, so a later one to the same place shows there too.
  const Node* imports(const Part& part, Draft values) {
    const Draft imported(arena_, Kind::mapping);
    for (const auto& [key, dependency] : part.dependencies) {
      const Node* own = values.node()->find(key);
      for (const auto& [child, parent, origin] : dependency->imports) {
        const Node* found = own != nullptr ? find_path(*own, child) : nullptr;
        if (found == nullptr || !found->is_mapping()) continue;
        Node* source = open(values, make_key(arena_, key)).node();
        for (const PathStep& step : child)
          source = open(Draft(arena_, *source), make_key(arena_, step.key)).node();
        if (source->size == 0) source = Draft(arena_, Kind::mapping, source->origin).node();
        check_limits(0, 0, parent.size() + found->depth, origin);
        for (auto step = parent.rbegin(); step != parent.rend(); ++step) {
          Draft outer(arena_, Kind::mapping, origin);
          outer.add(make_key(arena_, step->key, origin), source);
          source = outer.node();
        }
        share(imported, Draft(arena_, *source), origin, 0);
      }
    }
    const Draft result(arena_, *unshared(*values.node()));
    share(result, imported, {}, 0);
    return seal(result.node());
  }

 private:
  /// The table at a key, which is added if it is absent.
  Draft open(Draft parent, const Node* key) {
    Entry* entry = parent.find(*key);
    if (entry != nullptr) return open(entry->value);
    const Draft table(arena_, Kind::mapping);
    parent.add(key, table.node());
    return table;
  }

  Draft open(const Node*& table) {
    const Draft draft(arena_, *table);
    check_working_bytes(arena_.bytes() - bytes_at_start_, table->origin);
    table = draft.node();
    return draft;
  }

  /// Gives each key of `lower` what `meet` makes of its two values, or drops it for null. These keys come
  /// first, so that values keep their chart's order.
  template <typename Meet>
  void underlay(Draft table, const Node& lower, const Meet& meet) {
    if (table.node() == &lower) return;
    const Origin& origin = table.node()->origin;
    Draft result(arena_, Kind::mapping, origin.source != nullptr ? origin : lower.origin,
                 table.node()->size + lower.size);
    for (const auto& [key, below] : lower.entries()) {
      if (const Node* value = meet(*key, table.node()->find(*key), *below)) result.add(key, value);
    }
    for (const auto& [key, value] : table.entries()) {
      if (lower.find(*key) == nullptr) result.add(key, value);
    }
    result.node()->flags |= (table.node()->flags | lower.flags) & holds_marks;
    *table.node() = *result.node();
  }

  void add_defaults(const Part& part, const Draft& values) {
    const bool deletes = nulls_ == Nulls::delete_keys;
    underlay(
        values, *part.defaults, [&](const Node& key, const Node* above, const Node& below) -> const Node* {
          if (above == nullptr) return deletes ? without_nulls(below) : &below;
          if (above->is_null() && deletes) return nullptr;
          if (!above->is_mapping() || !below.is_mapping()) return above;
          // A null for a subchart waits for that chart's own defaults.
          const bool waits =
              !deletes || std::ranges::find(part.parts, key.text(), &Part::key) != part.parts.end();
          fill(open(above), waits ? below : *without_nulls(below), waits ? Nulls::stay : Nulls::delete_keys);
          return above;
        });
  }

  /// Here a null that has nothing to delete stays.
  void fill(const Draft& table, const Node& lower, Nulls nulls) {
    underlay(table, lower, [&](const Node& /*key*/, const Node* above, const Node& below) -> const Node* {
      if (above == nullptr) return &below;
      if (above->is_null() && !below.is_null() && nulls == Nulls::delete_keys) return nullptr;
      if (above->is_mapping() && below.is_mapping()) fill(open(above), below, nulls);
      return above;
    });
  }

  const Node* without_nulls(const Node& value) {
    if (value.is_null()) return nullptr;
    if (!value.is_mapping() || !value.has(holds_null)) return &value;
    Draft table(arena_, value);
    for (Entry& entry : table.entries()) entry.value = without_nulls(*entry.value);
    return table.seal();
  }

  /// The parent's globals win, unless only one of the two is a mapping.
  void pass_globals(const Draft& parent, const Draft& child) {
    const Node* passed = parent.node()->find(*global_);
    const Node* own = child.node()->find(*global_);
    if ((passed != nullptr && !passed->is_mapping()) || (own != nullptr && !own->is_mapping())) return;
    Draft globals = open(child, global_);
    if (passed == nullptr) return;
    if (own == nullptr) globals.node()->origin = passed->origin;
    for (auto& [key, value] : open(parent, global_).entries()) {
      const Node* below = globals.node()->find(*key);
      if (below != nullptr && below->is_mapping() != value->is_mapping()) continue;
      if (!value->is_mapping()) {
        globals.set(key, value);
        continue;
      }
      Draft copy(arena_, Kind::mapping, value->origin, value->size);
      for (auto& [inner_key, inner] : open(value).entries())
        copy.add(inner_key, inner->is_mapping() ? open(inner).node() : inner);
      if (below != nullptr) fill(copy, *below, Nulls::stay);
      globals.set(key, copy.node());
    }
  }

  /// `fill`, but the two share what is taken, and a null in `table` is written to `lower` too.
  void share(Draft table, Draft lower, const Origin& origin, std::size_t depth) {
    check_limits(++steps_, 0, depth, origin);
    if (table.node() == lower.node()) return;
    for (const auto& [key, value] : table.entries()) {
      if (value->is_null()) lower.set(key, value);
    }
    for (std::size_t index = 0; index < lower.node()->size; ++index) {
      if (lower.entries()[index].value->is_mapping()) open(lower.entries()[index].value);
      const auto [key, below] = lower.entries()[index];
      Entry* above = table.find(*key);
      if (above == nullptr) {
        if (holds(*below, *table.node(), origin)) fail("this imports a mapping into itself", {origin});
        table.add(key, below);
      } else if (above->value->is_mapping() && below->is_mapping()) {
        share(open(above->value), Draft(arena_, *below), origin, depth + 1);
      }
    }
  }

  const Node* unshared(const Node& value) {
    if (!value.has(draft)) return &value;
    check_limits(++steps_, 0, 0, value.origin);
    Draft copy(arena_, Kind::mapping, value.origin, value.size);
    copy.node()->flags |= value.flags & holds_marks;
    for (const auto& [key, inner] : value.entries()) copy.add(key, unshared(*inner));
    return copy.seal();
  }

  bool holds(const Node& value, const Node& table, const Origin& origin) {
    check_limits(++steps_, 0, 0, origin);
    return &value == &table ||
           (value.has(draft) && std::ranges::any_of(value.entries(), [&](const Entry& entry) {
              return holds(*entry.value, table, origin);
            }));
  }

  Arena& arena_;
  Nulls nulls_;
  const Node* global_;
  std::size_t bytes_at_start_;
  std::size_t steps_ = 0;
};

}  // namespace

const Node* coalesce(Arena& arena, const Part& part, const Node& given) {
  Draft values(arena, given);
  Coalescer(arena, Nulls::delete_keys).chart(part, values);
  check_limits(*values.seal());
  return values.node();
}

const Node* import_values(Arena& arena, const Part& part) {
  const Draft values(arena, Kind::mapping);
  Coalescer coalescer(arena, Nulls::stay);
  coalescer.chart(part, values);
  const Node* result = coalescer.imports(part, values);
  check_limits(*result);
  return result;
}

}  // namespace lamina::helm
