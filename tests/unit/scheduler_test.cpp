#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <numeric>
#include <stdexcept>

#include "fleet/parallel.hpp"
#include "lamina/cancelled.hpp"
#include "os/thread.hpp"
#include "value/cancel.hpp"

namespace lamina {
namespace {

using Indexes = std::vector<std::size_t>;

/// Hands on the indexes that it was given, and holds no more than `room` of them.
class Collector final : public Worker {
 public:
  Collector(Indexes& published, std::size_t room) : published_(published), room_(room) {}

  void work(std::size_t index) override {
    EXPECT_LT(held_.size(), room_);
    held_.push_back(index);
  }
  void publish() override {
    published_.insert(published_.end(), held_.begin(), held_.end());
    held_.clear();
  }
  [[nodiscard]] bool is_full() const override { return held_.size() == room_; }

 private:
  Indexes& published_;
  std::size_t room_;
  Indexes held_;
};

void expect_order(std::size_t count, unsigned jobs, std::size_t room) {
  Indexes published;
  std::size_t workers = 0;
  std::size_t last_done = 0;
  const auto progress = [&](std::size_t done, std::size_t total) {
    EXPECT_EQ(done, published.size());
    EXPECT_EQ(total, count);
    last_done = done;
  };
  run_in_order(count, {jobs, progress}, [&] {
    ++workers;
    return std::make_unique<Collector>(published, room);
  });
  Indexes expected(count);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(published, expected) << jobs << " jobs";
  EXPECT_EQ(last_done, count);
  EXPECT_LE(workers, 2 * jobs);
}

TEST(Scheduler, PublishesInOrderWithFewWorkers) {
  for (const std::size_t count : {0, 1, 2, 7, 1000}) {
    for (const unsigned jobs : {1, 2, 9}) expect_order(count, jobs, SIZE_MAX);
  }
}

TEST(Scheduler, AFullWorkerWaitsForItsTurn) { expect_order(1000, 4, 1); }

TEST(Scheduler, AnExceptionStopsTheOthersAndReachesTheCaller) {
  std::atomic<std::size_t> started = 0;
  const auto work = [&](std::size_t index) {
    ++started;
    if (index == 10) throw std::runtime_error("broken");
  };
  EXPECT_THROW(for_each_index(10'000, {.jobs = 4}, work), std::runtime_error);
  EXPECT_LT(started, 100U);
}

TEST(Scheduler, EveryThreadHasALargeStackAndTheCallersCancelScope) {
  constexpr unsigned jobs = 4;
  const CancelCheck never = [] { return false; };
  std::latch all_at_once(jobs);
  os::with_enough_stack([&] {
    const CancelScope scope(&never);
    for_each_index(jobs, {.jobs = jobs}, [&](std::size_t /*index*/) {
      all_at_once.arrive_and_wait();
      EXPECT_EQ(CancelScope::current(), &never);
      EXPECT_TRUE(os::has_enough_stack());
    });
    return 0;
  });
}

TEST(Scheduler, CancellingIsNoticedAtTheNextIndex) {
  for (const unsigned jobs : {1, 4}) {
    std::atomic<std::size_t> done = 0;
    const CancelCheck after_ten = [&] { return done >= 10; };
    const CancelScope scope(&after_ten);
    EXPECT_THROW(for_each_index(10'000, {.jobs = jobs}, [&](std::size_t /*index*/) { ++done; }), Cancelled);
    EXPECT_LT(done, 10 + jobs);
  }
}

}  // namespace
}  // namespace lamina
