#include "report/diff/unknown_hosts.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <sstream>

#include "fleet/open_levels.hpp"
#include "model/facts.hpp"
#include "report/diff/input_comparer.hpp"
#include "report/diff/result_comparer.hpp"

namespace lamina {
namespace {

bool has_open_rules(const Fleet& fleet) { return fleet.is_incomplete() || fleet.model().has_open_rules(); }

/// Without blank lines and comments. A tag acts even in a comment.
std::string acting_lines(const Fleet& fleet, const Source& file) {
  const auto source = fleet.workspace().read({file.name, file.path}, {});
  std::istringstream text(source != nullptr ? std::string(source->text) : std::string());
  std::string lines;
  for (std::string line; std::getline(text, line);) {
    const std::size_t start = line.find_first_not_of(" \t\r");
    if (start != std::string::npos && (line[start] != '#' || line.find('{') != std::string::npos))
      lines.append(line).push_back('\n');
  }
  return lines;
}

bool changes_layering(const Document* before, const Document* after) {
  constexpr auto idle_keys = std::to_array<std::string_view>({"as", "lint", "schema", "secrets"});
  return std::ranges::any_of(
      differing_keys(before != nullptr ? before->root : nullptr, after != nullptr ? after->root : nullptr),
      [&](const std::string& key) { return std::ranges::find(idle_keys, key) == idle_keys.end(); });
}

Tree render_stranger(const Fleet& fleet) {
  Host host = fleet.nameless_host();
  if (!host.lacks_facts && host.facts.root->find("id") == nullptr) {
    // A template may print the id, which such a project does not leave as written.
    const auto arena = std::make_shared<Arena>();
    arena->keep(host.facts.arena);
    host.facts = {with_id(*arena, *host.facts.root, ""), arena};
  }
  return fleet.model().render(host);
}

}  // namespace

std::vector<std::string> find_keys_of_other_hosts(const DiffSides& sides,
                                                  const std::vector<Change>& changes) {
  const Fleet* before = sides.before.fleet.get();
  const Fleet& after = *sides.after.fleet;
  if (before == nullptr || !guesses_hosts(*before) || !guesses_hosts(after) || !after.by_host() ||
      !sides.after.inputs.where.empty())
    return {};
  std::set<std::string> keys;
  try {
    const Tree old_result = render_stranger(*before);
    const Tree new_result = render_stranger(after);
    std::set<std::string_view> shown;
    for (const Change& change : changes) shown.insert(change.key);
    ResultComparer().compare(*old_result.root, *new_result.root, [&](auto hops, const Node*, const Node*) {
      KeyPath path;
      for (const auto& hop : hops) path.push_back({std::string(hop.key->text())});
      const std::string key = to_string(path);
      const auto next = shown.lower_bound(key);
      if (next == shown.end() || !next->starts_with(key)) keys.emplace(name_of(*hops.front().key));
    });
  } catch (const Failure&) {
    return {};  // There may be no such host.
  }
  return {keys.begin(), keys.end()};
}

std::vector<std::string> find_unjudged_rulebooks(const DiffSides& sides) {
  if (!sides.before.fleet) return {};
  const Fleet& before = *sides.before.fleet;
  const Fleet& after = *sides.after.fleet;
  if (!guesses_hosts(after) || (!has_open_rules(before) && !has_open_rules(after))) return {};
  std::set<std::string> names;
  const Document* project = after.project_document();
  if (changes_layering(before.project_document(), project))
    names.insert((project != nullptr ? project : before.project_document())->source->name);
  const std::vector<Rulebook> old_books = before.model().rulebooks();
  const std::vector<Rulebook> new_books = after.model().rulebooks();
  const auto name_of_book = [](const Rulebook& book) -> const std::string& {
    return book.document->source->name;
  };
  for (const Rulebook& then : old_books) {
    if (std::ranges::find(new_books, name_of_book(then), name_of_book) == new_books.end())
      names.insert(name_of_book(then));
  }
  for (const Rulebook& now : new_books) {
    const Source& file = *now.document->source;
    const auto is_same = [&](const Rulebook& then) {
      // The order of a top file's targets counts.
      return name_of_book(then) == file.name && written_alike(*then.document->root, *now.document->root) &&
             ((!then.is_template && !now.is_template) ||
              acting_lines(before, *then.document->source) == acting_lines(after, file));
    };
    if (std::ranges::none_of(old_books, is_same)) names.insert(file.name);
  }
  return {names.begin(), names.end()};
}

}  // namespace lamina
