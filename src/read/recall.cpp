#include "read/recall.hpp"

#include <pthread.h>

#include <algorithm>
#include <list>
#include <mutex>
#include <set>
#include <unordered_map>

#include "value/limits.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_recalled_bytes = 128 * limits::mebibyte;
constexpr std::size_t bytes_of_a_memory = 512;

class Memories {
 public:
  /// It is never destroyed, since threads may outlive `main`.
  static Memories& of_process() {
    static Memories* const memories = new Memories;
    return *memories;
  }

  std::shared_ptr<const void> find(const std::string& key, const std::string& version) {
    const std::scoped_lock lock(mutex_);
    const auto found = by_key_.find(key);
    if (found == by_key_.end()) return nullptr;
    if (found->second->version != version) {
      forget(found->second);  // now, so that a large file is not held twice
      return nullptr;
    }
    by_last_use_.splice(by_last_use_.end(), by_last_use_, found->second);
    return found->second->made.value;
  }

  void add(const std::string& key, const std::string& version, Made<void> made) {
    made.bytes += bytes_of_a_memory;
    const std::scoped_lock lock(mutex_);
    if (const auto rival = by_key_.find(key); rival != by_key_.end()) forget(rival->second);
    total_ += made.bytes;
    sizes_.insert(made.bytes);
    by_key_[key] = by_last_use_.insert(by_last_use_.end(), {key, version, std::move(made)});
    while (total_ - *sizes_.rbegin() > most_recalled_bytes) forget(by_last_use_.begin());
  }

 private:
  struct Memory {
    std::string key;
    std::string version;
    Made<void> made;
  };

  /// A child must not start with the lock held by a thread that it lacks.
  Memories() {
    const auto unlock = [] { mutex_.unlock(); };
    pthread_atfork([] { mutex_.lock(); }, unlock, unlock);
  }

  void forget(std::list<Memory>::iterator memory) {
    total_ -= memory->made.bytes;
    sizes_.erase(sizes_.find(memory->made.bytes));
    by_key_.erase(memory->key);
    by_last_use_.erase(memory);
  }

  static inline std::mutex mutex_;
  std::list<Memory> by_last_use_;
  std::unordered_map<std::string, std::list<Memory>::iterator> by_key_;
  std::multiset<std::size_t> sizes_;
  std::size_t total_ = 0;
};

}  // namespace

std::shared_ptr<const void> recall(const std::string& key, const std::string& version,
                                   const std::function<Made<void>()>& make) {
  Memories& memories = Memories::of_process();
  if (auto known = memories.find(key, version)) return known;
  const Made<void> made = make();
  if (made.bytes > 0) memories.add(key, version, made);
  return made.value;
}

}  // namespace lamina
