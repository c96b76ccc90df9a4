#include "read/git/blobs.hpp"

#include <random>

#include "read/encoding.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

constexpr const char* compare_checkouts =
    "check the revision out with `git worktree add FOLDER REVISION`, and give `lamina diff` that folder";

std::string random_object_id() {
  std::random_device random;
  return format("{:08x}{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random(), random());
}

/// A batch takes a line for each request, and trims the name in it. Its `-z` needs git 2.38.
bool fits_batch(std::string_view name) {
  return name.find_first_of("\r\n") == std::string_view::npos && !name.starts_with(' ') &&
         !name.starts_with('\t');
}

/// Git says so, but then goes on with the bytes as they are, unless a filter is `required`.
bool reports_failed_conversion(std::string_view errors) {
  while (!errors.empty()) {
    const std::string_view line = take_git_field(errors, '\n');
    if (!line.starts_with("error: ") && !line.starts_with("fatal: ")) continue;
    // It is a long-running filter that hangs up: git has no other peer here.
    for (const std::string_view word : {"filter", "subprocess", "hung up", "encod"}) {
      if (line.find(word) != std::string_view::npos) return true;
    }
  }
  return false;
}

std::string contents_from(const GitTree& tree, GitProcess::Outcome answer, std::string_view name) {
  if (reports_failed_conversion(answer.errors)) {
    fail({.title = format("git cannot convert `{}` as its attributes ask", name),
          .hint = "`git check-attr --all FILE` names the file's filter and its encoding",
          .notes = notes_from_git(answer.errors)});
  }
  if (!answer.succeeded) fail_for_missing_object(tree, format("the contents of `{}`", name), answer.errors);
  if (answer.output.starts_with("version https://git-lfs.github.com/spec/")) {
    fail(format("the revision keeps `{}` in Git LFS, from which lamina never fetches", name), {},
         compare_checkouts);
  }
  if (is_encrypted_by_git_crypt(answer.output)) {
    fail(format("the revision's `{}` is encrypted with git-crypt", name), {},
         format("run `git-crypt unlock`; if the file is no longer encrypted, {}", compare_checkouts));
  }
  return std::move(answer.output);
}

}  // namespace

GitBlobs::GitBlobs(GitTree tree) : tree_(std::move(tree)), end_mark_(random_object_id()) {}

std::unique_ptr<GitProcess> GitBlobs::take_batch() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) {
    return std::make_unique<GitProcess>(tree_.repository,
                                        std::vector<std::string>{"cat-file", "--batch", "--filters"});
  }
  std::unique_ptr<GitProcess> batch = std::move(idle_.back());
  idle_.pop_back();
  return batch;
}

// The answer is `ID missing`, or `ID blob SIZE` and the contents, each with a newline. But that size is from
// before the conversion, so the end is found by asking next for an object that is sure to be missing.
GitProcess::Outcome GitBlobs::ask_batch(std::string_view id, std::string_view name, std::size_t limit) {
  constexpr std::size_t most_framing = 256;
  const std::string end = format("\n{} missing\n", end_mark_);
  std::unique_ptr<GitProcess> batch = take_batch();
  batch->send(format("{} {}\n{}\n", id, name, end_mark_));
  std::string answer;
  while (!answer.ends_with(end)) {
    if (answer.size() > limit + most_framing) return {true, std::move(answer)};
    if (!batch->receive(answer)) return {false, {}, batch->finish().errors};
  }
  answer.resize(answer.size() - end.size());
  const std::size_t header_end = answer.find('\n');
  if (header_end == std::string::npos) return {false, {}, batch->take_errors()};
  answer.erase(0, header_end + 1);
  std::string errors = batch->take_errors();
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(batch));
  return {true, std::move(answer), std::move(errors)};
}

std::optional<std::string> GitBlobs::checked_out(std::string_view id, std::string_view name,
                                                 std::size_t limit) {
  GitProcess::Outcome answer =
      fits_batch(name)
          ? ask_batch(id, name, limit)
          : run_git(tree_.repository, {"cat-file", "--filters", format("--path={}", name), std::string(id)});
  if (answer.output.size() > limit) return std::nullopt;
  return contents_from(tree_, std::move(answer), name);
}

std::string GitBlobs::link_target(std::string_view id, std::string_view name) const {
  return contents_from(tree_, run_git(tree_.repository, {"cat-file", "blob", std::string(id)}), name);
}

}  // namespace lamina
