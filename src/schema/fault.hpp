#pragma once

#include <vector>

#include "schema/subschema.hpp"

namespace lamina::schema {

/// One step down from a list or a mapping.
struct Descent {
  const Node* parent;
  std::size_t position;
  bool is_declared = false;  ///< the schema spells out its key
};

/// A keyword that a value fails, not yet in words.
struct Fault {
  enum class Subject : std::uint8_t { value, key_name };

  std::string_view keyword;
  const Subschema* schema;  ///< that holds the keyword
  const Node* value;
  std::vector<Descent> path;
  Subject subject = Subject::value;
  bool is_refused = false;     ///< by the schema `false`, which the keyword holds
  const Node* name = nullptr;  ///< of a missing key
  /// The key that needs the missing one, or the item that this one repeats.
  const Node* other = nullptr;
  std::vector<Fault> alternatives;      ///< of which mending any one would do
  std::string_view choice;              ///< `anyOf` or `oneOf`, if this is from its nearest branch
  std::size_t branches = 0;             ///< of that choice
  const Subschema* referrer = nullptr;  ///< the first that was applied to the value, which may describe it
};

using Faults = std::vector<Fault>;

/// Why a value fits no branch of an `anyOf` or a `oneOf`, from each branch's faults: those of the branch that
/// its author most likely meant, or one fault that gathers what the branches would take.
Faults explain_choice(const Fault& choice, const Subschemas& branches, std::vector<Faults> faults);

/// The keys that a subschema names in `properties` or `required`, through its references and branches too.
std::vector<std::string_view> declared_keys(const Subschema& schema);

}  // namespace lamina::schema
