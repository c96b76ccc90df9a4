#include "report/diff/rulebooks.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <sstream>

#include "fleet/open_levels.hpp"
#include "report/diff/compare.hpp"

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

}  // namespace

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
      return name_of_book(then) == file.name &&
             InputComparer::same_facts(*then.document->root, *now.document->root) &&
             ((!then.is_template && !now.is_template) ||
              acting_lines(before, *then.document->source) == acting_lines(after, file));
    };
    if (std::ranges::none_of(old_books, is_same)) names.insert(file.name);
  }
  return {names.begin(), names.end()};
}

}  // namespace lamina
