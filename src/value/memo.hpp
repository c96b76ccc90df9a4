#pragma once

#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <unordered_map>

namespace lamina {

/// Answers that hosts share, by name. Any thread may use it. Past its budget it learns nothing new.
template <typename Value>
class Memo {
 public:
  [[nodiscard]] std::optional<Value> find(std::string_view name) const {
    const std::shared_lock lock(mutex_);
    const auto found = values_.find(name);
    return found == values_.end() ? std::nullopt : std::optional<Value>(std::in_place, found->second);
  }

  /// Gives the value that all threads will see, which is another's if that came first.
  Value keep(std::string_view name, Value value, std::size_t bytes = 0) {
    const std::unique_lock lock(mutex_);
    if (bytes_ > budget) return value;
    const auto [kept, added] = values_.try_emplace(std::string(name), std::move(value));
    if (added) bytes_ += bytes + name.size() + overhead;
    return kept->second;
  }

  template <typename Make>
  Value get(std::string_view name, const Make& make) {
    auto known = find(name);
    return known ? *std::move(known) : keep(name, make());
  }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  static constexpr std::size_t budget = std::size_t{128} << 20;
  static constexpr std::size_t overhead = 256;

  mutable std::shared_mutex mutex_;
  std::unordered_map<std::string, Value, Hash, std::equal_to<>> values_;
  std::size_t bytes_ = 0;
};

}  // namespace lamina
