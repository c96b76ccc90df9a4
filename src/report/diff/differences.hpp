#pragma once

#include <functional>

#include "report/diff/result_comparer.hpp"
#include "secrets/redactor.hpp"

namespace lamina {

/// A value, and what a report may show of it. Both are null where there is no value.
struct Veiled {
  const Node* value = nullptr;
  Shown shown;

  /// Whether it is of this kind, and a list or mapping is not hidden whole.
  [[nodiscard]] bool is_open(Kind kind) const {
    return value != nullptr && value->kind == kind && shown->kind == kind &&
           (value->is_scalar() || value->size == shown->size);
  }
  [[nodiscard]] bool shows_lines() const {
    return is_open(Kind::string) && shown->text().find('\n') != std::string_view::npos;
  }
  /// Of one that is open.
  [[nodiscard]] Veiled child(std::size_t at) const { return {value->child(at), shown.child(at)}; }
};

/// What takes the place of a secret is most likely its successor, even if only one side copies it by `!ref`.
Veiled veil_like(const Veiled& side, const Veiled& other);

/// Gets the true key path, and the one that may be shown.
using DifferenceVisitor = std::function<void(const KeyPath& path, std::string shown_key, const Veiled& before,
                                             const Veiled& after)>;

/// Visits each key at which two results differ. What is shown lives in the arena.
void find_differences(ResultComparer& comparer, const Redactor& secrets, Arena& arena, const Node& before,
                      const Node& after, const DifferenceVisitor& visit);

}  // namespace lamina
