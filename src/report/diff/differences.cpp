#include "report/diff/differences.hpp"

#include <array>
#include <vector>

#include "read/equality.hpp"
#include "report/diff/hidden_scalars.hpp"

namespace lamina {
namespace {

struct VeiledPair {
  KeyPath path;
  std::string shown_key;
  std::array<Veiled, 2> sides;
};

void hide_copied_secrets(std::span<VeiledPair> pairs, const Redactor& secrets, Arena& arena,
                         const std::array<const Node*, 2>& roots) {
  HiddenScalars hidden(arena);
  for (const VeiledPair& pair : pairs) {
    for (const Veiled& side : pair.sides) {
      if (side.value != nullptr) hidden.add(*side.value, *side.shown);
    }
  }
  for (VeiledPair& pair : pairs) {
    for (std::size_t at = 0; at < roots.size(); ++at) {
      Veiled& side = pair.sides.at(at);
      if (side.value == nullptr) continue;
      if (const Node* safer = hidden.hide_in(*side.value, *side.shown); safer != side.shown)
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
  hide_copied_secrets(pairs, secrets, arena, {&before, &after});
  for (auto& [path, shown_key, sides] : pairs) visit(path, std::move(shown_key), sides[0], sides[1]);
}

}  // namespace lamina
