#include "read/git/revision.hpp"

#include <string_view>
#include <vector>

#include "read/file_system.hpp"
#include "read/git/process.hpp"
#include "read/paths.hpp"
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

std::optional<GitTree> find_git_tree(const std::string& work_tree, const std::string& revision) {
  // In two steps, since a suffix would become part of `:/message`.
  const std::optional<std::string> id = git_object_id(work_tree, revision);
  if (!id) return std::nullopt;
  if (const auto tree = git_object_id(work_tree, *id + "^{tree}")) return GitTree{work_tree, revision, *tree};
  if (!git_object_id(work_tree, *id + "^{commit}")) return std::nullopt;
  fail_for_missing_object({work_tree, revision}, format("the folders of `{}`", revision), {});
}

GitTree find_submodule_tree(const GitTree& parent, std::string_view name, std::string_view commit) {
  const auto files = disk();
  std::string folder = join_path(parent.repository, name);
  if (files->kind(join_path(folder, ".git")) == FileKind::missing) {
    std::error_code ignored;
    if (files->kind(folder) == FileKind::folder && files->list(folder, ignored).empty()) {
      fail(format("the submodule {} is not checked out", name), {},
           "run `git submodule update --init --recursive`; in GitHub Actions, check out with `submodules: "
           "recursive`");
    }
    // Git keeps the repository of a submodule that has been removed.
    const std::string kept =
        run_git(parent.repository, {"rev-parse", "--git-path", join_path("modules", name)}).output;
    folder = files->real_path(join_path(parent.repository, kept.substr(0, kept.find('\n'))), ignored);
    if (folder.empty()) {
      fail(format("`{}` has the submodule {}, which this clone lacks", parent.revision, name), {},
           "check that revision out with its submodules, and give `lamina diff` that folder");
    }
  }
  if (std::optional<GitTree> tree = find_git_tree(folder, std::string(commit))) return *std::move(tree);
  fail(format("the submodule {} lacks the commit that `{}` names", name, parent.revision), {},
       format("run `git -C {} fetch origin {}`", folder, commit));
}

void fail_for_missing_object(const GitTree& tree, std::string_view what, std::string_view errors) {
  Diagnostic error{format("git does not have {}", what)};
  if (run_git(tree.repository,
              {"config", "--get-regexp", R"(^(remote\..*\.promisor|extensions\.partialclone)$)"})
          .succeeded) {
    // Git fetches what it needs for that, which is what differs from the disk.
    error.hint = format(
        "this is a partial clone, and lamina never fetches: run `git diff --shortstat {}` first, or clone "
        "without `--filter`",
        tree.revision);
  } else {
    error.hint = "look for damage with `git fsck`";
    error.notes = notes_from_git(errors);
  }
  fail(std::move(error));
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
