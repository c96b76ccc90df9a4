#include "model/settings.hpp"

#include <algorithm>
#include <array>

#include "model/facts.hpp"
#include "model/file_part.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina {
namespace {

constexpr auto settings_keys = std::to_array<std::string_view>({"config", "lookup"});

bool adds_nothing(const Node* node) {
  return node == nullptr || node->is_null() || node->kind == Kind::deletion;
}

void expect_mapping(const Node& node, std::string_view what, std::string hint = {}) {
  if (!node.is_mapping())
    fail(format("{} must be a mapping, but this is {}", what, describe(node)), {node.origin},
         std::move(hint));
}

KeyPath extended(KeyPath path, std::string_view key) {
  path.push_back({std::string(key)});
  return path;
}

/// A stray key is harmless only if it is not where the settings were meant to be.
void reject_lost_settings(const Node& settings, const Node& stray) {
  const auto is_slip = [&](std::string_view known) { return is_likely_slip(stray.text(), known); };
  const auto is_there = [&](std::string_view known) { return settings.find(known) != nullptr; };
  const bool is_misspelt = std::ranges::any_of(settings_keys, is_slip);
  if (!is_misspelt && std::ranges::any_of(settings_keys, is_there)) return;
  fail(format("settings have only `config` and `lookup`, not `{}`", name_of(stray)), {stray.origin},
       is_misspelt ? did_you_mean(stray.text(), settings_keys) : "put the values under `config:`");
}

}  // namespace

SettingsFile::SettingsFile(DocumentPtr file, const std::optional<std::string>& module, KeyPath under,
                           Dialect dialect, Warnings& warnings)
    : file_(std::move(file)),
      under_(std::move(under)),
      dialect_(dialect),
      arena_(std::make_shared<Arena>(file_->arena->id() != 0 ? Arena::Use::shared : Arena::Use::once)) {
  const Node* settings = file_->root;
  KeyPath path;
  if (module && !adds_nothing(settings)) {
    expect_mapping(*settings, "a pillar");
    settings = settings->find(*module);
    path = extended(path, *module);
  }
  if (adds_nothing(settings)) return;
  expect_mapping(*settings, "settings", "they have the keys `config` and `lookup`");
  for (const auto& [key, value] : settings->entries()) {
    if (adds_nothing(value) &&
        std::find(settings_keys.begin(), settings_keys.end(), key->text()) != settings_keys.end())
      continue;
    if (key->text() == "config") {
      expect_mapping(*value, "`config`");
      config_ = read_part(key, *value, extended(path, "config"));
    } else if (key->text() == "lookup") {
      read_lookup(*value, extended(path, "lookup"));
    } else if (value->kind != Kind::deletion) {
      // Other states may read the same pillar, but nothing else reads the defaults.
      if (!module && value->size > 0) reject_lost_settings(*settings, *key);
      warnings.add({format("`{}` is ignored: settings have only `config` and `lookup`", name_of(*key)),
                    {key->origin},
                    did_you_mean(key->text(), settings_keys)});
    }
  }
}

void SettingsFile::read_lookup(const Node& lookup, KeyPath path) {
  if (!lookup.is_list()) return read_tables(lookup, path);
  path.push_back({{}, 0});
  for (std::size_t index = 0; index < lookup.size; ++index) {
    path.back().index = index;
    if (!adds_nothing(lookup.items()[index])) read_tables(*lookup.items()[index], path);
  }
}

void SettingsFile::read_tables(const Node& tables, const KeyPath& path) {
  constexpr const char* shape = "write `lookup: [{FACT: {BRANCH: {key: value}}}]`";
  expect_mapping(tables, "`lookup`, or each item of it,", shape);
  for (const auto& [fact, branches] : tables.entries()) {
    if (adds_nothing(branches)) continue;
    expect_mapping(*branches, format("the table for `{}`", name_of(*fact)), shape);
    Table& table = tables_.emplace_back(Table{fact});
    for (const auto& [name, value] : branches->entries()) {
      if (value->kind == Kind::deletion) continue;
      if (!value->is_null()) expect_mapping(*value, format("the branch `{}`", name_of(*name)), shape);
      table.branches.push_back(
          value->is_null() ? Part{name}
                           : read_part(name, *value, extended(extended(path, fact->text()), name->text())));
      if (value->has(holds_marks) && !value->is_null() &&
          !is_under_secret(*file_->root, table.branches.back().from))
        marked_branches_.push_back(table.branches.back().value);
    }
  }
}

