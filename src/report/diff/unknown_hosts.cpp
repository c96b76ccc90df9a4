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
std::string acting_lines(const Fleet& fleet, const FileName& file) {
  const auto source = fleet.workspace().read(file, {});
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

Host stranger_of(const Fleet& fleet) {
  Host host = fleet.nameless_host();
  if (!host.lacks_facts && host.facts.root->find("id") == nullptr) {
    // A template may print the id, which such a project does not leave as written.
    const auto arena = std::make_shared<Arena>();
    arena->keep(host.facts.arena);
    host.facts = {with_id(*arena, *host.facts.root, ""), arena};
  }
  return host;
}

FileName file_name_of(const Source& source) { return {source.name, source.path}; }

std::set<std::string> find_unjudged_rulebooks(const DiffSides& sides) {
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
              acting_lines(before, file_name_of(*then.document->source)) ==
                  acting_lines(after, file_name_of(file)));
    };
    if (std::ranges::none_of(old_books, is_same)) names.insert(file.name);
  }
  return names;
}

void add_files_read_in_part(const DiffSide& side, std::set<FileGroup>& groups) {
  const Fleet& fleet = *side.fleet;
  if (!fleet.model().knows_only_names()) return;
  const auto add = [&](const Host& host) {
    for (FileGroup& group : fleet.model().files_read_in_part(host)) groups.insert(std::move(group));
  };
  for (std::size_t index = 0; index < fleet.size(); ++index) {
    try {
      add(fleet.host(index));
    } catch (const Failure&) {
      continue;  // The host fails, and says why.
    }
  }
  if (fleet.by_host() && side.inputs.where.empty()) add(fleet.nameless_host());
}

std::set<std::string_view> files_with_shown_changes(const DiffReport& report) {
  std::set<std::string_view> files;
  for (const Change& change : report.changes) {
    for (const auto* sites : {&change.places, &change.causes}) {
      for (const ChangeSite& site : *sites) files.insert(site.file);
    }
  }
  return files;
}

}  // namespace

std::vector<std::string> find_keys_of_other_hosts(const DiffSides& sides,
                                                  const std::vector<Change>& changes) {
  const Fleet* before = sides.before.fleet.get();
  const Fleet& after = *sides.after.fleet;
  if (before == nullptr || !guesses_hosts(*before) || !guesses_hosts(after) || !after.by_host() ||
      !sides.after.inputs.where.empty())
    return {};
  std::set<std::string_view> shown;
  for (const Change& change : changes) shown.insert(change.key);
  std::set<std::string> keys;
  const auto compare = [&](const Host& then, const Host& now) {
    try {
      const Tree old_result = before->model().render(then);
      const Tree new_result = after.model().render(now);
      ResultComparer().compare(*old_result.root, *new_result.root, [&](auto hops, const Node*, const Node*) {
        KeyPath path;
        for (const auto& hop : hops) path.push_back({std::string(hop.key->text())});
        const std::string key = to_string(path);
        const auto next = shown.lower_bound(key);
        if (next == shown.end() || !next->starts_with(key)) keys.emplace(name_of(*hops.front().key));
      });
    } catch (const Failure&) {
      return;  // There may be no such host.
    }
  };
  compare(stranger_of(*before), stranger_of(after));
  for (const Host& host : after.sample_hosts()) compare(host, host);
  return {keys.begin(), keys.end()};
}

std::vector<std::string> find_unjudged_files(const DiffSides& sides, const DiffReport& report) {
  if (!sides.before.fleet) return {};
  std::set<std::string> names = find_unjudged_rulebooks(sides);
  std::set<FileGroup> groups;
  add_files_read_in_part(sides.before, groups);
  add_files_read_in_part(sides.after, groups);
  if (groups.empty()) return {names.begin(), names.end()};
  const std::set<std::string_view> shown = files_with_shown_changes(report);
  const auto lines_of = [](const DiffSide& side, const std::string& name) {
    return acting_lines(*side.fleet, side.fleet->workspace().locate(name));
  };
  for (const FileGroup& group : groups) {
    // A change to what a template imports shows at the template's line.
    if (std::ranges::any_of(group, [&](const std::string& name) { return shown.contains(name); })) continue;
    for (const std::string& name : group) {
      const auto is_listed = [&](const UnloadedChange& file) { return file.may_matter && file.file == name; };
      if (std::ranges::none_of(report.unloaded, is_listed) &&
          lines_of(sides.before, name) != lines_of(sides.after, name))
        names.insert(name);
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace lamina
