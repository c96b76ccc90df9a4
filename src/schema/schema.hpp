#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "merge/loader.hpp"
#include "value/key_path.hpp"

namespace lamina {

/// One way in which a value breaks a schema.
struct Violation {
  KeyPath key;  ///< of the value, or of the key that is missing or unknown
  std::string_view keyword;
  Diagnostic diagnostic;  ///< its first place gave the value; for a missing key, the mapping
  bool is_missing_key = false;
};

namespace schema {
struct Compiled;
}

/// A JSON Schema of draft 4, 6, 7, 2019-09 or 2020-12, run on our own tree. Any thread may use it.
///
/// The packaged validators were rejected: they need a copy of each host's tree, which loses the origins and
/// the subtrees that hosts share, and none of them reads every draft.
class Schema {
 public:
  /// A schema that came with a program or a chart is not its user's to correct. It gets no warnings about
  /// spelling, and what it leaves to a schema on the network goes unchecked, with a warning.
  enum class Author : std::uint8_t { user, vendor };

  /// Whether a string stands for a value that cannot be seen. Only what is wrong whatever that is counts as a
  /// violation. May be empty.
  using IsUnknown = std::function<bool(const Node& text)>;

  /// What is being checked, for messages.
  enum class Data : std::uint8_t { configuration, facts };

  /// Reads the files that it refers to. Fails, at its line, if it is not valid.
  Schema(const Loader& loader, const DocumentPtr& document, Author author = Author::user);
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;
  ~Schema();

  /// Of the value at `at` in `root`, if there is one. Fails if a pattern or the schema runs away.
  [[nodiscard]] std::vector<Violation> violations(const Node& root, const KeyPath& at = {},
                                                  Data data = Data::configuration,
                                                  const IsUnknown& is_unknown = {}) const;

  /// Whether it describes or requires this key of the root.
  [[nodiscard]] bool names_key(std::string_view key) const;

  /// Itself, and all that it refers to.
  [[nodiscard]] const std::vector<DocumentPtr>& documents() const;

 private:
  struct Runaways;

  std::unique_ptr<const schema::Compiled> compiled_;
  std::unique_ptr<Runaways> runaways_;
};

}  // namespace lamina
