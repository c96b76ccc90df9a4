#include "os/thread.hpp"

#include <utility>

#include "os/system.hpp"

namespace lamina::os {

Thread::Thread(std::function<void()> work) : work_(std::move(work)) {
  const auto start = [](void* address) -> void* {
    auto* self = static_cast<Thread*>(address);
    try {
      self->work_();
    } catch (...) {
      self->exception_ = std::current_exception();
    }
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, thread_stack_bytes);
  if (pthread_t id{}; pthread_create(&id, &attributes, start, this) == 0) id_ = id;
  pthread_attr_destroy(&attributes);
}

Thread::~Thread() {
  if (id_) pthread_join(*id_, nullptr);
}

void Thread::join() {
  if (!id_) return work_();
  pthread_join(*std::exchange(id_, std::nullopt), nullptr);
  if (exception_) std::rethrow_exception(exception_);
}

bool has_enough_stack() { return free_stack_bytes() >= needed_stack_bytes; }

}  // namespace lamina::os
