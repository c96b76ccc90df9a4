#include "read/git/listing.hpp"

#include <algorithm>

#include "os/thread.hpp"
#include "read/git/process.hpp"
#include "read/paths.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

/// `TAG MODE ID STAGE<tab>PATH` for each file in the index. A failure only makes git give every file itself.
std::string ask_git_for_index(const std::string& work_tree) {
  GitProcess::Outcome outcome =
      run_git(work_tree, {"-c", "core.trustctime=true", "-c", "core.checkStat=default", "ls-files", "-z",
                          "-v", "--stage", "--cached", "--modified"});
  return outcome.succeeded ? std::move(outcome.output) : "";
}

GitListing::Item::Form form_of_git_mode(std::string_view mode) {
  using enum GitListing::Item::Form;
  if (mode == "040000") return folder;
  if (mode == "120000") return link;
  return mode == "160000" ? submodule : file;
}

}  // namespace

GitListing::GitListing(const GitTree& tree) : work_tree_(tree.repository) {
  std::string index;
  os::Thread asking([&] { index = ask_git_for_index(work_tree_); });
  read_tree(tree);
  asking.join();
  mark_unchanged(index);
}

void GitListing::treat_as_ignored(std::string_view path) {
  if (find(path) == nullptr) ignored_.emplace(path);
}

// `MODE TYPE ID<tab>PATH`, with each folder before what it holds.
void GitListing::read_tree(const GitTree& tree) {
  GitProcess::Outcome outcome = run_git(work_tree_, {"ls-tree", "-r", "-t", "-z", "--full-tree", tree.id});
  if (!outcome.succeeded)
    fail_for_missing_object(tree, format("the folders of `{}`", tree.revision), outcome.errors);
  text_ = std::move(outcome.output);
  items_.reserve(static_cast<std::size_t>(std::count(text_.begin(), text_.end(), '\0')) + 1);
  items_.emplace("", Item{Item::Form::folder});
  for (std::string_view rest = text_; !rest.empty();) {
    const Item::Form form = form_of_git_mode(take_git_field(rest, ' '));
    take_git_field(rest, ' ');
    const std::string_view id = take_git_field(rest, '\t');
    const std::string_view path = take_git_field(rest, '\0');
    const auto parent = items_.find(folder_of(path));
    if (parent == items_.end() || !is_plain_file_name(base_name(path))) continue;
    parent->second.names.emplace_back(base_name(path), form);
    items_.emplace(path, Item{.form = form, .id = id});
  }
}

// A modified or missing file comes a second time, with the tag `C`. Only `H` means that git has looked at the
// file: other tags are for those that it was told to overlook, and for conflicts.
void GitListing::mark_unchanged(std::string_view index) {
  while (!index.empty()) {
    const std::string_view tag = take_git_field(index, ' ');
    const Item::Form form = form_of_git_mode(take_git_field(index, ' '));
    const std::string_view id = take_git_field(index, ' ');
    take_git_field(index, '\t');
    const auto found = items_.find(take_git_field(index, '\0'));
    if (found == items_.end()) continue;
    Item& item = found->second;
    item.is_on_disk = tag == "H" && form == item.form && id == item.id;
  }
}

const GitListing::Item* GitListing::find(std::string_view path) const {
  const auto found = items_.find(path);
  return found != items_.end() ? &found->second : nullptr;
}

const GitListing::Paths& GitListing::ignored() const {
  const std::lock_guard lock(mutex_);
  if (knows_ignored_) return ignored_;
  const std::string text =
      list_git_files(work_tree_, {"--others", "--ignored", "--exclude-standard", "--directory"});
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view path = take_git_field(rest, '\0');
    if (path.ends_with('/')) path.remove_suffix(1);
    ignored_.emplace(path);
  }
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
