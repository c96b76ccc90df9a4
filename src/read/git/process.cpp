#include "read/git/process.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "read/paths.hpp"
#include "value/cancel.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

os::Process start_git(const std::string& work_tree, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"git", "-C", work_tree, "-c", "core.fsmonitor=false"});
  std::vector<std::string> variables = {
      "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1",
      "GIT_ALLOW_PROTOCOL=",  // none, for a git that is too old to know the one above
      "GIT_LFS_SKIP_SMUDGE=1", "GIT_FLUSH=1", "LC_ALL=C",
      // Else `core.worktree`, or a `.git` that is no repository, would make git speak of other files.
      "GIT_WORK_TREE=" + work_tree, format("GIT_CEILING_DIRECTORIES={}", folder_of(work_tree)),
      // A hook's variables are relative to its own folder, and may mean another repository than the
      // project's.
      "GIT_DIR", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"};
  try {
    return os::Process({std::move(arguments), std::move(variables)}, {.while_waiting = stop_if_cancelled});
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory) {
      fail("cannot run `git`: it is not installed, or not on the PATH", {},
           "install git, or compare two folders: `lamina diff OLD_FOLDER NEW_FOLDER`");
    }
    fail(format("cannot run `git`: {}", error.code().message()));
  }
}

}  // namespace

GitProcess::GitProcess(const std::string& work_tree, std::vector<std::string> arguments)
    : process_(start_git(work_tree, std::move(arguments))) {}

GitProcess::Outcome GitProcess::finish() {
  os::ProcessResult result = process_.finish();
  return {result.succeeded(), std::move(result.output), std::move(result.errors)};
}

GitProcess::Outcome run_git(const std::string& work_tree, std::vector<std::string> arguments) {
  return GitProcess(work_tree, std::move(arguments)).finish();
}

std::string list_git_files(const std::string& work_tree, std::vector<std::string> options) {
  options.insert(options.begin(), {"ls-files", "-z"});
  GitProcess::Outcome outcome = run_git(work_tree, std::move(options));
  if (!outcome.succeeded) {
    fail({.title = format("git cannot list the files of the repository in {}", work_tree),
          .notes = notes_from_git(outcome.errors)});
  }
  return std::move(outcome.output);
}

std::string_view take_git_field(std::string_view& output, char end) {
  const std::string_view field = output.substr(0, output.find(end));
  output.remove_prefix(std::min(output.size(), field.size() + 1));
  return field;
}

// Warnings, traces and a filter's own words may come first.
std::vector<std::string> notes_from_git(std::string_view errors) {
  while (!errors.empty()) {
    const std::string_view line = take_git_field(errors, '\n');
    if (errors.empty() || line.starts_with("fatal: ") || line.starts_with("error: "))
      return {format("git said: {}", line)};
  }
  return {};
}

}  // namespace lamina
