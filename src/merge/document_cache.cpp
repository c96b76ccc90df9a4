#include "merge/document_cache.hpp"

#include <mutex>

#include "value/limits.hpp"

namespace lamina {
namespace {

constexpr std::size_t bytes_between_sweeps = 64 * limits::mebibyte;
constexpr std::size_t bytes_of_a_slot = 256;

std::shared_ptr<const Document> unwrap(const DocumentCache::Outcome& outcome) {
  if (outcome.failure) throw Failure(outcome.failure->diagnostics);
  return outcome.document;
}

}  // namespace

std::shared_ptr<const Document> DocumentCache::get(const std::string& key,
                                                   const std::function<Outcome()>& load) {
  {
    const std::shared_lock lock(mutex_);
    if (const auto found = slots_.find(key);
        found != slots_.end() && found->second.loader == std::thread::id{}) {
      found->second.is_recent.store(true, std::memory_order_relaxed);
      return unwrap(found->second.outcome);
    }
  }
  const std::thread::id self = std::this_thread::get_id();
  std::unique_lock lock(mutex_);
  for (auto found = slots_.find(key); found != slots_.end(); found = slots_.find(key)) {
    if (found->second.loader == std::thread::id{}) return unwrap(found->second.outcome);
    if (would_deadlock(key)) {
      // The files include each other. Loading them here finds the cycle and reports it.
      lock.unlock();
      return unwrap(load());
    }
    awaited_[self] = &key;
    loaded_.wait(lock);
    awaited_.erase(self);
  }

  Slot& slot = slots_[key];
  slot.loader = self;
  lock.unlock();
  Outcome outcome;
  try {
    outcome = load();
  } catch (...) {
    lock.lock();
    slots_.erase(key);
    loaded_.notify_all();
    throw;
  }
  lock.lock();
  slot.outcome = outcome;
  slot.loader = {};
  loaded_.notify_all();
  bytes_since_sweep_ += outcome.bytes + bytes_of_a_slot;
  if (bytes_since_sweep_ > bytes_between_sweeps) forget_unused();
  return unwrap(outcome);
}

bool DocumentCache::would_deadlock(const std::string& key) const {
  for (auto slot = slots_.find(key); slot != slots_.end();) {
    if (slot->second.loader == std::this_thread::get_id()) return true;
    const auto next = awaited_.find(slot->second.loader);
    if (next == awaited_.end()) break;
    slot = slots_.find(*next->second);
  }
  return false;
}

void DocumentCache::forget_unused() {
  bytes_since_sweep_ = 0;
  for (auto at = slots_.begin(); at != slots_.end();) {
    Slot& slot = at->second;
    const bool is_held = slot.loader != std::thread::id{} || slot.outcome.document.use_count() > 1;
    at = slot.is_recent.exchange(false) || is_held ? std::next(at) : slots_.erase(at);
  }
}

}  // namespace lamina
