#include "fleet/parallel.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <vector>

#include "os/system.hpp"
#include "os/thread.hpp"
#include "value/cancel.hpp"

namespace lamina {
namespace {

constexpr std::size_t longest_run = 4;      // so that a run's text stays in the processor's cache
constexpr std::size_t runs_per_thread = 8;  // at least, so that the threads end together

/// Hands out runs of indexes, and publishes them in order.
///
/// A thread that ends its run out of turn does not wait: it leaves its worker in the queue, for whichever
/// thread gets there, and goes on with a spare one. The number of workers bounds the memory.
class Relay {
 public:
  Relay(std::size_t count, std::size_t threads, const Schedule& schedule,
        const std::function<std::unique_ptr<Worker>()>& make_worker)
      : count_(count),
        run_length_(std::clamp<std::size_t>(count / (threads * runs_per_thread), 1, longest_run)),
        most_workers_(2 * threads),
        schedule_(schedule),
        make_worker_(make_worker) {}

  void serve() noexcept {
    const CancelScope scope(cancel_check_);
    try {
      while (Run* run = take_run()) {
        for (std::size_t index = run->begin; index < run->end; ++index) {
          stop_if_cancelled();
          if (run->worker->is_full() && !publish_early(*run)) return;
          run->worker->work(index);
        }
        finish(*run);
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!exception_) exception_ = std::current_exception();
      changed_.notify_all();
    }
  }

  void rethrow() const {
    if (exception_) std::rethrow_exception(exception_);
  }

 private:
  struct Run {
    std::size_t begin;
    std::size_t end;
    std::unique_ptr<Worker> worker;
    bool done = false;
  };

  Run* take_run() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return exception_ || next_ == count_ || runs_.size() < most_workers_; });
    if (exception_ || next_ == count_) return nullptr;
    if (idle_.empty()) idle_.push_back(make_worker_());
    const std::size_t begin = next_;
    next_ = std::min(count_, begin + run_length_);
    runs_.push_back({begin, next_, std::move(idle_.back())});
    idle_.pop_back();
    return &runs_.back();
  }

  bool publish_early(Run& run) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return exception_ || &run == &runs_.front(); });
    if (exception_) return false;
    lock.unlock();
    run.worker->publish();
    return true;
  }

  void finish(Run& run) {
    std::unique_lock lock(mutex_);
    run.done = true;
    if (&run != &runs_.front()) return;
    // The first run stays in the queue while it is published, so no other thread gets past the line above.
    while (!exception_ && !runs_.empty() && runs_.front().done) {
      Run& first = runs_.front();
      lock.unlock();
      first.worker->publish();
      if (schedule_.progress) schedule_.progress(first.end, count_);
      lock.lock();
      idle_.push_back(std::move(first.worker));
      runs_.pop_front();
      changed_.notify_all();
    }
  }

  std::size_t count_;
  std::size_t run_length_;
  std::size_t most_workers_;
  const Schedule& schedule_;
  const std::function<std::unique_ptr<Worker>()>& make_worker_;
  const CancelCheck* cancel_check_ = CancelScope::current();  ///< the caller's

  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t next_ = 0;
  std::deque<Run> runs_;  ///< taken and not yet published, in order
  std::vector<std::unique_ptr<Worker>> idle_;
  std::exception_ptr exception_;
};

}  // namespace

void run_in_order(std::size_t count, const Schedule& schedule,
                  const std::function<std::unique_ptr<Worker>()>& make_worker) {
  if (count == 0) return;
  const std::size_t threads =
      count == 1 ? 1
                 : std::min<std::size_t>(count, schedule.jobs != 0 ? schedule.jobs : os::available_cores());
  Relay relay(count, threads, schedule, make_worker);
  {
    std::deque<os::Thread> others;  // those that do not start are not missed: fewer give the same result
    while (others.size() + 1 < threads) others.emplace_back([&] { relay.serve(); });
    relay.serve();
  }
  relay.rethrow();
}

void for_each_index(std::size_t count, const Schedule& schedule,
                    const std::function<void(std::size_t)>& work) {
  class Caller final : public Worker {
   public:
    explicit Caller(const std::function<void(std::size_t)>& work) : work_(work) {}
    void work(std::size_t index) override { work_(index); }
    void publish() override {}

   private:
    const std::function<void(std::size_t)>& work_;
  };
  run_in_order(count, schedule, [&] { return std::make_unique<Caller>(work); });
}

}  // namespace lamina
