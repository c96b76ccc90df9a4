#include "report/lint/active_rules.hpp"

#include <algorithm>

#include "fleet/project_search.hpp"
#include "model/facts.hpp"
#include "model/shapes.hpp"
#include "read/glob.hpp"
#include "report/lint/rules.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina::audit {
namespace {

constexpr std::string_view ignoring_words = "lamina: ignore";

/// A place that was made without its file has no text.
std::shared_ptr<const Source> with_text(const Place& place, const Workspace& workspace) {
  if (!place.source->text.empty()) return place.source;
  try {
    return workspace.read(workspace.locate(place.file()), {});
  } catch (const Failure&) {
    return nullptr;  // a folder, or a file that nothing reads
  }
}

/// How many lines after a comment's own, at which `text` starts, belong to the entry that it is about.
std::uint32_t lines_covered(std::string_view text, bool is_alone) {
  const auto next_line = [&] { text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1); };
  std::uint32_t count = is_alone ? 1 : 0;
  if (is_alone) next_line();
  const std::size_t indent = text.find_first_not_of(' ');
  if (indent == std::string_view::npos) return count;
  const bool is_item = text[indent] == '-';
  for (next_line(); !text.empty(); next_line(), ++count) {
    const std::size_t start = text.find_first_not_of(' ');
    if (start == std::string_view::npos) break;
    const bool is_blank = text[start] == '\n' || text[start] == '\r' || text[start] == '#';
    if (!is_blank && (start < indent || (start == indent && (is_item || text[start] != '-')))) break;
  }
  return count;
}

}  // namespace

std::vector<std::string_view> known_rules(const Inputs& inputs) {
  std::vector<std::string_view> known(rule::of_inventory.begin(), rule::of_inventory.end());
  known.insert(known.end(), rule::of_files.begin(), rule::of_files.end());
  for (const FrontEnd* front_end : front_ends_of(inputs))
    known.insert(known.end(), front_end->lint_rules.begin(), front_end->lint_rules.end());
  return known;
}

ActiveRules::ActiveRules(const Inputs& inputs) : known_(known_rules(inputs)) {}

void ActiveRules::check_name(std::string_view name, const Origin& named_at) const {
  if (std::find(known_.begin(), known_.end(), name) == known_.end())
    fail(format("there is no lint rule `{}`", name), {named_at}, hint_among(name, known_));
}

void ActiveRules::ignore(std::string_view name, const Origin& named_at) {
  check_name(name, named_at);
  ignored_.emplace(name);
}

void ActiveRules::ignore_as_set(const Node& setting) {
  expect_keys(setting, "`lint`", {"ignore"});
  const Node* items = given(setting, "ignore");
  if (items == nullptr) return;
  expect_shape(items->is_list(), *items, "`ignore`", "a list of rules");
  for (const Node* item : items->items()) {
    if (!item->is_mapping()) {
      expect_shape(item->kind == Kind::string, *item, "a rule", "a name");
      ignore(item->text(), item->origin);
      continue;
    }
    expect_keys(*item, "a rule for some files", {"rule", "files"});
    const Node* name = given_text(*item, "rule");
    const Node* globs = given(*item, "files");
    if (name == nullptr || globs == nullptr)
      fail("this needs both `rule` and `files`", {item->origin}, "write `{rule: no-effect, files: 'old/*'}`");
    check_name(name->text(), name->origin);
    for (const Node* glob : items_of(globs)) {
      expect_shape(glob->kind == Kind::string, *glob, "`files`", "a glob or a list of them");
      ignored_in_files_.emplace_back(name->text(), fold_path(glob->text()));
    }
  }
}

bool ActiveRules::has(std::string_view rule, const Place& place, const Workspace& workspace) {
  if (!has(rule)) return false;
  if (place.source == nullptr) return true;
  for (const auto& [name, glob] : ignored_in_files_) {
    if (name == rule && matches_text(glob, place.file())) return false;
  }
  auto comments = comments_.find(place.file());
  if (comments == comments_.end()) {
    const auto source = with_text(place, workspace);
    comments =
        comments_.emplace(place.file(), source ? read_comments(*source, workspace.warnings()) : Comments{})
            .first;
  }
  const auto [first, last] = comments->second.equal_range(place.origin.line);
  return std::none_of(first, last, [&](const auto& comment) { return comment.second == rule; });
}

ActiveRules::Comments ActiveRules::read_comments(const Source& source, Warnings& warnings) const {
  const std::string_view text = source.text;
  Comments comments;
  std::uint32_t line = 1;
  std::size_t counted = 0;
  for (auto at = text.find(ignoring_words); at != std::string_view::npos;
       at = text.find(ignoring_words, at + 1)) {
    line += count_bytes(text.substr(counted, at - counted), '\n');
    counted = at;
    std::string_view before = text.substr(0, at).substr(text.rfind('\n', at) + 1);
    before = before.substr(0, before.find_last_not_of(" \t") + 1);
    if (!before.ends_with('#')) continue;
    const bool is_alone = before.find_first_not_of(" \t") + 1 == before.size();

    // Names end at the first word that is no rule, so that a reason may follow.
    std::string_view rest =
        text.substr(at, text.find_first_of("\r\n", at) - at).substr(ignoring_words.size());
    for (bool is_first = true;; is_first = false) {
      rest.remove_prefix(std::min(rest.find_first_not_of(" \t,"), rest.size()));
      const std::string_view name = rest.substr(0, rest.find_first_of(" \t,:;"));
      rest.remove_prefix(name.size());
      if (std::find(known_.begin(), known_.end(), name) == known_.end()) {
        if (is_first)
          warnings.add(
              {"this comment names no lint rule", {Origin{&source, line}}, hint_among(name, known_)});
        break;
      }
      const std::uint32_t last = line + lines_covered(text.substr(text.rfind('\n', at) + 1), is_alone);
      for (std::uint32_t covered = line; covered <= last; ++covered) comments.emplace(covered, name);
    }
  }
  return comments;
}

}  // namespace lamina::audit
