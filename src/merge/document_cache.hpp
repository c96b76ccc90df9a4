#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <optional>
#include <shared_mutex>
#include <string>
#include <thread>
#include <unordered_map>

#include "value/failure.hpp"

namespace lamina {

struct Document;

/// Lets each file be loaded once, while different threads load different files.
class DocumentCache {
 public:
  struct Outcome {
    std::shared_ptr<const Document> document;  ///< null for a missing file
    std::optional<Failure> failure;
    std::size_t bytes = 0;
  };

  /// The remembered outcome, or that of `load`. If `load` throws, nothing is remembered. Throws the
  /// outcome's failure.
  std::shared_ptr<const Document> get(const std::string& key, const std::function<Outcome()>& load);

 private:
  struct Slot {
    Outcome outcome;
    std::thread::id loader;  ///< while it is being loaded
    std::atomic<bool> is_recent = true;
  };

  [[nodiscard]] bool would_deadlock(const std::string& key) const;
  void forget_unused();

  std::shared_mutex mutex_;
  std::condition_variable_any loaded_;
  std::unordered_map<std::string, Slot> slots_;
  std::unordered_map<std::thread::id, const std::string*> awaited_;
  std::size_t bytes_since_sweep_ = 0;
};

}  // namespace lamina
