#pragma once

#include <string>
#include <vector>

#include "model/project_model.hpp"
#include "model/prefix_cache.hpp"

namespace lamina {

/// What applies to every layer of a run.
struct Layering {
  Dialect dialect = Dialect::yaml;
  Lists lists = Lists::replace;
  std::vector<DocumentPtr> assignments;  ///< `--set` and `--set-string`, the top layers
};

/// Gathers one host's selection.
class Chooser {
 public:
  Chooser(const Host& host, Lists lists, bool explains)
      : facts(*host.facts.root),
        explains(explains),
        rules_(lists == Lists::append ? Rules::appending_patch : Rules::patch) {}

  /// A whole file as a layer. Fails unless it holds a mapping or is empty.
  void add_file(const DocumentPtr& file, std::string reason = {});
  /// The layer's rules are filled in here.
  void add(Layer layer);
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

  const Node& facts;
  /// Whether reasons, skipped layers, choices and questions are wanted. Rendering has no use for them.
  const bool explains;
  Selection selection;

 private:
  Rules rules_;
};

/// A hierarchy under lamina's own rules: choose the layers, fold them, then resolve the references.
class Layered : public ProjectModel {
 public:
  explicit Layered(Layering layering) : layering_(std::move(layering)) {}

  [[nodiscard]] Tree render(const Host& host) const final {
    return render_selected(host, choose_all(host, false));
  }
  [[nodiscard]] Tree render_selected(const Host& host, const Selection& selection) const final;
  [[nodiscard]] Selection select(const Host& host) const final { return choose_all(host, true); }
  [[nodiscard]] std::vector<Step> history(const Host& host, const Selection& selection,
                                          const KeyPath& key) const final;
  [[nodiscard]] Dialect dialect() const final { return layering_.dialect; }

 protected:
  virtual void choose(Chooser& chooser) const = 0;

 private:
  [[nodiscard]] Selection choose_all(const Host& host, bool explains) const;
  [[nodiscard]] const Node* fold(const Selection& selection) const;

  Layering layering_;
  mutable PrefixCache prefixes_;
};

}  // namespace lamina
