#include "model/options.hpp"

#include <algorithm>

#include "model/facts.hpp"
#include "model/shapes.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

namespace lamina {

FileName named_by_user(const Workspace& workspace, const std::string& directory, const std::string& name) {
  if (name == "-") return {"<stdin>", std::string(standard_input), true};
  const bool is_from_here = workspace.folder() == directory || name.starts_with('/');
  FileName file = workspace.locate_unmapped(is_from_here ? name : join_path(directory, name));
  if (!is_from_here && file.name.starts_with('/')) file.name = relative_path(file.name, workspace.folder());
  file.named_by_user = true;
  return file;
}

FileName named_in_project(const Workspace& workspace, const Inputs& inputs, const std::string& name) {
  FileName file = named_by_user(workspace, directory_of(inputs), name);
  if (!inputs.other_folder) return file;
  const std::string& other = *inputs.other_folder;
  const std::string path = fold_path(file.path);
  const bool is_own = is_within(path, workspace.folder());
  // One side may lie inside the other.
  if (is_within(path, other) && (!is_own || other.size() > workspace.folder().size()))
    return workspace.locate_unmapped(relative_path(path, other));
  FileName own = workspace.locate_unmapped(fold_path(name));
  return !is_own && !name.starts_with('/') && workspace.exists(own) ? own : file;
}

std::string suggest_map(const Workspace& workspace, const NamedFile& missing) {
  const Source* asker = missing.asked_at.source;
  return asker != nullptr ? workspace.suggest_map(missing.file.name, {asker->name, asker->path}) : "";
}

const std::string& choose_among(std::string_view option, const std::string& value, std::string_view choices,
                                const Origin& at) {
  const std::vector<std::string_view> names = split(choices, '|');
  if (std::find(names.begin(), names.end(), value) != names.end()) return value;
  std::string listed(names.front());
  for (std::size_t i = 1; i < names.size(); ++i)
    add_listed(listed, names[i], i + 1 == names.size() ? " or " : ", ");
  fail(format("`{}` takes {}, not `{}`", option, listed, value), {at}, did_you_mean(value, names));
}

OptionValues::OptionValues(std::span<const FrontEndOption> options, const Inputs& inputs, const Node* project,
                           const Workspace& workspace)
    : project_(project), workspace_(workspace), inputs_(inputs) {
  for (const FrontEndOption& option : options) {
    const std::size_t before = values_.size();
    for (const auto& [key, value] : inputs.options) {
      if (key != option.key) continue;
      if (!option.choices.empty()) choose_among(option.long_flag(), value, option.choices);
      values_.push_back({option.key, value});
    }
    const bool is_given = values_.size() > before;
    const std::size_t kept = values_.size();
    read_written(option);  // so that its faults show, whatever the caller gives
    if (is_given) values_.resize(kept);
  }
}

void OptionValues::read_written(const FrontEndOption& option) {
  const Node* const value = written(option.key);
  if (value == nullptr || option.shape == FrontEndOption::Shape::data) return;
  if (option.scope != FrontEndOption::Scope::anywhere) {
    fail(format("a project file cannot set `{}`", option.key), {value->origin},
         format("give `{}` on the command line", option.long_flag()));
  }
  if (option.shape == FrontEndOption::Shape::flag) {
    if (given_flag(*project_, option.key)) values_.push_back({option.key, {}, value});
    return;
  }
  const bool may_be_list = option.shape == FrontEndOption::Shape::texts;
  for (const Node* item : may_be_list ? items_of(value) : std::span(&value, 1)) {
    expect_shape(item->is_scalar() && item->size > 0, *item, format("`{}`", option.key),
                 may_be_list ? "a name or a list of them" : "a name");
    values_.push_back({option.key, std::string(item->text()), item});
    if (!option.choices.empty()) choose_among(option.key, values_.back().text, option.choices, item->origin);
  }
}

bool OptionValues::flag(std::string_view key) const { return text(key).has_value(); }

std::optional<std::string> OptionValues::text(std::string_view key) const {
  const std::vector<std::string> all = texts(key);
  return all.empty() ? std::nullopt : std::optional(all.back());
}

std::vector<std::string> OptionValues::texts(std::string_view key) const {
  std::vector<std::string> all;
  for (NamedText& value : named_texts(key)) all.push_back(std::move(value.text));
  return all;
}

std::vector<NamedText> OptionValues::named_texts(std::string_view key) const {
  std::vector<NamedText> all;
  for (const Value& value : values_) {
    if (value.key == key)
      all.push_back({value.text, value.written != nullptr ? value.written->origin : Origin{}});
  }
  return all;
}

std::optional<NamedFile> OptionValues::file(std::string_view key) const {
  const std::vector<NamedFile> all = files(key);
  return all.empty() ? std::nullopt : std::optional(all.back());
}

std::vector<NamedFile> OptionValues::files(std::string_view key) const {
  std::vector<NamedFile> all;
  for (const Value& value : values_) {
    if (value.key != key) continue;
    all.push_back(value.written != nullptr
                      ? NamedFile{workspace_.locate(expand_home(value.text)), value.written->origin}
                      : NamedFile{named_in_project(workspace_, inputs_, value.text)});
  }
  return all;
}

const Node* OptionValues::written(std::string_view key) const {
  return project_ != nullptr ? given(*project_, key) : nullptr;
}

}  // namespace lamina
