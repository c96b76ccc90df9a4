#include "read/git/revision.hpp"

#include <string_view>
#include <vector>

#include "read/git/process.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina {
namespace {

std::optional<std::string> git_object_id(const std::string& work_tree, const std::string& name) {
  // Git would take these for an option, and for the exclusion of a commit.
  if (name.starts_with('-') || name.starts_with('^')) return std::nullopt;
  const GitProcess::Outcome outcome = run_git(work_tree, {"rev-parse", "--verify", "--quiet", name});
  if (!outcome.succeeded || outcome.output.empty()) return std::nullopt;
  return outcome.output.substr(0, outcome.output.find('\n'));
}

std::string suggest_revision(const std::string& work_tree, const std::string& revision) {
  if (const auto dots = revision.find("..."); dots != std::string::npos && dots > 0) {
    const std::string end = dots + 3 < revision.size() ? revision.substr(dots + 3) : "HEAD";
    return format("write `lamina diff $(git merge-base {0} {1}) {1}`", revision.substr(0, dots), end);
  }
  if (revision.find("..") != std::string::npos && !revision.starts_with("..")) {
    return "give the two ends of a range as two sides: `lamina diff OLD NEW`";
  }
  const std::string listing = run_git(work_tree, {"for-each-ref", "--format=%(refname:short)"}).output;
  std::vector<std::string_view> names = {"HEAD"};
  for (std::string_view rest = listing; !rest.empty();) {
    names.push_back(take_git_field(rest, '\n'));
    if (names.back() == "origin/" + revision) return format("did you mean `{}`?", names.back());
  }
  return did_you_mean(revision, names);
}

}  // namespace

std::optional<std::string> find_git_tree(const std::string& work_tree, const std::string& revision) {
  // In two steps, since a suffix would become part of `:/message`.
  const std::optional<std::string> id = git_object_id(work_tree, revision);
  return id ? git_object_id(work_tree, *id + "^{tree}") : std::nullopt;
}

void fail_for_revision(const std::string& work_tree, const std::string& revision) {
  const std::string title = format("`{}` is neither a git revision nor a folder", revision);
  if (revision.starts_with('-')) fail(title, {}, "a revision cannot start with `-`");

  const GitProcess::Outcome shallow = run_git(work_tree, {"rev-parse", "--is-shallow-repository"});
  if (!shallow.succeeded) {
    fail({.title = format("git cannot read the repository in {}", work_tree),
          .notes = notes_from_git(shallow.errors)});
  }
  if (run_git(work_tree, {"rev-parse", "--verify", revision}).errors.find("is ambiguous") !=
      std::string::npos)
    fail(format("`{}` is the start of more than one git object's id", revision), {},
         "give more of its digits");
  if (revision.starts_with("HEAD") && !git_object_id(work_tree, "HEAD")) {
    fail(format("there is no revision `{}`: this branch has no commits yet", revision), {},
         "commit the project first, or compare two folders");
  }
  if (shallow.output.starts_with("true")) {
    fail(
        format("`{}` is no folder, and this shallow clone has no such revision", revision), {},
        "fetch the history with `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`");
  }
  fail(title, {}, suggest_revision(work_tree, revision));
}

}  // namespace lamina
