#include "frontends/hiera/budget.hpp"

#include "value/build.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/limits.hpp"

namespace lamina::hiera {
namespace {

constexpr std::size_t most_work = 5 * limits::values;
constexpr std::size_t most_patterns_tried = 2'000'000;
constexpr std::size_t bytes_per_value = limits::result_bytes / limits::values;

}  // namespace

void Budget::make(std::size_t values, std::size_t bytes, const Origin& origin) {
  values_ += values;
  bytes_ += bytes;
  check_limits(values_, bytes_, 0, origin);
}

void Budget::work(std::size_t values, const Origin& origin) {
  work_ += values;
  if (work_ <= most_work) return;
  fail(format("this host's merges and interpolations go through more than the limit of {} million values",
              most_work / 1'000'000),
       {origin}, "overridden values count too, and each use of an alias counts in full");
}

void Budget::walk(const Node& node) { work(node.values + node.bytes / bytes_per_value, node.origin); }

void Budget::try_patterns(std::size_t count, const Origin& origin) {
  patterns_ += count;
  if (patterns_ <= most_patterns_tried) return;
  fail(format("this host's keys are matched against patterns more than the limit of {} million times",
              most_patterns_tried / 1'000'000),
       {origin}, "give each pattern some plain text of its own, outside any group");
}

bool Budget::is_spent() const {
  return values_ > limits::values || bytes_ > limits::result_bytes || work_ > most_work ||
         patterns_ > most_patterns_tried;
}

}  // namespace lamina::hiera
