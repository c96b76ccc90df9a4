#include "fleet/accepted.hpp"

#include <algorithm>

#include "fleet/project_search.hpp"
#include "model/shapes.hpp"
#include "read/scalar.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina {
namespace {

const FrontEndOption* find_option(const FrontEnd& front_end, std::string_view key) {
  const auto found = std::ranges::find(front_end.options, key, &FrontEndOption::key);
  return found != front_end.options.end() && found->shape != FrontEndOption::Shape::data ? &*found : nullptr;
}

[[noreturn]] void refuse_given_option(const FrontEnd& own, const Inputs& inputs, std::string_view key) {
  std::string_view flag;
  std::string takers;
  std::vector<std::string_view> keys;
  for (const FrontEnd* other : front_ends_of(inputs)) {
    for (const FrontEndOption& option : other->options) keys.push_back(option.key);
    if (const FrontEndOption* option = find_option(*other, key)) {
      flag = option->flag.empty() ? key : option->long_flag();
      add_listed(takers, other->name, " or ");
    }
  }
  if (takers.empty()) fail(format("unknown option `{}`", key), {}, did_you_mean(key, keys));
  fail(format("`{}` is for {}, but this is read as {}", flag, takers, own.name), {},
       "`--as NAME` says which program's files these are");
}

}  // namespace

void check_accepted(const FrontEnd& front_end, const Inputs& inputs) {
  const auto refuse = [&](std::string_view what) {
    fail(format("{} do not apply to {}, which has rules of its own", what, front_end.name));
  };
  if (!inputs.files.empty() && !front_end.takes_files) {
    fail(format("`--as {}` takes no files, but `{}` was named", front_end.name, inputs.files.front().name),
         {}, "name the project with --project");
  }
  if (!inputs.assignments.empty() && !front_end.takes_assignments) refuse("--set and --set-string");
  const bool has_other_dialect = inputs.dialect && to_string(*inputs.dialect) != front_end.name;
  if ((inputs.lists || has_other_dialect || inputs.module) && !front_end.takes_rules)
    refuse("--dialect, --lists and --module");
  for (const GivenOption& option : inputs.options) {
    if (find_option(front_end, option.key) == nullptr) refuse_given_option(front_end, inputs, option.key);
  }
}

void check_project_keys(const FrontEnd& front_end, const Node& project_file) {
  Words keys;
  for (const FrontEndOption& option : front_end.options) keys.push_back(option.key);
  keys.insert(keys.end(), {"as", "hosts", "lint", "map", "secrets", "schema", "facts_schema"});
  expect_keys(project_file, "a project file", keys);
}

}  // namespace lamina
