#pragma once

#include <string>
#include <vector>

#include "model/prefix_cache.hpp"
#include "model/project_model.hpp"

namespace lamina {

/// What applies to every layer of a run.
struct Layering {
  Dialect dialect = Dialect::yaml;
  Rules rules = Rules::patch;            ///< between layers, unless the front end gives one its own
  std::vector<DocumentPtr> assignments;  ///< `--set` and `--set-string`, the top layers
  bool assumes_dialect = false;          ///< nobody named it

  [[nodiscard]] Syntax syntax() const { return {.dialect = dialect, .assumes_dialect = assumes_dialect}; }
};

/// Fails unless a file's root is a mapping, or empty.
void require_layer(const Node& root);

/// Without facts, a layer that is left out may need any line, and a host that is not known any shared one.
void keep_for_unknown_hosts(const Host& host, const Selection& selection, MergeAudit& audit);

/// Gathers one host's selection.
class Chooser {
 public:
  Chooser(const Host& host, Rules rules, bool explains)
      : host(host), facts(*host.facts.root), rules(rules), explains(explains) {}

  /// A whole file as a layer. Fails unless it holds a mapping or is empty.
  void add_file(const DocumentPtr& file, std::string reason = {});
  void add(Layer layer) { selection.layers.push_back(std::move(layer)); }
  void note_read(const DocumentPtr& file);

  /// Runs `choose`. If it fails, the host fails, but the other layers are still chosen.
  template <typename Choose>
  void attempt(const Choose& choose) {
    try {
      choose();
    } catch (const Failure& failure) {
      selection.errors.insert(selection.errors.end(), failure.diagnostics.begin(), failure.diagnostics.end());
    }
  }

  const Host& host;
  const Node& facts;
  Rules rules;  ///< for the files that are added next
  /// Whether reasons, skipped layers, choices and questions are wanted. Rendering has no use for them.
  const bool explains;
  Selection selection;
};

/// A project whose hosts' configurations are a fold of layers. A front end chooses them, and may have a last
/// step.
class Layered : public ProjectModel {
 public:
  explicit Layered(Layering layering) : layering_(std::move(layering)) {}

  [[nodiscard]] Tree render(const Host& host) const final {
    return render_selected(host, choose_all(host, false));
  }
  [[nodiscard]] Tree render_selected(const Host& host, const Selection& selection) const final;
  [[nodiscard]] Selection select(const Host& host) const final { return choose_all(host, true); }
  [[nodiscard]] std::vector<Step> history(const Host& host, const Selection& selection,
                                          const KeyPath& key) const override;
  void audit(const Host& host, const Selection& selection, MergeAudit& audit) const override;
  [[nodiscard]] Dialect dialect() const final { return layering_.dialect; }
  [[nodiscard]] FactsFormat facts_format() const override;

 protected:
  [[nodiscard]] Syntax syntax() const { return layering_.syntax(); }
  virtual void choose(Chooser& chooser) const = 0;
  /// Makes the result from the fold of the layers. Unless overridden, it resolves `!ref` and `!format`.
  [[nodiscard]] virtual const Node* finish(Arena& arena, const Node& folded, const Host& host,
                                           const Selection& selection) const;

 private:
  [[nodiscard]] Selection choose_all(const Host& host, bool explains) const;
  [[nodiscard]] const Node* fold(const Selection& selection) const;

  Layering layering_;
  mutable PrefixCache prefixes_;
};

}  // namespace lamina
