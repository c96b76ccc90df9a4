#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "merge/history.hpp"
#include "model/hosts.hpp"
#include "model/levels.hpp"
#include "model/selection.hpp"
#include "value/expression.hpp"

namespace lamina {

/// Lint's view of one host's merge.
class MergeAudit {
 public:
  virtual ~MergeAudit() = default;

  /// Folds layers, and notes what becomes of each entry. Null if there are none.
  virtual const Node* fold(Arena& arena, std::span<const Layer> layers) = 0;
  // For a merge that is no Fold.
  virtual void repeats(const Node& higher, const Node& lower) = 0;
  virtual void overrides(const Node& higher, const Node& lower) = 0;
  /// Nothing in this file may be called dead.
  virtual void keep(const Source& file) = 0;
};

/// A schema that a front end's program applies by itself.
struct SchemaUse {
  DocumentPtr schema;
  KeyPath at;  ///< the part of the configuration that it describes
};

/// A file that says which layers a host gets.
struct Rulebook {
  DocumentPtr document;
  bool is_template = false;  ///< so other hosts may read it otherwise
};

/// A file that is a layer only where this run does not look, as in another inventory.
struct UnseenLayer {
  std::string name;
  std::function<bool(const Host&)> may_reach;  ///< one of this run's hosts. Empty if it never does
};

/// The names of files that are read together: a template, and what it imports.
using FileGroup = std::vector<std::string>;

/// A change to a top-level key that matters even where the key's value stays.
struct SideEffect {
  std::string key;
  std::string_view why;  ///< for people, before a list of keys
};

/// A project as one front end reads it: its hosts, and each one's configuration. Any thread may call it.
/// A host that fails throws Failure. Most front ends extend Layered instead of this.
class ProjectModel {
 public:
  /// The hosts that a command takes if the user picks none.
  enum class Picks : std::uint8_t { none, the_only_one, all };

  virtual ~ProjectModel() = default;

  [[nodiscard]] virtual Tree render(const Host& host) const = 0;
  /// The same, for a caller that has the host's selection, whose files then need not be read again.
  [[nodiscard]] virtual Tree render_selected(const Host& host, const Selection& /*selection*/) const {
    return render(host);
  }
  /// May vouch, in less time than it takes, that `render_selected` would not fail.
  [[nodiscard]] virtual bool is_sure_to_render(const Host& /*host*/, const Selection& /*selection*/) const {
    return false;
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
  /// Shows lint the host's merge. Fails where `render` would.
  virtual void audit(const Host& host, const Selection& selection, MergeAudit& audit) const = 0;
  /// The keys that a string names in a template which is left for the program to fill in.
  [[nodiscard]] virtual std::vector<KeyPath> mentions(const Node& /*text*/) const { return {}; }
  /// Whether a string is such a template, so that no schema can judge it.
  [[nodiscard]] virtual bool is_template(const Node& text) const { return !mentions(text).empty(); }
  /// Whether a string of a host that lacks facts still has a placeholder for one.
  [[nodiscard]] virtual bool needs_facts(const Node& /*text*/) const { return false; }
  /// What one placeholder, such as `{{ name }}`, stands for. It is secret if the placeholder's place is.
  [[nodiscard]] virtual std::optional<Reference> reads(const Node& placeholder) const;
  /// Whether Selection::unreadable may hold anything. A report that needs no other part can then skip it.
  [[nodiscard]] virtual bool may_have_unreadable() const { return false; }
  /// The run's dialect, for writing.
  [[nodiscard]] virtual Dialect dialect() const = 0;

  /// The hosts that the project's own files name, for when it has no inventory. Null if they name none.
  [[nodiscard]] virtual std::unique_ptr<HostSource> own_hosts() const { return nullptr; }
  [[nodiscard]] virtual FactsFormat facts_format() const;
  [[nodiscard]] virtual Picks usual_picks() const { return Picks::none; }

  /// Globs, from the workspace's folder, that fit every file which a layer could name for some host. Unless
  /// overridden, they are those of `levels`.
  [[nodiscard]] virtual std::vector<std::string> patterns() const;
  /// The same paths with their placeholders, if facts fill them in. With no inventory, reports take their
  /// hosts from these, and give `Host::lacks_facts`.
  [[nodiscard]] virtual std::optional<std::vector<LevelPath>> levels() const { return std::nullopt; }
  /// Reads a file that fits a pattern, without a host. Fails if it would break any host that loaded it. Null
  /// if that cannot be told.
  [[nodiscard]] virtual DocumentPtr read_unloaded(const FileName& /*file*/) const { return nullptr; }
  /// Whether a file serves other projects too, so that none of it is dead and it is never edited.
  [[nodiscard]] virtual bool is_vendored(const std::string& /*path*/) const { return false; }
  /// Whether the program may also read a layer's file by its name, so that what others override still counts.
  [[nodiscard]] virtual bool is_read_directly(const std::string& /*path*/) const { return false; }
  /// Files that lie among the layers though no host gets them. A diff names those that change.
  [[nodiscard]] virtual std::vector<FileName> stray_files() const { return {}; }
  /// The groups by which the program picks a host for its work. A diff says who joins and leaves them.
  [[nodiscard]] virtual std::vector<std::string> groups_of(const Host& /*host*/) const { return {}; }
  /// Whether the project file, a host's facts and the sequence of its Selection::files decide its result.
  /// A diff then passes over a host for which none of them changed.
  [[nodiscard]] virtual bool is_decided_by_selection() const { return false; }
  /// Whether `findings` names the files that no host loads, since `patterns` say too little about them.
  [[nodiscard]] virtual bool finds_unused_files() const { return false; }
  /// Lint's findings about the project as a whole.
  [[nodiscard]] virtual std::vector<Diagnostic> findings(const HostSource& /*hosts*/) const { return {}; }
  [[nodiscard]] virtual std::vector<SchemaUse> schemas(const Host& /*host*/,
                                                       const Selection& /*selection*/) const {
    return {};
  }

  // What the hosts and their results do not show, so that a diff gives no false all-clear.

  /// Whether its own hosts are only names, and there may be others.
  [[nodiscard]] virtual bool knows_only_names() const { return false; }
  /// Whether it has a rule that those names cannot judge.
  [[nodiscard]] virtual bool has_open_rules() const { return false; }
  /// Made-up names that its rules tell apart, each standing for hosts that are not known.
  [[nodiscard]] virtual std::vector<std::string> sample_names() const { return {}; }
  /// The files that choose among their values by what is not known of a host. One without an id stands for
  /// all the hosts that are not named.
  [[nodiscard]] virtual std::vector<FileGroup> files_read_in_part(const Host& /*host*/) const { return {}; }
  /// They must parse, and a change to one may matter.
  [[nodiscard]] virtual std::vector<UnseenLayer> unseen_layers() const { return {}; }
  /// Besides `lamina.yaml`.
  [[nodiscard]] virtual std::vector<Rulebook> rulebooks() const { return {}; }
  [[nodiscard]] virtual bool has_side_effects() const { return false; }
  /// Of a change to one key of a layer. Its value is null on a side that lacks it.
  [[nodiscard]] virtual std::vector<SideEffect> side_effects(const std::string& /*key*/,
                                                             const Node* /*before*/,
                                                             const Node* /*after*/) const {
    return {};
  }
};

}  // namespace lamina
