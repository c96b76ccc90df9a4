#include "report/reasons.hpp"

#include "model/facts.hpp"
#include "read/paths.hpp"

namespace lamina {

ReasonRedactor::ReasonRedactor(const Host& host, const Selection& selection, const Redactor& secrets) {
  if (host.facts.root == nullptr) return;
  const Node& facts = *host.facts.root;
  Arena arena;
  // Facts in which the one named `top` has its secrets hidden. The others may be missing.
  const auto redacted = [&](std::string_view top) -> const Node& {
    const Node* fact = facts.find(top);
    if (fact == nullptr) return facts;
    const KeyPath path{{std::string(top)}};
    const Node* shown = secrets.redact(arena, path, *fact, nullptr, Redactor::Of::facts);
    return shown != fact ? *nest_under(arena, path, shown, facts.origin) : facts;
  };
  const auto add = [&](const Node* answer, const Node* shown) {
    if (answer == nullptr || answer == shown) return;
    for (const Node* item : items_of(answer)) {
      if (!item->is_scalar()) continue;
      secret_answers_.add(item->text());
      secret_answers_.add(escape_glob(item->text()));
    }
  };
  std::set<std::string_view> asked;
  for (const Selection::Question& question : selection.questions) {
    const std::string_view name = question.fact;
    if (!question.answered || !asked.insert(name).second) continue;
    // A lookup table names a fact with colons, and all else by its key path.
    add(find_salt_fact(facts, name), find_salt_fact(redacted(name.substr(0, name.find(':'))), name));
    if (const KeyPath path = fact_path(question.fact); !path.empty())
      add(find_path(facts, path), find_path(redacted(path.front().key), path));
  }
}

}  // namespace lamina
