#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "fleet/stream.hpp"

namespace lamina {
namespace {

/// Without quotes or a tag, and with one final newline.
std::string bare_scalar(Node scalar, const WriteOptions& options) {
  if (scalar.kind == Kind::string) {
    std::string text(scalar.text());
    return text.ends_with('\n') ? text : text + '\n';
  }
  scalar.extra = nullptr;
  scalar.arena = 0;
  if (scalar.style != Style::made) scalar.style = Style::plain;
  return scalar.is_blank() ? "null\n" : to_text(scalar, options);
}

int get_one(const Fleet& fleet, const KeyPath& key, const WriteOptions& options) {
  const Tree tree = fleet.model().render_key(fleet.host(0), key);
  const Node* value = find_path(*tree.root, key);
  if (value == nullptr) {
    print_errors({to_message(missing_key(*tree.root, key), Secrets(false))});
    return exit_answer;
  }
  print(value->is_scalar() && options.format == Format::yaml ? bare_scalar(*value, options)
                                                             : to_text(*value, options));
  return exit_success;
}

}  // namespace

int run_get(const Arguments& arguments) {
  const KeyPath key = parse_key_path(arguments.key);
  return with_fleet(arguments, [&](const Fleet& fleet) {
    const WriteOptions options =
        write_options(fleet, arguments.output == Output::json ? Format::json : Format::yaml);
    if (!fleet.by_host()) return get_one(fleet, key, options);
    const Streamed streamed = stream_hosts(fleet, key, options, with_progress_bar(arguments.jobs), print);
    print_errors(to_messages(fleet, streamed.missing, arguments.show_secrets));
    print_errors(to_messages(fleet, streamed.failures, arguments.show_secrets));
    if (!streamed.failures.empty()) return exit_error;
    return streamed.missing.empty() ? exit_success : exit_answer;
  });
}

}  // namespace lamina
