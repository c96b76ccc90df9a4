#pragma once

#include "schema/fault.hpp"
#include "schema/schema.hpp"
#include "schema/verdict_cache.hpp"

namespace lamina::schema {

inline constexpr std::size_t most_faults = 1000;
inline constexpr std::size_t bytes_in_a_step = 16;

/// Runs one schema on one value.
///
/// The same code gives a verdict and finds faults. For a verdict it stops at the first failure and keeps no
/// path. It looks for faults only inside what has failed, so a valid host costs no more than its verdict.
///
/// An unknown value passes every schema, and raises a doubt. A verdict that rests on a doubt means "may
/// pass", so `not`, `if` and `oneOf` draw no conclusion from it.
class Validator {
 public:
  Validator(const Compiled& compiled, const Node& value, const Schema::IsUnknown& is_unknown);

  /// Empty if the value is valid. Fails if a pattern or the schema runs away.
  Faults run();

 private:
  /// For `unevaluated*`: which items or entries of the value a keyword has looked at. Null if none asks.
  using Evaluated = std::vector<bool>;

  /// The verdict alone.
  bool passes(const Subschema& schema, const Node& value, Evaluated* evaluated = nullptr);
  bool check(const Subschema& schema, const Node& value, Evaluated* evaluated);
  bool check_keywords(const Subschema& schema, const Node& value, Evaluated* evaluated);
  /// `holder` has the `keyword` that applies `schema`.
  bool check_child(const Subschema& schema, const Descent& step, const Subschema& holder,
                   std::string_view keyword);

  // In validator_kinds.cpp.
  bool check_number(const Subschema& schema, const Node& value);
  bool check_string(const Subschema& schema, const Node& value);
  bool check_list(const Subschema& schema, const Node& value, Evaluated* evaluated);
  bool check_contains(const Subschema& schema, const Node& value, Evaluated* evaluated);
  bool check_mapping(const Subschema& schema, const Node& value, Evaluated* evaluated);
  bool check_entry(const Subschema& schema, const Descent& step, const Subschema* declared,
                   Evaluated* evaluated);
  bool matches(const Pattern& pattern, const Node& text);
  bool check_key_name(const Subschema& schema, const Descent& step);
  bool check_count(std::size_t count, const CountRange& range, const Subschema& schema, const Node& value,
                   std::string_view least_keyword, std::string_view most_keyword);

  bool check_in_place(const Subschema& schema, const Node& value, Evaluated* evaluated);
  bool check_choice(std::string_view keyword, const Subschemas& branches, const Subschema& schema,
                    const Node& value, Evaluated* evaluated);
  bool check_condition(const InPlaceRules& rules, const Node& value, Evaluated* evaluated);
  /// An unknown value inside it may be anything.
  bool may_equal(const Node& constant, const Node& value);
  /// Applies a part of a subschema, if there is one, to the same value.
  bool check_part(const Subschema* part, const Node& value, Evaluated* evaluated);
  bool surely_passes(const Subschema& schema, const Node& value);
  /// What a branch has evaluated counts only if it passes.
  bool passes_branch(const Subschema& branch, const Node& value, Evaluated* evaluated);
  [[nodiscard]] const Subschema& dynamic_target(const InPlaceRules& rules) const;

  /// Counts work, and fails once there has been far more than the value's size calls for.
  void spend(std::size_t steps) {
    if ((steps_ += steps) > next_pause_) take_more_steps();
  }
  void take_more_steps();
  [[noreturn]] void fail_runaway(std::string title) const;

  /// Notes a fault, if faults are wanted. Returns false.
  bool reject(std::string_view keyword, const Subschema& schema, const Node& value,
              const Node* name = nullptr, const Node* other = nullptr);
  /// Notes a part's verdict in `valid`, and says whether there is no need to go on.
  [[nodiscard]] bool ends(bool& valid, bool part) const {
    if (part) return false;
    valid = false;
    return faults_ == nullptr || faults_->size() >= most_faults;
  }

  const Compiled& compiled_;
  const Node& root_;
  const Schema::IsUnknown& is_unknown_;
  std::size_t doubts_ = 0;
  VerdictCache* cache_;
  Faults* faults_ = nullptr;
  std::vector<Descent> path_;
  const Subschema* referrer_;
  std::vector<const Resource*> scope_;  ///< outermost first, if the schema is dynamic
  std::size_t depth_ = 0;
  std::size_t steps_ = 0;
  std::size_t next_pause_ = 0;
  std::size_t most_steps_;
};

}  // namespace lamina::schema
