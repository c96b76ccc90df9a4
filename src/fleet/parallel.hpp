#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace lamina {

/// A share of the work on many hosts. One thread uses it at a time, but not always the same one.
class Worker {
 public:
  virtual ~Worker() = default;

  /// Called for a short run of consecutive indexes, at the same time as other workers.
  virtual void work(std::size_t index) = 0;
  /// Called after each run, for one worker at a time and in the order of the runs: the place to hand
  /// results on, so that they do not depend on the number of threads.
  virtual void publish() = 0;
  /// True if it holds so much that its run should pause until it may `publish`.
  [[nodiscard]] virtual bool is_full() const { return false; }
};

struct Schedule {
  unsigned jobs = 0;  ///< 0 for all cores
  /// Called after each `publish`, under the same exclusion.
  std::function<void(std::size_t done, std::size_t total)> progress;
};

/// Covers the indexes below `count`, with at most two workers for each thread, made one at a time. An
/// exception from a worker stops the others and is thrown again here, so workers catch the failure of a host
/// themselves. Every thread is in the caller's CancelScope, which is asked before each index.
void run_in_order(std::size_t count, const Schedule& schedule,
                  const std::function<std::unique_ptr<Worker>()>& make_worker);

/// The same, for work whose results need no order.
void for_each_index(std::size_t count, const Schedule& schedule,
                    const std::function<void(std::size_t)>& work);

}  // namespace lamina
