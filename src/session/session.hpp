#pragma once

#include <memory>
#include <span>

#include "fleet/failures.hpp"
#include "fleet/fleet.hpp"
#include "secrets/redactor.hpp"
#include "session/request.hpp"

namespace lamina {

/// The command's exit statuses. An answer is a difference, a finding, or no such key.
enum class Status : std::uint8_t { success, answer, error };

/// Where a run's output goes: a terminal, or a program that calls the library.
class Console {
 public:
  virtual ~Console() = default;

  /// The next part of the result, on any one thread at a time. False if no more is wanted.
  virtual bool print(std::string_view text) = 0;
  /// Errors, warnings and notices, on the thread that runs the session.
  virtual void show(std::span<const Diagnostic> diagnostics) = 0;
  /// Printable lines for people that are no part of the result, such as a count.
  virtual void remark(std::string_view text) = 0;
  [[nodiscard]] virtual bool has_colour() const { return false; }
};

/// One run of one command, under the command line, C++ and Python alike.
class Session {
 public:
  Session(Request request, Console& console);

  /// Bad input is shown on the console, and gives Status::error. Throws Cancelled.
  Status run();

  /// After a run with Output::data. It has no root if the command had nothing to give.
  [[nodiscard]] const Tree& data() const { return data_; }
  [[nodiscard]] Dialect dialect() const { return dialect_; }

  // The rest is for the commands.
  Request request;
  Console& console;
  std::shared_ptr<const void> workings;  ///< freed with the session, which the command never frees

  /// Opened from the request's inputs when it is first needed.
  const Fleet& fleet();
  /// Learnt from all picked hosts when they are first needed.
  const Redactor& secrets();
  [[nodiscard]] bool wants_tree() const {
    return request.output == Output::json || request.output == Output::data;
  }
  /// Prints a result as JSON, or keeps it as the data.
  void give(Tree result, Dialect dialect);
  /// Keeps it as the data, whatever the format.
  void keep(Tree result, Dialect dialect);
  /// Shows the errors of the hosts that failed, after the warnings so far, which may give the cause.
  void show(const FailureLog& failures);

 private:
  void show_warnings();
  void show_fatal(const Failure& failure);

  std::unique_ptr<Fleet> fleet_;
  std::unique_ptr<Redactor> secrets_;
  Tree data_;
  Dialect dialect_ = Dialect::yaml;
};

}  // namespace lamina
