#pragma once

#include <nanobind/nanobind.h>

#include <atomic>
#include <chrono>
#include <exception>
#include <thread>

namespace lamina::python {

/// Says whether a call should stop: for a signal whose handler raises, as Ctrl-C's does, or because the
/// caller's function says so. It asks Python seldom, since that takes the GIL.
class Interruption {
 public:
  /// `check` is the caller's function, or None.
  explicit Interruption(nanobind::object check) : check_(std::move(check)) {}

  /// On any thread, without the GIL.
  bool is_wanted();
  /// With the GIL: throws what Python raised, or else lamina.Cancelled.
  [[noreturn]] void raise() const;

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds interval{20};

  nanobind::object check_;
  /// Python runs signal handlers only on the main thread, so the caller's thread keeps a time of its own.
  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point signals_due_ = Clock::now() + interval;
  std::atomic<Clock::time_point> check_due_;
  std::atomic<bool> is_wanted_;
  std::exception_ptr raised_;  ///< guarded by the GIL
};

}  // namespace lamina::python
