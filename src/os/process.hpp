#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "os/descriptor.hpp"
#include "os/program.hpp"

namespace lamina::os {

/// A program that passes a limit is killed. For one that is talked to, each `send` starts both anew.
struct ProcessLimits {
  std::optional<std::chrono::milliseconds> time;
  std::size_t output_bytes = SIZE_MAX;  ///< of standard output, and of standard error
  /// Called at least twenty times a second during a wait. It may throw: `stop_if_cancelled` fits.
  void (*while_waiting)() = nullptr;
};

struct ProcessResult {
  enum class End : std::uint8_t { success, failure, too_slow, too_much_output };

  End end = End::failure;
  int status = 0;      ///< as a shell gives it: 128 and its number for a signal
  std::string output;  ///< all that was not yet received
  std::string errors;  ///< all that was not yet taken

  [[nodiscard]] bool succeeded() const { return end == End::success; }
};

/// Runs a program to its end. Throws std::system_error if it cannot be started.
ProcessResult run_program(const Invocation& invocation, std::string_view input = {},
                          ProcessLimits limits = {});

/// A program to talk to through its standard input and output. One thread at a time may use it. After an
/// exception from `while_waiting` an answer may be half read, so it must be dropped.
class Process {
 public:
  /// Throws std::system_error if it cannot be started.
  explicit Process(const Invocation& invocation, ProcessLimits limits = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  /// Ends its input, and kills it if it does not then end at once.
  ~Process();

  /// Of any length. If the program has gone, the next `receive` says so.
  void send(std::string_view request);
  /// Waits for more of its output, and adds it to `output`. False if no more will come: `finish` says why.
  bool receive(std::string& output);
  /// What it has written to its standard error since the last call.
  std::string take_errors();
  /// Ends its input, and waits for it to end.
  ProcessResult finish();

  /// True after a fork, in the child, which may only destroy it. That leaves the program to the parent.
  [[nodiscard]] bool is_inherited() const;

 private:
  friend ProcessResult run_program(const Invocation&, std::string_view, ProcessLimits);
  Process(const Invocation& invocation, ProcessLimits limits, const Descriptor& input);

  void start(const Invocation& invocation, const Descriptor& input);
  void renew_limits();
  bool may_go_on();
  void await(bool is_sending);
  void read_output();
  void reap();

  ProcessLimits limits_;
  std::chrono::steady_clock::time_point since_;
  std::size_t output_bytes_ = 0;
  std::optional<ProcessResult::End> passed_limit_;

  Descriptor input_;   ///< a socket, since writing to a closed pipe would signal the whole program
  Descriptor output_;  ///< closed at its end
  Descriptor errors_;  ///< a file, which never fills up and blocks the program
  std::string unreceived_;
  off_t errors_taken_ = 0;

  pid_t parent_ = 0;
  pid_t id_ = 0;               ///< 0 once it has ended
  std::optional<int> status_;  ///< none if SIGCHLD is ignored, since the system then keeps no status
};

}  // namespace lamina::os
