#include "report/diff/input_comparer.hpp"

#include <algorithm>

namespace lamina {

bool written_alike(const Node& before, const Node& after) {
  if (before.kind != after.kind || before.size != after.size) return false;
  if (before.is_list()) {
    return std::equal(before.items().begin(), before.items().end(), after.items().begin(),
                      [](const Node* left, const Node* right) { return written_alike(*left, *right); });
  }
  if (before.is_mapping()) {
    return std::equal(before.entries().begin(), before.entries().end(), after.entries().begin(),
                      [](const Entry& left, const Entry& right) {
                        return typed_alike(*left.key, *right.key) && written_alike(*left.value, *right.value);
                      });
  }
  return typed_alike(before, after);
}

bool InputComparer::same_files(const Selection& before, const Selection& after) {
  return before.errors.empty() && after.errors.empty() && before.layers.size() == after.layers.size() &&
         std::equal(
             before.files.begin(), before.files.end(), after.files.begin(), after.files.end(),
             [&](const DocumentPtr& left, const DocumentPtr& right) { return same_document(*left, *right); });
}

bool InputComparer::same_document(const Document& before, const Document& after) {
  const bool shared = before.arena->id() != 0 && after.arena->id() != 0;
  const std::uint64_t pair = std::uint64_t{before.arena->id()} << 32U | after.arena->id();
  if (const auto known = verdicts_.find(pair); known != verdicts_.end()) return known->second;
  const auto same_include = [&](const Document::Include& left, const Document::Include& right) {
    return left.at.line == right.at.line && left.at.column == right.at.column &&
           same_document(*left.document, *right.document);
  };
  const bool same = before.source->name == after.source->name && before.source->text == after.source->text &&
                    std::equal(before.includes.begin(), before.includes.end(), after.includes.begin(),
                               after.includes.end(), same_include);
  if (shared) verdicts_.emplace(pair, same);
  return same;
}

}  // namespace lamina
