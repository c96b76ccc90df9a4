#include "api/call.hpp"

#include <cstdio>

#include "api/access.hpp"
#include "os/thread.hpp"
#include "present/diagnostics.hpp"
#include "read/overlay.hpp"
#include "session/grammar.hpp"

namespace lamina {
namespace {

Status run_session(Session& session) {
  return os::with_enough_stack([&] { return session.run(); });
}

/// Passes warnings on, and keeps errors for an exception.
class DataConsole final : public Console {
 public:
  explicit DataConsole(const Call& call) : call_(call) {}

  bool print(std::string_view /*text*/) override { return true; }
  void remark(std::string_view /*text*/) override {}
  void show(std::span<const Diagnostic> diagnostics) override {
    for (const Diagnostic& diagnostic : diagnostics)
      diagnostic.severity == Severity::error ? errors_.push_back(diagnostic)
                                             : call_.on_warning(to_problem(diagnostic));
  }

  std::optional<Value> result_of(Session& session) {
    run_session(session);
    std::optional<Value> value;
    if (session.data().root != nullptr) value = ValueAccess::make(session.data(), session.dialect());
    if (!errors_.empty()) throw to_error(errors_, value);
    return value;
  }

 private:
  const Call& call_;
  std::vector<Diagnostic> errors_;
};

struct TextConsole final : Console {
  bool print(std::string_view text) override {
    printed.output += text;
    return true;
  }
  void remark(std::string_view text) override { printed.messages += text; }
  void show(std::span<const Diagnostic> diagnostics) override { printed.messages += to_text(diagnostics); }

  Printed printed;
};

}  // namespace

void Call::set_command(std::string_view name, const std::vector<std::string>& operands,
                       const NamedOptions& options) {
  throwing_errors([&] {
    request.command = find_command(name);
    for (const auto& [key, value] : options) give_option(request, key, value);
    take_operands(operands, request);
  });
}

void Call::set_overlay(const std::map<std::string, std::string>& texts) {
  if (texts.empty()) return;
  const std::string directory = throwing_errors([&] { return directory_of(request.inputs); });
  FileTexts files;
  for (const auto& [name, text] : texts) files[join_path(directory, name)] = text;
  request.inputs.file_system = overlay(files_of(request.inputs), files);
}

std::optional<Value> Call::data() const {
  DataConsole console(*this);
  Session session(request, console);
  return console.result_of(session);
}

Printed Call::printed() const {
  TextConsole console;
  Session session(request, console);
  if (request.output == Output::data) session.request.output = usual_output(request.command);
  console.printed.status = static_cast<int>(run_session(session));
  return std::move(console.printed);
}

Value Call::render(std::vector<DocumentPtr>& files) const {
  DataConsole console(*this);
  Session session(request, console);
  Value value = console.result_of(session).value();
  files = session.fleet().model().select(session.fleet().host(0)).files;
  return value;
}

Call to_call(const Options& options) {
  Call call;
  call.request.show_secrets = options.show_secrets;
  call.request.is_cancelled = options.is_cancelled;
  call.on_warning = options.on_warning;
  if (!call.on_warning)
    call.on_warning = [](const Problem& warning) { (void)std::fputs((warning.text + '\n').c_str(), stderr); };
  Inputs& inputs = call.request.inputs;
  inputs.dialect = options.dialect;
  inputs.lists = options.lists;
  inputs.facts = options.facts;
  for (const std::string& assignment : options.set) inputs.assignments.push_back({assignment});
  for (const std::string& file : options.fact_files) inputs.fact_files.push_back(to_file_input(file));
  call.set_overlay(options.overlay);
  return call;
}

Input to_file_input(std::string name) { return {name == "-" ? "./-" : std::move(name)}; }

}  // namespace lamina
