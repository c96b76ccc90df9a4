#include "present/explain_text.hpp"
#include "session/commands.hpp"
#include "value/format.hpp"
#include "write/printable.hpp"
#include "write/writer.hpp"

namespace lamina {
namespace {

/// Hands explanations on as they come: alone, or by host.
class ExplanationPrinter {
 public:
  explicit ExplanationPrinter(Session& session)
      : session_(session), by_host_(session.fleet().by_host()), dialect_(session.fleet().model().dialect()) {}

  void add(const Explanation& explanation) {
    const bool is_first = count_++ == 0;
    Console& console = session_.console;
    if (!session_.wants_tree()) {
      const bool colour = console.has_colour();
      const std::string heading = inked(format("== {} ==", printable(explanation.host)), Ink::bold, colour);
      if (by_host_) console.print(format("{}{}\n", is_first ? "" : "\n", heading));
      console.print(to_text(explanation, dialect_, colour));
      return;
    }
    const Tree tree = to_tree(explanation);
    if (!by_host_) {
      session_.give(tree, dialect_);
    } else if (session_.request.output == Output::json) {
      const auto writer = make_writer({Format::json, dialect_});
      writer->host(explanation.host, *tree.root);
      console.print(format("{}\n{}", is_first ? "{" : ",", writer->text()));
    } else {
      arena_->keep(tree.arena);
      entries_.push_back({make_key(*arena_, explanation.host), tree.root});
    }
  }

  void finish() {
    if (!by_host_) return;
    if (session_.request.output == Output::json) session_.console.print(count_ == 0 ? "{}\n" : "\n}\n");
    if (session_.request.output == Output::data)
      session_.give({make_mapping(*arena_, entries_), arena_}, dialect_);
  }

 private:
  Session& session_;
  bool by_host_;
  Dialect dialect_;
  std::size_t count_ = 0;
  std::shared_ptr<Arena> arena_ = std::make_shared<Arena>();
  std::vector<Entry> entries_;
};

}  // namespace

Status run_explain(Session& session) {
  const KeyPath key = parse_key_path(session.request.key);
  ExplanationPrinter printer(session);
  bool is_missing = false;
  const FailureLog failures =
      explain_all(session.fleet(), key, session.secrets(), {session.request.schedule.jobs},
                  [&](const Explanation& explanation) {
                    printer.add(explanation);
                    is_missing |= explanation.value == nullptr;
                  });
  printer.finish();
  session.show(failures);
  if (!failures.empty()) return Status::error;
  return is_missing ? Status::answer : Status::success;
}

}  // namespace lamina
