#include "read/git/listing.hpp"

#include <algorithm>

#include "read/git/process.hpp"
#include "read/paths.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

std::string ask_git_to_list(const std::string& work_tree, std::vector<std::string> arguments) {
  GitProcess::Outcome outcome = run_git(work_tree, std::move(arguments));
  if (!outcome.succeeded) {
    fail({.title = format("git cannot list the files of the repository in {}", work_tree),
          .notes = {"git said: " + outcome.complaint}});
  }
  return std::move(outcome.output);
}

std::string_view take_git_field(std::string_view& text, char end) {
  const std::string_view field = text.substr(0, text.find(end));
  text.remove_prefix(std::min(text.size(), field.size() + 1));
  return field;
}

GitListing::Item::Form form_of_git_mode(std::string_view mode) {
  using enum GitListing::Item::Form;
  if (mode == "040000") return folder;
  if (mode == "120000") return link;
  return mode == "160000" ? submodule : file;
}

}  // namespace

GitListing::GitListing(std::string work_tree, const std::string& tree, std::vector<std::string> extra)
    : work_tree_(std::move(work_tree)),
      text_(ask_git_to_list(work_tree_, {"ls-tree", "-r", "-t", "-z", "--full-tree", tree})),
      extra_(std::move(extra)) {
  items_.reserve(static_cast<std::size_t>(std::count(text_.begin(), text_.end(), '\0')) + 1);
  items_.emplace("", Item{Item::Form::folder});
  for (std::string_view rest = text_; !rest.empty();) {
    const Item::Form form = form_of_git_mode(take_git_field(rest, ' '));
    take_git_field(rest, ' ');
    const std::string_view id = take_git_field(rest, '\t');
    const std::string_view path = take_git_field(rest, '\0');
    const auto parent = items_.find(folder_of(path));
    if (parent == items_.end() || !is_plain_file_name(base_name(path))) continue;
    parent->second.names.push_back(base_name(path));
    items_.emplace(path, Item{form, id});
  }
  std::erase_if(extra_, [&](const std::string& path) { return find(path) != nullptr; });
}

const GitListing::Item* GitListing::find(std::string_view path) const {
  const auto found = items_.find(path);
  return found != items_.end() ? &found->second : nullptr;
}

const GitListing::Paths& GitListing::ignored() const {
  const std::lock_guard lock(mutex_);
  if (knows_ignored_) return ignored_;
  const std::string text = ask_git_to_list(
      work_tree_, {"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"});
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view path = take_git_field(rest, '\0');
    if (path.ends_with('/')) path.remove_suffix(1);
    ignored_.emplace(path);
  }
  ignored_.insert(extra_.begin(), extra_.end());
  knows_ignored_ = true;
  return ignored_;
}

std::string_view GitListing::ignored_part(std::string_view path) const {
  const Paths& paths = ignored();
  while (!path.empty() && !paths.contains(path)) path = folder_of(path);
  return path;
}

bool GitListing::holds_ignored(std::string_view folder) const {
  const Paths& paths = ignored();
  const std::string prefix = std::string(folder) + '/';
  const auto next = paths.lower_bound(prefix);
  return next != paths.end() && next->starts_with(prefix);
}

}  // namespace lamina
