#include "frontends/hiera/knockout.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace lamina::hiera {
namespace {

/// A list in the middle of Ruby's `delete_if`, which reads at one index and writes what it keeps at another.
/// Where a deletion would shift the items left, it leaves a hole and moves the indexes right instead.
class Compaction {
 public:
  explicit Compaction(Items& items) : items_(items) {
    for (std::size_t slot = 0; slot < items.size(); ++slot) note(slot);
  }

  /// Null at the end.
  [[nodiscard]] const Node* current() const { return read_ < items_.size() ? items_[read_] : nullptr; }
  void next() { advance(read_); }

  void keep_current() {
    items_[write_] = items_[read_];
    note(write_);
    advance(write_);
  }

  void delete_all(std::string_view text) {
    const auto found = slots_.extract(text);
    if (!found) return;
    for (const std::size_t slot : found.mapped()) {
      const Node*& item = items_[slot];
      if (item == nullptr || !is_string(*item) || item->text() != text) continue;
      item = nullptr;
      if (slot <= read_) advance(read_);
      if (slot <= write_) advance(write_);
    }
  }

  void finish() {
    items_.resize(write_);
    std::erase(items_, nullptr);
  }

 private:
  void note(std::size_t slot) {
    if (is_string(*items_[slot])) slots_[items_[slot]->text()].push_back(slot);
  }

  void advance(std::size_t& index) const {
    if (index < items_.size()) ++index;
    while (index < items_.size() && items_[index] == nullptr) ++index;
  }

  Items& items_;
  std::unordered_map<std::string_view, std::vector<std::size_t>> slots_;  ///< where each string has been
  std::size_t read_ = 0;
  std::size_t write_ = 0;
};

}  // namespace

bool Knockout::marks(const Node& node) const {
  return is_string(node) && pattern_.matches(node.text(), prefix_->origin);
}

bool Knockout::has_target(const Node& node) const { return marks(node) && target(node) != node.text(); }

bool Knockout::is_among(const Items& items) const {
  return std::ranges::any_of(items, [&](const Node* item) { return is_bare(*item) || has_target(*item); });
}

std::string Knockout::target(const Node& string) const {
  return pattern_.remove_from(string.text(), prefix_->origin);
}

bool Knockout::is_bare(const Node& node) const { return is_string(node) && node.text() == prefix_->text(); }

bool Knockout::hits(const Node& knockout, const std::unordered_set<std::string_view>& strings,
                    bool has_items) const {
  return is_bare(knockout) ? has_items
                           : strings.contains(knockout.text()) || strings.contains(target(knockout));
}

void Knockout::apply(Items& higher, Items& lower) const {
  if (std::erase_if(higher, [&](const Node* item) { return is_bare(*item); }) != 0) lower.clear();
  std::unordered_set<std::string> targets;
  std::erase_if(higher, [&](const Node* item) {
    if (!has_target(*item)) return false;
    targets.insert({std::string(item->text()), target(*item)});
    return true;
  });
  if (targets.empty()) return;
  std::erase_if(lower, [&](const Node* item) {
    return is_string(*item) && targets.contains(std::string(item->text()));
  });
}

void Knockout::apply_in_place(Items& items) const {
  if (!is_among(items)) return;
  if (std::ranges::any_of(items, [&](const Node* item) { return is_bare(*item); })) return items.clear();
  Compaction list(items);
  for (; list.current() != nullptr; list.next()) {
    if (const Node& item = *list.current(); has_target(item)) {
      list.delete_all(target(item));
      list.delete_all(item.text());
    } else {
      list.keep_current();
    }
  }
  list.finish();
}

}  // namespace lamina::hiera
