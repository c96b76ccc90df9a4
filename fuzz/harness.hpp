#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "present/diagnostics.hpp"
#include "present/explain_text.hpp"
#include "read/equality.hpp"
#include "read/paths.hpp"
#include "report/lint/lint.hpp"
#include "report/quoting.hpp"
#include "secrets/learner.hpp"
#include "write/writer.hpp"

namespace lamina::fuzz {

inline void require(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "not true: %s\n", claim);
  std::abort();
}

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// Files in the folder /p, cut from one input: a line `@@ NAME` starts each after the first.
class MemoryFiles final : public FileSystem {
 public:
  MemoryFiles(std::string_view input, std::string name) {
    while (true) {
      const std::size_t end = input.find("\n@@ ");
      add(name, input.substr(0, end == std::string_view::npos ? end : end + 1));
      if (end == std::string_view::npos) break;
      input.remove_prefix(end + 4);
      name = input.substr(0, std::min(input.find('\n'), longest_name));
      input.remove_prefix(std::min(input.size(), name.size() + 1));
    }
  }

  void add(std::string_view name, std::string_view text) {
    std::string path = fold_path(join_path("/p", name));
    files_[path] = text;
    while (path.size() > 1) folders_.insert(path = std::string(folder_of(path)));
  }

  std::string read(const std::string& path, std::size_t /*limit*/, Access /*access*/,
                   std::error_code& error) const override {
    const std::string real = real_path(path, error);
    if (folders_.contains(real)) error = make_error_code(std::errc::is_a_directory);
    return error ? "" : files_.at(real);
  }

  std::string real_path(const std::string& path, std::error_code& error) const override {
    error = kind(path) == FileKind::missing ? make_error_code(std::errc::no_such_file_or_directory)
                                            : std::error_code{};
    return fold_path(path);
  }

  std::vector<FolderEntry> list(const std::string& folder, std::error_code& error) const override {
    const std::string real = real_path(folder, error);
    std::vector<FolderEntry> entries;
    const auto offer = [&](const std::string& path) {
      if (path != real && folder_of(path) == real)
        entries.push_back({std::string(base_name(path)), kind(path)});
    };
    for (const auto& [path, text] : files_) offer(path);
    for (const std::string& path : folders_) offer(path);
    return entries;
  }

  [[nodiscard]] FileKind kind(const std::string& path) const override {
    const std::string real = fold_path(path);
    return folders_.contains(real) ? FileKind::folder
           : files_.contains(real) ? FileKind::file
                                   : FileKind::missing;
  }

 private:
  static constexpr std::size_t longest_name = 60;

  std::map<std::string, std::string> files_;
  std::set<std::string> folders_{"/", "/p"};
};

inline Inputs inputs_for(MemoryFiles files) {
  Inputs inputs;
  inputs.file_system = std::make_shared<MemoryFiles>(std::move(files));
  inputs.directory = "/p";
  return inputs;
}

/// Runs `work`, for which bad input is an outcome like any: its errors must be printable.
template <typename Work>
void attempt(const Work& work, const Redactor* secrets = nullptr) {
  try {
    work();
  } catch (const Failure& failure) {
    for (const Diagnostic& error : secrets != nullptr ? with_excerpts(failure, *secrets)
                                                      : Redactor::quote_unloaded(failure, {}, false)) {
      const std::string text = to_text(error);
      require(text.find('\x1B') == std::string::npos, "a message holds no raw escape character");
    }
  }
}

inline void check_round_trip(const Node& root, Dialect dialect) {
  const std::string yaml = to_text(root, {.dialect = dialect});
  const auto source = make_source("output.yaml", yaml);
  Arena arena;
  try {
    const Node& again = *parse(arena, *source, {dialect});
    require(again.values == root.values, "the YAML output holds every value");
    require(to_text(again, {.dialect = dialect}) == yaml, "rendering the output again changes nothing");
  } catch (const Failure& failure) {
    require(false, failure.what());
  }
}

/// Renders, writes, explains and lints the first few hosts.
inline void exercise(const Inputs& inputs) {
  constexpr std::size_t most_hosts = 4;
  constexpr std::size_t most_values = 5000;  // Larger results only slow the search down.
  attempt([&] {
    const Fleet fleet(inputs);
    if (fleet.size() > most_hosts) return;
    const Redactor secrets = learn_secrets({&fleet}, false, {.jobs = 1});
    const Dialect dialect = fleet.model().dialect();
    bool is_small = true;
    for (std::size_t index = 0; index < fleet.size(); ++index) {
      attempt(
          [&] {
            const Tree tree = fleet.model().render(fleet.host(index));
            is_small &= tree.root->values <= most_values && tree.root->bytes <= limits::mebibyte;
            if (!is_small) return;
            require(!tree.root->has(holds_steering | holds_deferred | holds_uncomposed | draft),
                    "a result holds no tag");
            check_round_trip(*tree.root, dialect);
            for (const char* key : {".", "a", "a.b", "l[0]"}) {
              const Explanation explanation = explain(fleet, index, parse_key_path(key), secrets);
              require(!to_text(explanation, dialect, false).empty(), "explain says something");
            }
            require(!to_text(*tree.root, {.format = Format::json}).empty(), "JSON is never empty");
          },
          &secrets);
    }
    if (is_small) lint(inputs, {.schedule = {.jobs = 1}});
  });
}

}  // namespace lamina::fuzz
