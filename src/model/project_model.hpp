#pragma once

#include <set>
#include <string>
#include <vector>

#include "merge/history.hpp"
#include "merge/loader.hpp"

namespace lamina {

struct Host {
  std::string name;  ///< empty for the one host of a run that picks none
  Tree facts;        ///< a mapping
  // For finding secrets. The arena of `facts` keeps these alive.
  std::vector<const Node*> merged_facts;  ///< what `facts` were merged from, if any were overridden
  const Node* inventory = nullptr;  ///< all hosts' facts, if they are one YAML file and so share anchors
  std::vector<DocumentPtr> including_files;  ///< the files of its facts that include others
};

struct Layer {
  Operand operand;     ///< its value is at the root of the configuration, and may hold tags
  DocumentPtr file;    ///< for a settings file, each `config` and branch is a layer of its own
  KeyPath from;        ///< where in the file it stands, if not at the root: `web.config`
  KeyPath under;       ///< where in the configuration that part was put, if not at the root
  std::string reason;  ///< why it applies, for people: "roles has db". May be empty
  std::shared_ptr<const Arena> arena;  ///< of the operand, where that is not the file's
};

/// What one host gets, and why.
struct Selection {
  struct Skipped {
    std::string name;
    std::string reason;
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
    std::string fact;
    Origin origin;
    bool answered;
  };

  std::vector<Layer> layers;       ///< lowest first
  std::vector<DocumentPtr> files;  ///< all that were read to choose and fill them, less their includes
  std::vector<Skipped> skipped;
  std::vector<Choice> choices;
  std::vector<Question> questions;
  /// Top-level keys that are secret in every layer, though no tag says so: Hiera's `Sensitive` ones.
  std::vector<std::string_view> secret_keys;
  /// Keys as they are written, with what Hiera made of them, which may be a secret name.
  std::set<std::pair<std::string_view, std::string_view>> interpolated_keys;
  /// Layers that could not be chosen or read. The others are still there, so that reports can learn
  /// their secrets.
  std::vector<Diagnostic> errors;
  std::shared_ptr<Arena> arena = std::make_shared<Arena>();  ///< keeps every node and origin here alive
  /// What a hierarchy keeps from one call of `history` to the next. The arena owns it.
  mutable void* history_state = nullptr;
};

/// A way to get a host's configuration: a stack of files, settings files, `lamina.yaml` or `hiera.yaml`.
/// Any thread may call it. A host that fails throws Failure.
class ProjectModel {
 public:
  virtual ~ProjectModel() = default;

  [[nodiscard]] virtual Tree render(const Host& host) const = 0;
  /// The same, for a caller that has the host's selection, whose files then need not be read again.
  [[nodiscard]] virtual Tree render_selected(const Host& host, const Selection& /*selection*/) const {
    return render(host);
  }
  /// A tree in which `key` has its value, or is absent. It may lack other keys, whose faults then pass.
  [[nodiscard]] virtual Tree render_key(const Host& host, const KeyPath& /*key*/) const {
    return render(host);
  }

  /// Does not throw for bad input: see Selection::errors.
  [[nodiscard]] virtual Selection select(const Host& host) const = 0;
  /// The steps' nodes live in the selection's arena.
  [[nodiscard]] virtual std::vector<Step> history(const Host& host, const Selection& selection,
                                                  const KeyPath& key) const = 0;

  /// Globs, from the workspace's folder, that fit every file which a layer could name for some host.
  [[nodiscard]] virtual std::vector<std::string> patterns() const { return {}; }
  /// The run's dialect, for writing.
  [[nodiscard]] virtual Dialect dialect() const = 0;
};

}  // namespace lamina
