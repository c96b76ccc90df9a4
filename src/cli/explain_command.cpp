#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "present/explain_text.hpp"
#include "value/format.hpp"
#include "write/writer.hpp"

namespace lamina {
namespace {

/// Prints explanations as they come: alone, or by host.
class ExplanationPrinter {
 public:
  ExplanationPrinter(const Fleet& fleet, Output output) : fleet_(fleet), is_json_(output == Output::json) {}

  void add(const Explanation& explanation) {
    const bool is_first = count_++ == 0;
    const Dialect dialect = fleet_.model().dialect();
    if (!is_json_) {
      const bool colour = has_colour(Stream::out);
      const std::string heading = inked(format("== {} ==", printable(explanation.host)), Ink::bold, colour);
      if (fleet_.by_host()) print(format("{}{}\n", is_first ? "" : "\n", heading));
      print(to_text(explanation, dialect, colour));
    } else if (fleet_.by_host()) {
      const auto writer = make_writer({Format::json, dialect});
      writer->host(explanation.host, *to_tree(explanation).root);
      print(format("{}\n{}", is_first ? "{" : ",", writer->text()));
    } else {
      print(to_text(*to_tree(explanation).root, {Format::json, dialect}));
    }
  }

  void finish() const {
    if (is_json_ && fleet_.by_host()) print(count_ == 0 ? "{}\n" : "\n}\n");
  }

 private:
  const Fleet& fleet_;
  bool is_json_;
  std::size_t count_ = 0;
};

}  // namespace

int run_explain(const Arguments& arguments) {
  const KeyPath key = parse_key_path(arguments.key);
  return with_fleet(arguments, [&](const Fleet& fleet) {
    Secrets secrets(arguments.show_secrets);
    secrets.learn(fleet, with_progress_bar(arguments.jobs));
    ExplanationPrinter printer(fleet, arguments.output);
    bool is_missing = false;
    const FailureLog failures =
        explain_all(fleet, key, secrets, {arguments.jobs}, [&](const Explanation& explanation) {
          printer.add(explanation);
          is_missing |= explanation.value == nullptr;
        });
    printer.finish();
    print_errors(to_messages(fleet, failures, secrets));
    if (!failures.empty()) return exit_error;
    return is_missing ? exit_answer : exit_success;
  });
}

}  // namespace lamina
