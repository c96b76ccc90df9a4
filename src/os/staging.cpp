#include "os/staging.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <random>

namespace lamina::os {
namespace {

constexpr std::array ending_signals{SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,   SIGALRM, SIGUSR1,
                                    SIGUSR2, SIGXCPU, SIGXFSZ, SIGPROF, SIGVTALRM, SIGABRT};

StagingFolder* staging_folders = nullptr;
/// The process of the thread that may use the list: a lock that a handler can take, and that a fork frees.
std::atomic<pid_t> list_holder = 0;
std::atomic<bool> is_ending = false;

void take_list() {
  const pid_t self = getpid();
  while (list_holder.exchange(self) == self) {
  }
}

/// Signals wait meanwhile, since a handler on this thread would wait for the lock for ever.
class ListLock {
 public:
  ListLock() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &blocked_before_);
    take_list();
  }
  ListLock(const ListLock&) = delete;
  ListLock& operator=(const ListLock&) = delete;
  ~ListLock() {
    list_holder = 0;
    pthread_sigmask(SIG_SETMASK, &blocked_before_, nullptr);
  }

 private:
  sigset_t blocked_before_{};
};

void replace_handlers(void (*from)(int), void (*to)(int)) {
  for (const int signal : ending_signals) {
    struct sigaction action {};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != from) continue;
    action = {};
    action.sa_handler = to;
    sigfillset(&action.sa_mask);
    sigaction(signal, &action, nullptr);
  }
}

/// Keeps the other threads from refilling the folder, or from complaining that it has gone.
void halt_if_ending() {
  while (is_ending) pause();
}

std::array<char, 24> staged_name(std::uint64_t number) {
  std::array<char, 24> name{};
  std::to_chars(name.data(), name.data() + name.size(), number);
  return name;
}

}  // namespace

StagingFolder::StagingFolder(const Descriptor& parent) : parent_(parent), owner_(getpid()) {
  std::random_device random;
  name_ = ".lamina-" + std::to_string(random()) + std::to_string(random());
  const ListLock lock;
  replace_handlers(SIG_DFL, end_process);
  require(mkdirat(parent_.get(), name_.c_str(), S_IRWXU) == 0);
  folder_ = Descriptor(openat(parent_.get(), name_.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (!folder_.is_open()) {
    const std::error_code error = last_error();
    remove();
    throw std::system_error(error);
  }
  next_ = std::exchange(staging_folders, this);
}

StagingFolder::~StagingFolder() {
  const ListLock lock;
  remove();
  StagingFolder** link = &staging_folders;
  while (*link != this) link = &(*link)->next_;
  *link = next_;
  if (staging_folders == nullptr) replace_handlers(end_process, SIG_DFL);
}

void StagingFolder::remove() const {
  if (owner_ != getpid()) return;
  constexpr int most_passes = 100;  // other threads may each be about to create one more file
  for (int pass = 0; pass < most_passes; ++pass) {
    if (unlinkat(parent_.get(), name_.c_str(), AT_REMOVEDIR) == 0 || errno == ENOENT) return;
    for (std::uint64_t number = 0; number < count_; ++number) discard(number);
  }
}

void StagingFolder::end_process(int signal) {
  take_list();
  is_ending = true;
  for (const StagingFolder* folder = staging_folders; folder != nullptr; folder = folder->next_)
    folder->remove();
  replace_handlers(end_process, SIG_DFL);
  sigset_t this_one;
  sigemptyset(&this_one);
  sigaddset(&this_one, signal);
  pthread_sigmask(SIG_UNBLOCK, &this_one, nullptr);
  raise(signal);
  _exit(128 + signal);  // a container's first process outlives that
}

StagingFolder::File StagingFolder::create() {
  halt_if_ending();
  const std::uint64_t number = count_++;
  Descriptor file(openat(folder_.get(), staged_name(number).data(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                         S_IRUSR | S_IWUSR));
  halt_if_ending();
  require(file.is_open());
  return {number, std::move(file)};
}

void StagingFolder::discard(std::uint64_t number) const {
  unlinkat(folder_.get(), staged_name(number).data(), 0);
}

void StagingFolder::move(std::uint64_t number, const Descriptor& folder, const std::string& name) const {
  const bool has_moved = renameat(folder_.get(), staged_name(number).data(), folder.get(), name.c_str()) == 0;
  halt_if_ending();
  require(has_moved);
}

}  // namespace lamina::os
