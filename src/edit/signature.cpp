#include "edit/signature.hpp"

#include <functional>

#include "fleet/fleet.hpp"
#include "read/equality.hpp"
#include "secrets/learner.hpp"
#include "write/writer.hpp"

namespace lamina {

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
      const std::string text = to_text(*result.root, {.dialect = fleet->model().dialect()});
      signature[index].second =
          (std::hash<std::string>{}(text)*31 + fingerprint(*result.root)) * 31 + fingerprint(*shown);
    } catch (const Failure&) {
      signature[index].second = 0;
    }
  });
  return signature;
}

}  // namespace lamina
