#include "read/git/process.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <set>
#include <system_error>
#include <utility>

#include "read/paths.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

std::string_view variable_name(std::string_view variable) { return variable.substr(0, variable.find('=')); }

std::vector<std::string> git_environment(const std::string& work_tree) {
  std::vector<std::string> variables = {
      "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1",
      "GIT_ALLOW_PROTOCOL=",  // none, for a git that is too old to know the one above
      "GIT_LFS_SKIP_SMUDGE=1", "GIT_FLUSH=1", "LC_ALL=C",
      // Else `core.worktree`, or a `.git` that is no repository, would make git speak of other files.
      "GIT_WORK_TREE=" + work_tree, format("GIT_CEILING_DIRECTORIES={}", folder_of(work_tree))};
  // A hook's variables are relative to its own folder, and may mean another repository than the project's.
  std::set<std::string, std::less<>> dropped = {"GIT_DIR", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"};
  for (const std::string& variable : variables) dropped.emplace(variable_name(variable));
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!dropped.contains(variable_name(*entry))) variables.emplace_back(*entry);
  }
  return variables;
}

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

[[noreturn]] void fail_to_start_git(int error) {
  if (error == ENOENT) {
    fail("cannot run `git`: it is not installed, or not on the PATH", {},
         "install git, or compare two folders: `lamina diff OLD_FOLDER NEW_FOLDER`");
  }
  fail(format("cannot run `git`: {}", std::generic_category().message(error)));
}

}  // namespace

GitProcess::GitProcess(const std::string& work_tree, std::vector<std::string> arguments) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start_git(errno);
  channel_ = Descriptor(ends[0]);
  const Descriptor far_end(ends[1]);
  errors_ = Descriptor(memfd_create("git errors", MFD_CLOEXEC));
  if (!errors_.is_open()) fail_to_start_git(errno);

  arguments.insert(arguments.begin(), {"git", "-C", work_tree, "-c", "core.fsmonitor=false"});
  std::vector<std::string> environment = git_environment(work_tree);
  const std::vector<char*> words = null_terminated(arguments);
  const std::vector<char*> variables = null_terminated(environment);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, far_end.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, far_end.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors_.get(), STDERR_FILENO);
  const int error = posix_spawnp(&id_, "git", &actions, nullptr, words.data(), variables.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail_to_start_git(error);
}

GitProcess::~GitProcess() {
  if (id_ != 0) wait_for_status();
}

std::optional<int> GitProcess::wait_for_status() {
  // Closing is not enough if the program has forked since: the child would hold git's input open.
  shutdown(channel_.get(), SHUT_RDWR);
  const pid_t id = std::exchange(id_, 0);
  int status = 0;
  while (waitpid(id, &status, 0) < 0) {
    if (errno != EINTR) return std::nullopt;
  }
  return status;
}

void GitProcess::send(std::string_view request) const {
  while (::send(channel_.get(), request.data(), request.size(), MSG_NOSIGNAL) < 0 && errno == EINTR) {
  }
}

bool GitProcess::receive(std::string& output) const {
  std::array<char, std::size_t{1} << 16> block;  // NOLINT(*-member-init): filled by the read
  while (true) {
    const ssize_t count = read(channel_.get(), block.data(), block.size());
    if (count > 0) output.append(block.data(), static_cast<std::size_t>(count));
    if (count >= 0 || errno != EINTR) return count > 0;
  }
}

std::string GitProcess::take_errors() {
  std::string errors;
  std::array<char, 1024> block{};
  for (ssize_t count = 0; (count = pread(errors_.get(), block.data(), block.size(), errors_taken_)) > 0;) {
    errors.append(block.data(), static_cast<std::size_t>(count));
    errors_taken_ += count;
  }
  return errors;
}

GitProcess::Outcome GitProcess::finish() {
  shutdown(channel_.get(), SHUT_WR);
  Outcome outcome;
  while (receive(outcome.output)) {
  }
  const std::optional<int> status = wait_for_status();
  outcome.errors = take_errors();
  outcome.succeeded = status ? *status == 0 : outcome.errors.empty();
  return outcome;
}

GitProcess::Outcome run_git(const std::string& work_tree, std::vector<std::string> arguments) {
  return GitProcess(work_tree, std::move(arguments)).finish();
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
