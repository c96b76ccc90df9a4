#pragma once

#include <functional>

namespace lamina {

/// Says whether a run should stop. Any thread may call it, and often.
using CancelCheck = std::function<bool()>;

/// While it lives, `stop_if_cancelled` on this thread asks `check`, which may be null.
///
/// Passing a token to every reader and merge was rejected: they all allocate, so the arena asks for them.
class CancelScope {
 public:
  explicit CancelScope(const CancelCheck* check);
  CancelScope(const CancelScope&) = delete;
  CancelScope& operator=(const CancelScope&) = delete;
  ~CancelScope();

  /// This thread's, for the threads that it starts.
  static const CancelCheck* current();

 private:
  const CancelCheck* outer_;
};

/// Throws Cancelled if the run should stop.
void stop_if_cancelled();

}  // namespace lamina
