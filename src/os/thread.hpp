#pragma once

#include <pthread.h>

#include <cstddef>
#include <exception>
#include <functional>
#include <optional>

namespace lamina::os {

/// The stack of each thread that lamina starts. The system's default may be as little as 128 KiB.
inline constexpr std::size_t thread_stack_bytes = std::size_t{8} << 20;
/// What work on input within the limits may need, with room to spare.
inline constexpr std::size_t needed_stack_bytes = std::size_t{4} << 20;

/// Work that runs beside the caller's. If the system has no thread to give, `join` does it.
class Thread {
 public:
  explicit Thread(std::function<void()> work);
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread();

  [[nodiscard]] bool has_started() const { return id_.has_value(); }
  /// Waits for the work, and throws what it threw. Call it once.
  void join();

 private:
  std::function<void()> work_;
  std::exception_ptr exception_;
  std::optional<pthread_t> id_;
};

bool has_enough_stack();

/// Runs `work` on this thread if its stack is large enough, and else waits while another does. Every door
/// into lamina leads through this.
template <typename Work>
auto with_enough_stack(const Work& work) {
  if (has_enough_stack()) return work();
  std::optional<decltype(work())> result;
  Thread([&] { result.emplace(work()); }).join();
  return *std::move(result);
}

}  // namespace lamina::os
