#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fleet/parallel.hpp"
#include "model/inputs.hpp"
#include "value/cancel.hpp"

namespace lamina {

/// In the order of the table in command_specs.cpp.
enum class Command : std::uint8_t {
  render,
  get,
  explain,
  deps,
  hosts,
  query,
  compare,
  diff,
  check,
  schema,
  lint,
  factor
};

/// `-o`. Each command is given only those that it has. `data` is for the libraries: the tree that JSON would
/// be written from.
enum class Output : std::uint8_t { text, yaml, json, jsonl, markdown, github, data };

/// One run, as the command line, C++ or Python asks for it.
struct Request {
  Command command = Command::render;
  Inputs inputs;
  std::string key;                    ///< of the commands that take a KEY
  std::vector<std::string> operands;  ///< that are neither the KEY nor FILEs
  std::vector<std::string> loading;

  Output output = Output::data;
  bool annotate = false;
  bool show_secrets = false;
  Schedule schedule;
  CancelCheck is_cancelled;  ///< may be empty

  std::optional<std::string> out;
  bool check = false;
  bool fix = false;
  bool dry_run = false;
  std::vector<std::string> ignored_rules;  ///< as typed
};

}  // namespace lamina
