#include "os/program.hpp"

#include <spawn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "os/system.hpp"

namespace lamina::os {
namespace {

std::optional<std::string> runnable(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || access(path.c_str(), X_OK) != 0)
    return std::nullopt;
  return std::filesystem::absolute(path);
}

std::string_view variable_name(std::string_view variable) { return variable.substr(0, variable.find('=')); }

std::vector<std::string> environment_with(const std::vector<std::string>& changes) {
  std::vector<std::string> variables;
  for (char** entry = environment(); entry != nullptr && *entry != nullptr; ++entry)
    variables.emplace_back(*entry);
  for (const std::string& change : changes) {
    std::erase_if(variables,
                  [&](const auto& other) { return variable_name(other) == variable_name(change); });
    if (variable_name(change) != change) variables.push_back(change);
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

}  // namespace

std::optional<std::string> find_program(std::string_view name) {
  if (name.find('/') != std::string_view::npos) return runnable(name);
  const char* variable = std::getenv("PATH");
  const std::string_view folders = variable != nullptr ? variable : "/usr/local/bin:/usr/bin:/bin";
  for (std::size_t start = 0; start <= folders.size();) {
    const std::size_t end = std::min(folders.find(':', start), folders.size());
    if (auto path = runnable(std::filesystem::path(folders.substr(start, end - start)) / name)) return path;
    start = end + 1;
  }
  return std::nullopt;
}

pid_t spawn(const Invocation& invocation, int input, int output, int errors) {
  std::vector<std::string> words = invocation.words;
  const std::optional<std::string> program = find_program(words.at(0));
  if (!program) throw std::system_error(make_error_code(std::errc::no_such_file_or_directory));
  words[0] = *program;
  // posix_spawn cannot change the folder before glibc 2.29.
  if (!invocation.folder.empty()) {
    words.insert(words.begin(), {"/bin/sh", "-c", R"(cd -P "$0" && exec "$@")",
                                 std::filesystem::absolute(invocation.folder)});
  }
  std::vector<std::string> variables = environment_with(invocation.variables);
  const std::vector<char*> word_pointers = null_terminated(words);
  const std::vector<char*> variable_pointers = null_terminated(variables);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  // The command and Python both ignore these, and a program would inherit that.
  sigset_t ignored;
  sigemptyset(&ignored);
  sigaddset(&ignored, SIGPIPE);
  sigaddset(&ignored, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &ignored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  pid_t id = 0;
  const int error = posix_spawn(&id, word_pointers[0], &actions, &attributes, word_pointers.data(),
                                variable_pointers.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category());
  return id;
}

}  // namespace lamina::os
