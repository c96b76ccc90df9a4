#pragma once

#include "fleet/failures.hpp"
#include "fleet/parallel.hpp"

namespace lamina {

/// Works out a result for each host on all threads, and hands them to `take` one at a time, in order. A host
/// for which `work` fails stops no other, and is in the log instead.
template <typename Result>
FailureLog map_hosts(std::size_t count, const Schedule& schedule,
                     const std::function<Result(std::size_t)>& work,
                     const std::function<void(Result&)>& take) {
  struct Mapper final : Worker {
    Mapper(const std::function<Result(std::size_t)>& work, const std::function<void(Result&)>& take,
           FailureLog& all)
        : make(work), take(take), all_failures(all) {}

    void work(std::size_t index) override {
      try {
        results.push_back(make(index));
      } catch (const Failure& failure) {
        failures.add(index, failure);
      }
    }

    void publish() override {
      for (Result& result : results) take(result);
      results.clear();
      all_failures.take(failures);
    }

    const std::function<Result(std::size_t)>& make;
    const std::function<void(Result&)>& take;
    FailureLog& all_failures;
    std::vector<Result> results;
    FailureLog failures;
  };
  FailureLog failures;
  run_in_order(count, schedule, [&] { return std::make_unique<Mapper>(work, take, failures); });
  return failures;
}

}  // namespace lamina