SettingsFile::Part SettingsFile::read_part(const Node* name, const Node& value, KeyPath path) {
  Node* part = shallow_copy(*arena_, value);
  if (is_under_secret(*file_->root, path)) part->flags |= secret | holds_marks;
  return {name, nest_under(*arena_, under_, part, value.origin), std::move(path)};
}

void SettingsFile::choose(Chooser& chooser, const std::string& role) const {
  chooser.note_read(file_);
  chooser.selection.arena->keep(arena_);
  if (config_.value != nullptr) add(chooser, config_, role);
  chooser.selection.untaken.insert(chooser.selection.untaken.end(), marked_branches_.begin(),
                                   marked_branches_.end());
  for (const Table& table : tables_) choose_branch(chooser, table, role);
}

std::vector<const Node*> SettingsFile::facts_asked() const {
  std::vector<const Node*> facts;
  facts.reserve(tables_.size());
  for (const Table& table : tables_) facts.push_back(table.fact);
  return facts;
}

void SettingsFile::choose_branch(Chooser& chooser, const Table& table, const std::string& role) const {
  const std::string_view fact_name = table.fact->text();
  const Node* fact = find_salt_fact(chooser.facts, fact_name);
  const auto& branches = table.branches;
  std::vector<const Part*> matched;  // A null branch is no match, but it hides those after it.
  const Node* deciding_item = nullptr;
  for (const Node* item : fact != nullptr ? items_of(fact) : std::span<const Node* const>{}) {
    const auto match = std::find_if(branches.begin(), branches.end(), [&](const Part& branch) {
      return matches_fact(*branch.name, *item, dialect_);
    });
    if (match != branches.end()) matched.push_back(&*match);
    if (match == branches.end() || match->value == nullptr) continue;
    deciding_item = item;
    break;
  }
  if (deciding_item == nullptr) {
    const auto fallback = std::find_if(branches.begin(), branches.end(),
                                       [](const Part& branch) { return branch.name->text() == "default"; });
    if (fallback != branches.end()) matched.push_back(&*fallback);
  }
  const Part* chosen = !matched.empty() && matched.back()->value != nullptr ? matched.back() : nullptr;

  std::string reason;
  if (chooser.explains) {
    Selection& selection = chooser.selection;
    const std::string_view shown_name = name_of(*table.fact);
    selection.questions.push_back({std::string(fact != nullptr ? fact_name : shown_name), table.fact->origin,
                                   fact != nullptr, Selection::Question::Form::table});
    for (const Part& branch : branches) {
      selection.choices.push_back({Selection::Choice::Form::branch, branch.name->origin,
                                   std::find(matched.begin(), matched.end(), &branch) != matched.end()});
    }
    reason = fact != nullptr ? describe_fact(shown_name, *fact, deciding_item)
                             : format("there is no fact {}", shown_name);
    if (chosen == nullptr) {
      selection.skipped.push_back({to_string(table.fact->origin), reason + ", so no branch applies"});
    } else if (deciding_item == nullptr) {
      reason += ", so the default branch applies";
    } else if (chosen->name->text() != deciding_item->text()) {
      reason += format(", which matches {}", name_of(*chosen->name));
    }
    if (!role.empty()) reason = format("{} and {}", role, reason);
  }
  if (chosen != nullptr) add(chooser, *chosen, std::move(reason));
}

void SettingsFile::add(Chooser& chooser, const Part& part, std::string reason) const {
  Layer layer{
      .operand = {.value = part.value, .rules = chooser.rules, .blank_deletes = dialect_ == Dialect::salt},
      .file = file_,
      .reason = std::move(reason),
      .arena = arena_};
  if (chooser.explains) {
    layer.from = part.from;
    layer.under = under_;
  }
  chooser.add(std::move(layer));
}

FileName find_settings_file(const Workspace& workspace, const FileName& file_or_folder,
                            const Origin& asked_at) {
  if (workspace.files().kind(file_or_folder.path) != FileKind::folder) return file_or_folder;
  for (const std::string_view name : settings_file_names) {
    FileName file = workspace.locate_in(file_or_folder, name);
    if (workspace.exists(file)) return file;
  }
  fail(format("the folder {} has neither settings.yml nor defaults.yml", file_or_folder.name), {asked_at});
}

}  // namespace lamina
