#include "os/process.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <thread>

#include "os/system.hpp"

namespace lamina::os {
namespace {

using End = ProcessResult::End;

constexpr std::chrono::milliseconds longest_wait{50};
constexpr std::chrono::milliseconds time_to_leave{100};

}  // namespace

ProcessResult run_program(const Invocation& invocation, std::string_view input, ProcessLimits limits) {
  // A file, since a program cannot open a socket as /dev/stdin.
  const Descriptor file = make_anonymous_file();
  require(!write_all(file.get(), input) && lseek(file.get(), 0, SEEK_SET) == 0);
  return Process(invocation, limits, file).finish();
}

Process::Process(const Invocation& invocation, ProcessLimits limits) : limits_(limits) {
  Channel input = make_socket_pair();
  input_ = std::move(input.writing);
  start(invocation, input.reading);
}

Process::Process(const Invocation& invocation, ProcessLimits limits, const Descriptor& input)
    : limits_(limits) {
  start(invocation, input);
}

void Process::start(const Invocation& invocation, const Descriptor& input) {
  Channel output = make_pipe();
  output_ = std::move(output.reading);
  errors_ = make_anonymous_file();
  parent_ = getpid();
  id_ = spawn(invocation, input.get(), output.writing.get(), errors_.get());
  renew_limits();
}

Process::~Process() {
  if (id_ == 0 || is_inherited()) return;
  limits_ = {.time = time_to_leave};
  renew_limits();
  output_.close();
  reap();
}

bool Process::is_inherited() const { return parent_ != getpid(); }

void Process::renew_limits() {
  since_ = std::chrono::steady_clock::now();
  output_bytes_ = 0;
}

bool Process::may_go_on() {
  if (passed_limit_) return false;
  if (limits_.while_waiting != nullptr) limits_.while_waiting();
  struct stat errors {};
  if (limits_.output_bytes != SIZE_MAX && fstat(errors_.get(), &errors) == 0 &&
      std::max<std::size_t>(output_bytes_, errors.st_size - errors_taken_) > limits_.output_bytes) {
    passed_limit_ = End::too_much_output;
  } else if (limits_.time && std::chrono::steady_clock::now() - since_ > *limits_.time) {
    passed_limit_ = End::too_slow;
  }
  if (passed_limit_ && id_ != 0) kill(id_, SIGKILL);
  return !passed_limit_;
}

// Output is read during a send too, or a program that answers as it reads would wait for us, and we for it.
void Process::await(bool is_sending) {
  std::array<pollfd, 2> ends{{{output_.get(), POLLIN, 0}, {is_sending ? input_.get() : -1, POLLOUT, 0}}};
  const int ready = poll(ends.data(), ends.size(), static_cast<int>(longest_wait.count()));
  if (ready > 0 && ends[0].revents != 0) return read_output();
  // An agent that the program started, or a fork of ours, may hold the pipe open for ever.
  siginfo_t child{};
  if (ready == 0 && (waitid(P_PID, id_, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || child.si_pid != 0) &&
      poll(ends.data(), 1, 0) == 0) {
    output_.close();
  }
}

void Process::read_output() {
  std::array<char, std::size_t{1} << 16> block;  // NOLINT(*-member-init): filled by the read
  const ssize_t count = read(output_.get(), block.data(), block.size());
  if (count > 0) {
    unreceived_.append(block.data(), static_cast<std::size_t>(count));
    output_bytes_ += static_cast<std::size_t>(count);
  } else if (count == 0 || errno != EINTR) {
    output_.close();
  }
}

void Process::send(std::string_view request) {
  renew_limits();
  while (!request.empty() && output_.is_open() && may_go_on()) {
    if (const std::ptrdiff_t count = send_some(input_, request); count >= 0) {
      request.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN || errno == EINTR) {
      await(true);
    } else {
      return;
    }
  }
}

bool Process::receive(std::string& output) {
  while (may_go_on() && unreceived_.empty() && output_.is_open()) await(false);
  if (passed_limit_ || unreceived_.empty()) return false;
  output += unreceived_;
  unreceived_.clear();
  return true;
}

std::string Process::take_errors() {
  std::string errors;
  std::array<char, 4096> block{};
  while (errors.size() <= limits_.output_bytes) {
    const ssize_t count = pread(errors_.get(), block.data(), block.size(), errors_taken_);
    if (count <= 0) break;
    errors.append(block.data(), static_cast<std::size_t>(count));
    errors_taken_ += count;
  }
  return errors;
}

void Process::reap() {
  // Closing is not enough if we have forked since: the child would hold the program's input open.
  if (input_.is_open()) shutdown(input_.get(), SHUT_WR);
  std::chrono::microseconds pause{20};
  for (int status = 0; id_ != 0;) {
    const pid_t ended = waitpid(id_, &status, may_go_on() ? WNOHANG : 0);
    if (ended == 0) {
      std::this_thread::sleep_for(pause);
      pause = std::min<std::chrono::microseconds>(pause * 3 / 2, longest_wait);
    } else if (ended > 0 || errno != EINTR) {
      if (ended > 0) status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
      id_ = 0;
    }
  }
}

ProcessResult Process::finish() {
  if (input_.is_open()) shutdown(input_.get(), SHUT_WR);
  ProcessResult result;
  while (receive(result.output)) {
  }
  reap();
  result.errors = take_errors();
  result.status = status_.value_or(result.errors.empty() ? 0 : 1);
  result.end = passed_limit_.value_or(result.status == 0 ? End::success : End::failure);
  return result;
}

}  // namespace lamina::os
