#include "frontends/salt/helper_process.hpp"

#include <charconv>
#include <system_error>

#include "read/paths.hpp"
#include "salt_helper.hpp"
#include "value/cancel.hpp"
#include "value/format.hpp"
#include "value/text.hpp"

namespace lamina::salt {
namespace {

/// The helper has tighter limits of its own. These are for one that no longer keeps them.
constexpr os::ProcessLimits helper_limits{std::chrono::minutes(3), 256 * limits::mebibyte, stop_if_cancelled};

/// Takes the helper's modules from the first message. No folder of the project's may be on Python's path.
constexpr const char* bootstrap = R"(import sys
sys.path[:] = filter(None, sys.path)
fields = [sys.stdin.buffer.read(int(size)).decode() for size in sys.stdin.buffer.readline().split()]
for name, code in zip(fields[::2], fields[1::2]):
    module = sys.modules[name] = type(sys)(name)
    exec(compile(code, name + ".py", "exec"), vars(module))
module.main()
)";

constexpr const char* salt_hint = "install Salt, or name its salt-call with --salt-call PATH";

/// The script's first line names it, unless that starts a shell, as in Salt's own packages and in shims.
std::string python_of(const std::string& salt_call) {
  std::error_code error;
  const std::string script = disk()->real_path(salt_call, error);
  const std::string text = disk()->read(script, limits::mebibyte, FileSystem::Access::anything, error);
  std::vector<std::string> candidates;
  if (text.starts_with("#!")) candidates = split_words(text.substr(2, text.find('\n') - 2));
  for (const char* name : {"bin/python3", "python3"})
    candidates.push_back(join_path(folder_of(script), name));
  for (const std::string& candidate : candidates) {
    if (!base_name(candidate).starts_with("python")) continue;
    if (std::optional<std::string> python = os::find_program(candidate)) return *python;
  }
  fail(format("cannot find the Python that runs {}", salt_call), {}, salt_hint);
}

std::string last_line(std::string_view text) {
  const std::vector<std::string> lines = split_at(text, "\n");
  return lines.empty() ? "it ended at once" : lines.back();
}

}  // namespace

void HelperProcess::send(const Message& message) {
  std::string bytes;
  for (const std::string& field : message) bytes += format("{} ", field.size());
  bytes += '\n';
  for (const std::string& field : message) bytes += field;
  process_.value().send(bytes);
}

HelperProcess::Message HelperProcess::receive() {
  os::Process& process = process_.value();
  while (received_.find('\n') == std::string::npos) {
    if (!process.receive(received_)) return {};
  }
  std::size_t at = received_.find('\n') + 1;
  Message message;
  for (const std::string& number : split_words(std::string_view(received_).substr(0, at))) {
    std::size_t size = 0;
    if (std::from_chars(number.data(), number.data() + number.size(), size).ec != std::errc{}) return {};
    while (received_.size() - at < size) {
      if (!process.receive(received_)) return {};
    }
    message.push_back(received_.substr(at, size));
    at += size;
  }
  received_.erase(0, at);
  return message;
}

void HelperProcess::start() {
  const std::optional<std::string> salt_call = os::find_program(master_.salt_call.value_or("salt-call"));
  if (!salt_call) {
    fail(
        master_.salt_call ? format("there is no program {}", *master_.salt_call) : "salt-call is not on PATH",
        {}, salt_hint);
  }
  const std::string python = python_of(*salt_call);
  received_.clear();
  try {
    process_.emplace(os::Invocation{{python, "-B", "-c", bootstrap}, {"PYTHONHASHSEED=0"}, "/"},
                     helper_limits);
  } catch (const std::system_error& error) {
    fail(format("{} cannot be started: {}", python, error.code().message()), {}, salt_hint);
  }
  send({helper_modules.begin(), helper_modules.end()});
  if (receive() != Message{"ready"}) {
    const std::string errors = process_->finish().errors;
    process_.reset();
    fail(format("{} cannot load Salt: {}", python, last_line(errors)), {}, salt_hint);
  }
  send({master_.trusts_templates ? "trusted" : "", master_.template_options()});
}

HelperProcess::Message HelperProcess::run(const Message& job, const Answerer& answer,
                                          const Origin& template_at) {
  if (process_ && process_->is_inherited()) process_.reset();
  try {
    try {
      if (!process_ && !cannot_start_) start();
    } catch (const Failure& failure) {
      cannot_start_ = failure.diagnostics.front();
    }
    if (cannot_start_) {
      fail(format("{} is a template, which only Salt can render, but {}", template_at.source->name,
                  cannot_start_->title),
           {template_at}, cannot_start_->hint);
    }
    send(job);
    for (Message message = receive(); !message.empty(); message = receive()) {
      if (message.front() == "done" || message.front() == "failed" || message.front() == "runaway") {
        if (message.size() < 3) break;
        return message;
      }
      Message reply{"missing"};
      if (std::optional<Message> found = answer(message)) {
        reply = *std::move(found);
        reply.insert(reply.begin(), "found");
      }
      send(reply);
    }
  } catch (...) {
    process_.reset();  // It is in the middle of a job.
    throw;
  }
  process_.reset();
  return {"runaway", "the template passed the limit on time or memory, and ended Salt's Python", ""};
}

}  // namespace lamina::salt
