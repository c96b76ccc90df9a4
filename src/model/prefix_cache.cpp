#include "model/prefix_cache.hpp"

namespace lamina {
namespace {

constexpr std::size_t freely_counted_prefixes = 4096;
constexpr std::size_t most_counted_prefixes = 65536;
constexpr std::size_t most_kept_bytes = 128 * limits::mebibyte;

}  // namespace

PrefixCache::Advice PrefixCache::advise(std::span<const Layer> layers) {
  const std::lock_guard lock(mutex_);
  const std::size_t hosts_needed = bytes_ < most_kept_bytes ? 2 + bytes_ / limits::mebibyte : SIZE_MAX;
  Advice advice;
  std::size_t known = 0;
  std::size_t at = 0;
  for (std::size_t length = 1; length <= layers.size(); ++length) {
    const Node* value = layers[length - 1].operand.value;
    if (value->arena == 0) break;
    const Edge edge{at, value, value->arena, layers[length - 1].operand.rules};
    if (const auto found = edges_.find(edge); found != edges_.end()) {
      at = found->second;
    } else if (prefixes_.size() <
               (prefixes_[at].hosts == 1 ? freely_counted_prefixes : most_counted_prefixes)) {
      at = edges_[edge] = prefixes_.size();
      prefixes_.emplace_back();
    } else {
      break;
    }
    Prefix& prefix = prefixes_[at];
    ++prefix.hosts;
    if (prefix.fold.root != nullptr) {
      known = at;
      advice = {.length = length};
    } else if (prefix.hosts >= hosts_needed) {
      advice.worth_keeping = length;
      advice.ticket = at;
    }
  }
  advice.start = prefixes_[known].fold;
  return advice;
}

void PrefixCache::keep(std::size_t ticket, Tree fold) {
  const std::lock_guard lock(mutex_);
  if (prefixes_[ticket].fold.root != nullptr) return;
  bytes_ += fold.arena->bytes();
  prefixes_[ticket].fold = std::move(fold);
}

}  // namespace lamina
