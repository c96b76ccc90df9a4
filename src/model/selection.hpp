#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "merge/fold.hpp"
#include "merge/loader.hpp"

namespace lamina {

struct Layer {
  Operand operand;     ///< its value is at the root of the configuration, and may hold tags
  DocumentPtr file;    ///< for a settings file, each `config` and branch is a layer of its own
  KeyPath from;        ///< where in the file it stands, if not at the root: `web.config`
  KeyPath under;       ///< where in the configuration that part was put, if not at the root
  std::string reason;  ///< why it applies, for people: "roles has db". May be empty
  std::shared_ptr<const Arena> arena;  ///< of the operand, where that is not the file's
  bool is_converted = false;  ///< the operand is a copy of the file's root, which has lost its sources
};

/// What one host gets, and why.
struct Selection {
  struct Skipped {
    std::string name;
    std::string reason;
    KeyPath under;  ///< the only part of the configuration that it could set
    /// If given, says whether it could bear on a top-level key. It is valid as long as the model.
    std::function<bool(std::string_view key)> may_set;
  };
  /// Something that the program fetches, so that a diff can only say how its version changes.
  struct Pin {
    std::string name;
    std::string version;

    bool operator==(const Pin&) const = default;
  };
  /// A lookup branch or a `when` that was considered.
  struct Choice {
    enum class Form : std::uint8_t { branch, when };
    Form form;
    Origin origin;
    bool taken;
  };
  /// A fact that a path, a `when` or a lookup table asked for.
  struct Question {
    enum class Form : std::uint8_t {
      path,      ///< a key path: `os.family`
      table,     ///< as Salt names it: `os:family`
      variable,  ///< a key path inside any value. It may be no fact, or a misread part of a secret
    };
    std::string fact;
    Origin origin;
    bool answered;
    Form form = Form::path;
    std::string_view escape;  ///< for a variable: advice on writing text that only looks like one
  };
  /// A file that applies but cannot be read, being encrypted as a whole. It may override any layer below.
  struct Unreadable {
    std::shared_ptr<const Source> source;
    std::size_t layers_below = 0;
    std::string reason;  ///< why it applies
  };
  /// A file that would be a layer, if it existed.
  struct Vacancy {
    std::string name;
    std::size_t layers_below;
  };
  /// What a front end keeps from one call to the next.
  struct State {
    virtual ~State() = default;
  };

  std::vector<Layer> layers;       ///< lowest first
  std::vector<DocumentPtr> files;  ///< all that were read to choose and fill them, less their includes
  std::vector<Skipped> skipped;
  std::vector<Pin> pins;
  std::vector<Vacancy> vacancies;
  std::vector<Choice> choices;
  std::vector<Question> questions;
  std::vector<Unreadable> unreadable;
  bool is_partial = false;           ///< a layer may be missing, for want of a fact that is not known
  std::vector<Diagnostic> findings;  ///< for lint, which reports equal ones once
  /// Layers that other hosts may get, such as a table's other branches. Their `!secret` tags count for all.
  std::vector<const Node*> untaken;
  /// Top-level keys that are secret in every layer, though no tag says so.
  std::vector<std::string_view> secret_keys;
  /// Keys as they are written, with what interpolation made of them, which may be a secret name.
  std::set<std::pair<std::string_view, std::string_view>> interpolated_keys;
  /// Layers that could not be chosen or read. The others are still there, so that reports can learn
  /// their secrets.
  std::vector<Diagnostic> errors;
  std::shared_ptr<Arena> arena = std::make_shared<Arena>();  ///< keeps every node and origin here alive
  mutable std::shared_ptr<State> state;
};

}  // namespace lamina
