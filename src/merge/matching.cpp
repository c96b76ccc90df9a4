#include "merge/matching.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>

#include "read/equality.hpp"

namespace lamina {
namespace {

/// A leaf's place in a value, hashed with its text and with its value. An empty list or mapping is a leaf
/// unless it is the whole value, since `!omit {}` matches every mapping.
using LeafHashes = std::array<std::uint64_t, 2>;

std::uint64_t mix_into(std::uint64_t place, std::uint64_t part) {
  return (place + part + 1) * 0x9E3779B97F4A7C15;
}

template <typename Visit>
void for_each_leaf(const Node& node, std::uint64_t place, const Visit& visit) {
  const bool is_collection = node.is_mapping() || node.is_list();
  const std::hash<std::string_view> hash;
  if (node.is_scalar()) {
    visit(LeafHashes{mix_into(place, hash(node.text())), mix_into(place + 1, hash(value_key(node)))});
  } else if (!is_collection || (node.size == 0 && place != 0)) {
    const std::uint64_t leaf = mix_into(place, hash(node.text()));
    visit(LeafHashes{leaf, leaf});
  } else if (node.is_mapping()) {
    for (const Entry& entry : node.entries())
      for_each_leaf(*entry.value, mix_into(place, entry.key->hash), visit);
  } else {
    for (std::size_t at = 0; at < node.size; ++at)
      for_each_leaf(*node.items()[at], mix_into(place, at), visit);
  }
}

bool fits(const Node& pattern, const Node& value, bool needs_all_keys) {
  if (pattern.is_scalar() && value.is_scalar())
    return pattern.text() == value.text() || value_key(pattern) == value_key(value);
  if (pattern.kind != value.kind) return false;
  if (pattern.is_list()) {
    return std::equal(pattern.items().begin(), pattern.items().end(), value.items().begin(),
                      value.items().end(),
                      [](const Node* left, const Node* right) { return fits(*left, *right, true); });
  }
  if (!pattern.is_mapping()) return pattern.text() == value.text();
  if (needs_all_keys && pattern.size != value.size) return false;
  return std::all_of(pattern.entries().begin(), pattern.entries().end(), [&](const Entry& entry) {
    const Node* other = value.find(*entry.key);
    return other != nullptr && fits(*entry.value, *other, true);
  });
}

}  // namespace

Matcher::Matcher(std::span<const Node* const> patterns, Mappings mappings)
    : patterns_(patterns), mappings_(mappings) {
  std::unordered_map<std::uint64_t, std::size_t> uses;
  for (const Node* pattern : patterns) {
    if (pattern != nullptr && !pattern->is_scalar())
      for_each_leaf(*pattern, 0, [&](const LeafHashes& leaf) { ++uses[leaf[1]]; });
  }
  by_scalar_.reserve(2 * patterns.size());
  for (std::size_t position = 0; position < patterns.size(); ++position) {
    if (patterns[position] == nullptr) continue;
    std::optional<LeafHashes> rarest;
    for_each_leaf(*patterns[position], 0, [&](const LeafHashes& leaf) {
      if (!rarest || uses[leaf[1]] < uses[(*rarest)[1]]) rarest = leaf;
    });
    if (rarest) {
      for (const std::uint64_t hash : *rarest) by_scalar_[hash].push_back(position);
    } else {
      without_scalars_.push_back(position);
    }
  }
}

std::span<const std::size_t> Matcher::find(const Node& value, std::size_t most) {
  found_.clear();
  const auto try_all = [&](const std::vector<std::size_t>& candidates) {
    for (auto at = candidates.begin(); at != candidates.end() && found_.size() < most; ++at) {
      if (fits(*patterns_[*at], value, mappings_ == Mappings::all_keys)) found_.push_back(*at);
    }
  };
  try_all(without_scalars_);
  for_each_leaf(value, 0, [&](const LeafHashes& leaf) {
    for (const std::uint64_t hash : leaf) {
      if (const auto filed = by_scalar_.find(hash); filed != by_scalar_.end()) try_all(filed->second);
    }
  });
  std::sort(found_.begin(), found_.end());
  found_.erase(std::unique(found_.begin(), found_.end()), found_.end());
  return found_;
}

}  // namespace lamina
