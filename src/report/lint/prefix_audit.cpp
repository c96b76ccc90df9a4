#include "report/lint/prefix_audit.hpp"

#include "report/lint/observer.hpp"

namespace lamina::audit {
namespace {

constexpr std::size_t fewest_hosts_of_prefix = 4;
constexpr std::size_t most_counted_prefixes = 8192;
constexpr std::size_t most_bytes_of_prefixes = 16 * limits::mebibyte;

}  // namespace

std::size_t PrefixAudit::extend(std::size_t prefix, const Layer& layer) {
  const Operand& operand = layer.operand;
  if (operand.value->arena == 0) return 0;
  const std::tuple key(prefix, operand.value, operand.value->arena, operand.rules);
  auto known = by_last_layer_.find(key);
  if (known == by_last_layer_.end()) {
    if (prefixes_.size() > most_counted_prefixes) return 0;
    known = by_last_layer_.emplace(key, prefixes_.size()).first;
    prefixes_.push_back({prefix, operand});
  }
  Prefix& longer = prefixes_[known->second];
  if (longer.fold.root == nullptr) {
    if (++longer.hosts < fewest_hosts_of_prefix || bytes_ > most_bytes_of_prefixes) return 0;
    const auto arena = std::make_shared<Arena>(Arena::Use::shared);
    arena->keep(layer.file);
    arena->keep(layer.arena);
    Fold fold(*arena, prefixes_[prefix].fold.root);
    fold.add(operand);
    longer.fold = {fold.result(), arena};
    bytes_ += arena->bytes();
  }
  return longer.fold.root != nullptr ? known->second : 0;
}

const Node* PrefixAudit::fold(Arena& arena, std::span<const Layer> layers) {
  std::size_t prefix = 0;
  for (; !layers.empty(); layers = layers.subspan(1)) {
    const std::size_t longer = extend(prefix, layers.front());
    if (longer == 0) break;
    ++prefixes_[prefix = longer].uses;
  }
  FoldAudit fold(ledger_, arena, 1, prefixes_[prefix].fold.root);
  for (const Layer& layer : layers) fold.add(layer.operand);
  return fold.result();
}

void PrefixAudit::finish() {
  for (Prefix& prefix : prefixes_) {
    if (prefix.uses == 0) continue;
    Arena arena;
    FoldAudit(ledger_, arena, std::exchange(prefix.uses, 0), prefixes_[prefix.parent].fold.root)
        .add(prefix.last);
  }
  ledger_.forget_sources();
}

}  // namespace lamina::audit
