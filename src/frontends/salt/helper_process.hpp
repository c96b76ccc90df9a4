#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "frontends/salt/master.hpp"
#include "os/process.hpp"

namespace lamina::salt {

/// The user's own Salt, running the Python in helper/. It starts when it is first needed, and again if a
/// template has ended it. One thread at a time may use it.
class HelperProcess {
 public:
  using Message = std::vector<std::string>;
  /// Gives nothing where there is no such thing.
  using Answerer = std::function<std::optional<Message>(const Message& question)>;

  explicit HelperProcess(const Master& master) : master_(master) {}

  /// Sends a job, and answers the helper's questions. Gives its last message: `done`, `failed` or `runaway`.
  /// Fails, at `template_at`, if Salt cannot be started.
  Message run(const Message& job, const Answerer& answer, const Origin& template_at);

 private:
  void start();
  void send(const Message& message);
  /// Empty if the helper has gone.
  Message receive();

  const Master& master_;
  std::optional<os::Process> process_;
  std::string received_;
  std::optional<Diagnostic> cannot_start_;
};

}  // namespace lamina::salt
