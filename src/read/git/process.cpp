#include "read/git/process.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

std::vector<std::string> git_environment() {
  std::vector<std::string> variables = {"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1",
                                        "GIT_ALLOW_PROTOCOL=", "LC_ALL=C"};
  // A hook's variables are relative to its own folder, and may mean another repository than the project's.
  constexpr auto dropped = std::to_array<std::string_view>(
      {"GIT_OPTIONAL_LOCKS", "GIT_NO_LAZY_FETCH", "GIT_ALLOW_PROTOCOL", "LC_ALL", "GIT_DIR", "GIT_WORK_TREE",
       "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"});
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const std::string_view name = variable.substr(0, variable.find('='));
    if (std::find(dropped.begin(), dropped.end(), name) == dropped.end()) variables.emplace_back(variable);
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

void GitProcess::Descriptor::reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
}

GitProcess::GitProcess(const std::string& work_tree, std::vector<std::string> arguments) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start_git(errno);
  channel_.reset(ends[0]);
  Descriptor far_end;
  far_end.reset(ends[1]);
  errors_.reset(memfd_create("git errors", MFD_CLOEXEC));
  if (errors_.get() < 0) fail_to_start_git(errno);

  arguments.insert(arguments.begin(), {"git", "-C", work_tree, "-c", "core.fsmonitor=false"});
  std::vector<std::string> environment = git_environment();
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

GitProcess::~GitProcess() { wait(); }

bool GitProcess::wait() {
  if (id_ == 0) return false;
  // Closing is not enough if the program has forked since: the child would hold git's input open.
  shutdown(channel_.get(), SHUT_RDWR);
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_ = 0;
  return status == 0;
}

void GitProcess::send(std::string_view request) const {
  while (::send(channel_.get(), request.data(), request.size(), MSG_NOSIGNAL) < 0 && errno == EINTR) {
  }
}

bool GitProcess::receive() {
  std::array<char, std::size_t{1} << 16> block;  // NOLINT(*-member-init): filled by the read
  while (true) {
    const ssize_t count = ::read(channel_.get(), block.data(), block.size());
    if (count > 0) unread_.append(block.data(), static_cast<std::size_t>(count));
    if (count >= 0 || errno != EINTR) return count > 0;
  }
}

std::optional<std::string> GitProcess::read_line() {
  while (unread_.find('\n') == std::string::npos) {
    if (!receive()) return std::nullopt;
  }
  const std::size_t end = unread_.find('\n');
  std::string line = unread_.substr(0, end);
  unread_.erase(0, end + 1);
  return line;
}

std::optional<std::string> GitProcess::read(std::size_t bytes) {
  unread_.reserve(bytes);
  while (unread_.size() < bytes) {
    if (!receive()) return std::nullopt;
  }
  std::string text = std::exchange(unread_, unread_.substr(bytes));
  text.resize(bytes);
  return text;
}

GitProcess::Outcome GitProcess::finish() {
  shutdown(channel_.get(), SHUT_WR);
  while (receive()) {
  }
  const bool succeeded = wait();
  std::array<char, 1024> block{};
  const ssize_t count = pread(errors_.get(), block.data(), block.size(), 0);
  const std::string_view errors(block.data(), count > 0 ? static_cast<std::size_t>(count) : 0);
  return {succeeded, std::move(unread_), std::string(errors.substr(0, errors.find('\n')))};
}

GitProcess::Outcome run_git(const std::string& work_tree, std::vector<std::string> arguments) {
  return GitProcess(work_tree, std::move(arguments)).finish();
}

}  // namespace lamina
