#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "model/inputs.hpp"
#include "report/reasons.hpp"
#include "value/failure.hpp"

namespace lamina {

/// How two hosts differ, and why. Its values are redacted.
struct Comparison {
  /// What one host has.
  struct Side {
    Shown value;                         ///< null if it lacks the key, the item or the line
    Origin origin;                       ///< of the value, or of what took it away; may have no source
    Reason reason;                       ///< why that layer applies; may be empty
    std::vector<std::string> made_from;  ///< the keys and facts that a reference read
  };
  struct Row {
    /// An item or a line is on one side only. `encrypted` is for a layer that cannot be read, named by `key`.
    enum class Form : std::uint8_t { value, item, line, order, encrypted };
    std::string key;
    Form form = Form::value;
    std::array<Side, 2> sides;
  };

  std::array<std::string, 2> hosts;
  Dialect dialect = Dialect::yaml;
  std::vector<Row> rows;  ///< by key; none if a host fails
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> warnings;
  std::shared_ptr<Arena> arena = std::make_shared<Arena>();  ///< keeps every node and origin here alive
};

Comparison compare_hosts(const Inputs& inputs, const std::array<std::string, 2>& hosts, bool show_secrets);

}  // namespace lamina
