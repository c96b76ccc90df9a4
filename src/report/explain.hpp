#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fleet/failures.hpp"
#include "fleet/fleet.hpp"
#include "fleet/parallel.hpp"
#include "report/reasons.hpp"

namespace lamina {

/// Why a key has its value on one host. Its values are redacted.
struct Explanation {
  /// What became of a step.
  enum class Outcome : std::uint8_t { overridden, contributes, wins, idle };

  struct Event {
    Origin origin;
    Action action = Action::set;
    Shown value;                        ///< as written; null for a deletion
    Reason reason;                      ///< why its layer applies; may be empty
    std::vector<Origin> via;            ///< the `<<` and `!include` lines that brought it, innermost first
    std::optional<std::string> parent;  ///< the key path that it acted on, if that is a parent of the key
    bool replaces = false;  ///< by `!retain` or, for a deletion, by giving that parent another value
    Outcome outcome = Outcome::overridden;
  };

  /// A key or fact that a `!ref` or `!format` read.
  struct Ingredient {
    std::string name;
    Shown value;
    Origin origin;
    std::size_t depth = 0;  ///< 0 if the value read it directly, 1 if the ingredient above did...
  };

  /// A layer that is encrypted as a whole.
  struct Unreadable {
    std::string file;
    Reason reason;              ///< why it applies; may be empty
    bool may_override = false;  ///< or add to the value: no layer above it sets the value afresh
  };

  struct Skipped {
    Reason name;  ///< facts may have filled it in
    Reason reason;
  };

  std::string key;
  std::string host;            ///< empty for a nameless one
  Shown value;                 ///< null if there is no such key
  std::string hint;            ///< for a missing key; may be empty
  std::vector<Event> history;  ///< lowest first
  std::vector<Ingredient> made_from;
  std::vector<Ingredient> mentions;  ///< by a template that the host's program fills in
  std::vector<Unreadable> unreadable;
  std::vector<Skipped> skipped;
  std::shared_ptr<Arena> arena = std::make_shared<Arena>();  ///< keeps every node and origin here alive
};

/// For the picked host with this index. Fails where `get` would.
Explanation explain(const Fleet& fleet, std::size_t index, const KeyPath& key, const Redactor& secrets);
/// The same, for one of many keys of a host that has been rendered.
Explanation explain(const Fleet& fleet, const Host& host, const Selection& selection, const Tree& tree,
                    const KeyPath& key, const Redactor& secrets);

/// Hands on the explanation of each picked host, in order, and gives the errors of those that fail.
FailureLog explain_all(const Fleet& fleet, const KeyPath& key, const Redactor& secrets,
                       const Schedule& schedule, const std::function<void(const Explanation&)>& take);

}  // namespace lamina
