#include "edit/signature.hpp"

#include "fleet/fleet.hpp"
#include "read/equality.hpp"
#include "secrets/learner.hpp"
#include "value/hash.hpp"

namespace lamina {
namespace {

std::uint64_t key_order(const Node& value) {
  std::uint64_t hash = 0;
  for (std::size_t at = 0; value.is_collection() && at < value.size; ++at) {
    if (value.is_mapping()) hash = mixed_hash(hash, value.entries()[at].key->hash);
    hash = mixed_hash(hash, key_order(*value.child(at)));
  }
  return hash;
}

/// A sum, so that the order of the top-level keys does not count.
std::uint64_t inner_key_order(const Node& root) {
  if (!root.is_mapping()) return key_order(root);
  std::uint64_t sum = 0;
  for (const auto& [key, value] : root.entries()) sum += mixed_hash(key_order(*value) + key->hash, 0);
  return sum;
}

}  // namespace

FleetSignature sign_fleet(const Inputs& inputs, const Schedule& schedule) {
  std::optional<Fleet> fleet;
  try {
    fleet.emplace(inputs);
  } catch (const Failure&) {
    return {};
  }
  const Redactor secrets = learn_secrets({&*fleet}, false, schedule);
  FleetSignature signature(fleet->size());
  for_each_index(fleet->size(), schedule, [&](std::size_t index) {
    signature[index].first = fleet->name(index);
    try {
      const Tree result = fleet->model().render(fleet->host(index));
      Arena arena;
      const Node* shown = secrets.redact(arena, KeyPath{}, *result.root, result.root);
      const std::uint64_t order =
          sees_key_order(fleet->model().dialect()) ? inner_key_order(*result.root) : 0;
      signature[index].second = mixed_hash(mixed_hash(fingerprint(*result.root), fingerprint(*shown)), order);
    } catch (const Failure&) {
      signature[index].second = 0;
    }
  });
  return signature;
}

}  // namespace lamina
