#include "value/cancel.hpp"

#include <utility>

#include "lamina/cancelled.hpp"

namespace lamina {
namespace {

thread_local const CancelCheck* cancel_check = nullptr;

}  // namespace

CancelScope::CancelScope(const CancelCheck* check) : outer_(std::exchange(cancel_check, check)) {}

CancelScope::~CancelScope() { cancel_check = outer_; }

const CancelCheck* CancelScope::current() { return cancel_check; }

void stop_if_cancelled() {
  if (cancel_check != nullptr && (*cancel_check)()) throw Cancelled();
}

}  // namespace lamina
