#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lamina {

/// A running `git` that only reads: it takes no optional lock and reaches no remote. It works on the
/// repository of `work_tree`, whatever a hook's environment says. One thread at a time may use it.
class GitProcess {
 public:
  /// Fails if git cannot be started.
  GitProcess(const std::string& work_tree, std::vector<std::string> arguments);
  GitProcess(const GitProcess&) = delete;
  GitProcess& operator=(const GitProcess&) = delete;
  ~GitProcess();

  /// Writes a short request. If git has gone, the next read says so.
  void send(std::string_view request) const;
  /// Nothing if the output ends first.
  std::optional<std::string> read_line();
  std::optional<std::string> read(std::size_t bytes);

  struct Outcome {
    bool succeeded;
    std::string output;     ///< all that was not yet read
    std::string complaint;  ///< the first line of its standard error
  };
  /// Ends git's input, and waits for it to end.
  Outcome finish();

 private:
  class Descriptor {
   public:
    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { reset(); }
    void reset(int number = -1);
    [[nodiscard]] int get() const { return number_; }

   private:
    int number_ = -1;
  };

  bool receive();
  bool wait();

  Descriptor channel_;  ///< a socket, since writing to a closed pipe would signal the whole program
  Descriptor errors_;   ///< a file in memory, which never fills up and blocks git
  pid_t id_ = 0;
  std::string unread_;
};

GitProcess::Outcome run_git(const std::string& work_tree, std::vector<std::string> arguments);

}  // namespace lamina
