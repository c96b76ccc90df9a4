#include "report/diff/differences.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "read/equality.hpp"

namespace lamina {
namespace {

/// What one side of a diff hides. If the other side has it under another key, it is the same secret.
class HiddenScalars {
 public:
  explicit HiddenScalars(Arena& arena) : arena_(arena) {}

  void add(const Node& value, const Node& shown) {
    if (&shown == &value) return;
    if (value.is_collection()) {
      for (std::size_t at = 0; at < value.size; ++at)
        add(*value.child(at), shown.kind == value.kind ? *shown.child(at) : shown);
    } else if (is_telling(value) && shown.is_scalar() && shown.text() != value.text()) {
      std::string_view& known = shown_texts_[value.text()];
      if (known != hidden_text) known = shown.text();
      for (const auto [begin, end] : find_secrets(value.text()))
        shown_texts_[value.text().substr(begin, end - begin)] = hidden_text;
    }
  }

  /// It is `shown` itself if that shows none of them.
  [[nodiscard]] const Node* hide_in(const Node& value, const Node& shown) const {
    if (shown_texts_.empty()) return &shown;
    if (!value.is_collection()) return hide_scalar(value, shown);
    if (shown.kind != value.kind) return &shown;
    if (value.is_list()) {
      std::vector<const Node*> items(shown.items().begin(), shown.items().end());
      for (std::size_t at = 0; at < value.size; ++at) items[at] = hide_in(*value.child(at), *items[at]);
      return std::ranges::equal(items, shown.items()) ? &shown : make_list(arena_, items, shown.origin);
    }
    std::vector<Entry> entries(shown.entries().begin(), shown.entries().end());
    for (std::size_t at = 0; at < value.size; ++at)
      entries[at].value = hide_in(*value.child(at), *entries[at].value);
    const bool is_same = std::ranges::equal(entries, shown.entries(), {}, &Entry::value, &Entry::value);
    return is_same ? &shown : make_mapping(arena_, entries, shown.origin);
  }

 private:
  /// Switches and very short values are equal by chance.
  static bool is_telling(const Node& value) {
    constexpr std::size_t shortest = 4;
    return (value.kind == Kind::string || value.is_number()) && value.text().size() >= shortest;
  }

  [[nodiscard]] const Node* hide_scalar(const Node& value, const Node& shown) const {
    const auto found = is_telling(value) ? shown_texts_.find(value.text()) : shown_texts_.end();
    if (found == shown_texts_.end() || found->second == shown.text() || shown.text() == hidden_text)
      return &shown;
    // If each side hides a different part, neither part may show.
    return make_string(arena_, shown.text() == value.text() ? found->second : hidden_text, shown.origin);
  }

  Arena& arena_;
  std::map<std::string_view, std::string_view> shown_texts_;  ///< by the true texts
};

struct VeiledPair {
  KeyPath path;
  std::string shown_key;
  std::array<Veiled, 2> sides;
};

void hide_moved_secrets(std::span<VeiledPair> pairs, const Redactor& secrets, Arena& arena,
                        const std::array<const Node*, 2>& roots) {
  std::array hidden{HiddenScalars(arena), HiddenScalars(arena)};
  for (const VeiledPair& pair : pairs) {
    for (std::size_t at = 0; at < roots.size(); ++at) {
      if (const Veiled& side = pair.sides.at(at); side.value != nullptr)
        hidden.at(at).add(*side.value, *side.shown);
    }
  }
  for (VeiledPair& pair : pairs) {
    for (std::size_t at = 0; at < roots.size(); ++at) {
      Veiled& side = pair.sides.at(at);
      if (side.value == nullptr) continue;
      if (const Node* safer = hidden.at(1 - at).hide_in(*side.value, *side.shown); safer != side.shown)
        side.shown = secrets.redact(arena, pair.path, *safer, roots.at(at));
    }
  }
}

}  // namespace

Veiled veil_like(const Veiled& side, const Veiled& other) {
  const bool is_secret = other.shown != other.value && other.shown.is_hidden();
  if (!is_secret || side.value == nullptr || side.value->is_null() || side.value->kind == Kind::boolean)
    return side;
  // That a password gives way to a placeholder is worth seeing.
  if (side.value->kind == Kind::string && side.value->text().find_first_of("{$") != std::string_view::npos &&
      find_secrets(side.value->text(), Secrecy::contents).empty())
    return side;
  const bool is_veiled_inside = !side.value->is_scalar() && !equivalent(*side.shown, *side.value);
  return is_veiled_inside ? side : Veiled{side.value, other.shown};
}

void find_differences(ResultComparer& comparer, const Redactor& secrets, Arena& arena, const Node& before,
                      const Node& after, const DifferenceVisitor& visit) {
  std::vector<VeiledPair> pairs;
  comparer.compare(
      before, after, [&](std::span<const ResultComparer::Hop> hops, const Node* from, const Node* to) {
        KeyPath path;
        for (const auto& hop : hops) path.push_back({std::string(hop.key->text())});
        const auto veil = [&](const Node* value, const Node& root) {
          return Veiled{value, value != nullptr ? secrets.redact(arena, path, *value, &root) : Shown()};
        };
        const Veiled old_side = veil(from, before);
        const Veiled new_side = veil(to, after);
        KeyPath shown = path;
        for (std::size_t at = 0; at < hops.size(); ++at) {
          const Node* key = hops[at].key;
          if (!is_copied_key(*key)) continue;
          for (const Node* root : {&before, &after})
            key = secrets.redact_key(arena, *key, hops[at].position, root);
          shown[at].key = key->text();
        }
        pairs.push_back({std::move(path),
                         to_string(shown),
                         {veil_like(old_side, new_side), veil_like(new_side, old_side)}});
      });
  hide_moved_secrets(pairs, secrets, arena, {&before, &after});
  for (auto& [path, shown_key, sides] : pairs) visit(path, std::move(shown_key), sides[0], sides[1]);
}

}  // namespace lamina
