#include "report/diff/result_comparer.hpp"

#include <algorithm>

#include "read/equality.hpp"
#include "report/diff/input_comparer.hpp"

namespace lamina {
namespace {

constexpr std::size_t fewest_alike_pairs = std::size_t{1} << 8;
constexpr std::size_t most_alike_pairs = std::size_t{1} << 16;

}  // namespace

std::size_t AlikePairs::slot(const Pair& pair) const {
  constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
  const std::hash<const Node*> hash;
  return (((hash(pair.left) * golden) ^ hash(pair.right)) * golden >> 32U) & (pairs_.size() - 1);
}

bool AlikePairs::contains(const Node& left, const Node& right) const {
  if (left.arena == 0 || right.arena == 0 || pairs_.empty()) return false;
  const Pair pair{&left, &right, left.arena, right.arena};
  return pairs_[slot(pair)] == pair;
}

void AlikePairs::add(const Node& left, const Node& right) {
  if (left.arena == 0 || right.arena == 0) return;
  if (++added_ > pairs_.size() && pairs_.size() < most_alike_pairs) {
    pairs_.assign(std::max(fewest_alike_pairs, pairs_.size() * 4), {});
  }
  const Pair pair{&left, &right, left.arena, right.arena};
  pairs_[slot(pair)] = pair;
}

void ResultComparer::compare(const Node& before, const Node& after, const Visitor& visit) {
  path_.clear();
  alike(before, after, visit);
}

bool ResultComparer::alike(const Node& before, const Node& after, const Visitor& visit) {
  if (&before == &after || alike_.contains(before, after)) return true;
  if (before.is_scalar() && typed_alike(before, after)) return true;
  if (before.is_mapping() && after.is_mapping()) {
    if (!entries_alike(before, after, visit)) return false;
  } else if (!equivalent(before, after)) {
    visit(path_, &before, &after);
    return false;
  }
  alike_.add(before, after);
  return true;
}

bool ResultComparer::entries_alike(const Node& before, const Node& after, const Visitor& visit) {
  bool all_alike = true;
  std::size_t in_both = 0;
  for (std::size_t at = 0; at < after.size; ++at) {
    const auto& [key, value] = after.entries()[at];
    // Keys seldom move, so the next old entry is worth a look first.
    const bool in_step = in_both < before.size && before.entries()[in_both].key->text() == key->text();
    const Node* old_value = in_step ? before.entries()[in_both].value : before.find(*key);
    path_.push_back({key, at});
    if (old_value == nullptr) {
      visit(path_, nullptr, value);
    } else {
      ++in_both;
      all_alike = alike(*old_value, *value, visit) && all_alike;
    }
    path_.pop_back();
  }
  if (in_both == before.size) return all_alike && in_both == after.size;
  for (std::size_t at = 0; at < before.size; ++at) {
    const auto& [key, value] = before.entries()[at];
    path_.push_back({key, at});
    if (after.find(*key) == nullptr) visit(path_, value, nullptr);
    path_.pop_back();
  }
  return false;
}

std::set<std::string> differing_keys(const Node* before, const Node* after) {
  std::set<std::string> keys;
  for (const auto& [own, other] : {std::pair(before, after), std::pair(after, before)}) {
    if (own == nullptr || !own->is_mapping()) continue;
    for (const auto& [key, value] : own->entries()) {
      const Node* opposite = other != nullptr ? other->find(*key) : nullptr;
      if (opposite == nullptr || !equivalent(*value, *opposite)) keys.emplace(name_of(*key));
    }
  }
  return keys;
}

}  // namespace lamina
