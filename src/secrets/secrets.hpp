#pragma once

#include <memory>
#include <span>

#include "fleet/fleet.hpp"
#include "fleet/parallel.hpp"
#include "value/expression.hpp"

namespace lamina {

struct Cursor;    // secrets/map.hpp
class SecretMap;  // secrets/map.hpp
class Outlines;   // secrets/outline.hpp

/// Which values a report must hide: it learns from every picked host, and then redacts.
class Secrets {
 public:
  /// `show` is `--show-secrets`.
  explicit Secrets(bool show);
  Secrets(const Secrets&) = delete;
  Secrets& operator=(const Secrets&) = delete;
  ~Secrets();

  /// Any thread may call this, and it is cheap for layers that it has seen.
  /// With the workspace, it also reads what a file that failed to load includes.
  void learn(const Host& host, const Selection& selection, const Workspace* workspace = nullptr);
  /// From all picked hosts, failing ones included.
  void learn(const Fleet& fleet, const Schedule& schedule = {});

  /// The value at `path`, with `<hidden>` for what is secret, and with anything that a writer cannot take
  /// (`!ref`, `!delete`...) as a string. Call it only after all learning; any thread may.
  ///
  /// Pass the host's result as `root` if there is one: the parents of the path there may show that the
  /// value is secret (Hiera's `Sensitive` and `alias`). It returns `&value` if nothing had to change.
  [[nodiscard]] const Node* redact(Arena& arena, std::span<const PathStep> path, const Node& value,
                                   const Node* root = nullptr) const;
  /// The same, for a value that `root` no longer has. Another item may have stood at an index then, or
  /// another name in a pair.
  [[nodiscard]] const Node* redact_earlier(Arena& arena, std::span<const PathStep> path, const Node& value,
                                           const Node* root) const;
  /// The same, for what a reference read, which may be a fact.
  [[nodiscard]] const Node* redact(Arena& arena, const Reference& source, const Node& value,
                                   const Node* root) const;

  /// The key at a position in its mapping, or `<hidden> N` if it is a copy of a secret.
  [[nodiscard]] const Node* redact_key(Arena& arena, const Node& key, std::size_t position,
                                       const Node* root) const;

  /// What has been learnt. Null if secrets are shown.
  [[nodiscard]] const SecretMap* map() const;
  [[nodiscard]] Outlines& outlines() const;

 private:
  [[nodiscard]] Cursor locate(std::span<const PathStep> path, bool is_fact, const Node* root) const;

  struct Knowledge;
  std::unique_ptr<Knowledge> knowledge_;
};

}  // namespace lamina
