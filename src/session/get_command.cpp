#include "fleet/stream.hpp"
#include "session/commands.hpp"
#include "session/results.hpp"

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

}  // namespace

Status run_get(Session& session) {
  const KeyPath key = parse_key_path(session.request.key);
  session.request.inputs.needs_plain_values = true;
  const Fleet& fleet = session.fleet();
  if (fleet.by_host()) return give_by_host(session, key);

  const Tree tree = fleet.render(fleet.host(0), key);
  const Node* value = find_path(*tree.root, key);
  if (value == nullptr) {
    session.console.show(std::vector{missing_key(fleet, fleet.host(0), *tree.root, key)});
    return Status::answer;
  }
  const WriteOptions options = write_options(session);
  if (session.request.output == Output::data) {
    session.give({value, tree.arena}, options.dialect);
  } else {
    const bool is_bare = value->is_scalar() && options.format == Format::yaml;
    session.console.print(is_bare ? bare_scalar(*value, options) : to_text(*value, options));
  }
  return Status::success;
}

}  // namespace lamina
