#pragma once

#include <memory>
#include <span>

#include "layers/hierarchy.hpp"

namespace lamina {

/// Which values a report must hide: it learns from every picked host, and then redacts.
class Secrets {
 public:
  /// `show` is `--show-secrets`.
  explicit Secrets(bool show);
  Secrets(const Secrets&) = delete;
  Secrets& operator=(const Secrets&) = delete;
  ~Secrets();

  /// Any thread may call this, and it is cheap for layers that it has seen or that have no marks.
  void learn(const Host& host, const Selection& selection);

  /// The value at `path`, with `<hidden>` for what is secret, and with anything that a writer cannot take
  /// (`!ref`, `!delete`...) as a string. Call it only after all learning; any thread may.
  [[nodiscard]] const Node* redact(Arena& arena, std::span<const PathStep> path, const Node& value) const;

 private:
  class Knowledge;
  std::unique_ptr<Knowledge> knowledge_;
};

}  // namespace lamina
