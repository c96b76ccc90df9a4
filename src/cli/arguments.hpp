#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/inputs.hpp"

namespace lamina {

enum class Command : std::uint8_t { render, get, explain, deps, query, diff, lint };

/// `-o`. Each command is given only those that it has.
enum class Output : std::uint8_t { text, yaml, json, jsonl, markdown, github };

/// A command line whose options all apply to its command and fit together.
struct Arguments {
  Command command = Command::render;
  Inputs inputs;                   ///< `all_by_default` is set for query, diff and lint
  std::string key;                 ///< of get, explain and query
  std::vector<std::string> sides;  ///< diff's OLD and NEW, as many as were given
  Output output = Output::text;    ///< by default `yaml` for render and get, else `text`
  bool annotate = false;
  bool show_secrets = false;
  unsigned jobs = 0;  ///< 0 for all cores
  std::optional<std::string> out;
  bool check = false;
  std::vector<std::string> ignored_rules;  ///< as typed
};

/// Takes the words after the program's name. Gives nothing if it has printed the help or the version, and
/// fails for a usage error.
std::optional<Arguments> parse_arguments(std::span<const char* const> words);

}  // namespace lamina
