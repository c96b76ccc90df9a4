#pragma once

#include <functional>
#include <string_view>

#include "fleet/failures.hpp"
#include "fleet/fleet.hpp"
#include "fleet/parallel.hpp"
#include "write/writer.hpp"

namespace lamina {

/// How to write this fleet's results: in its dialect.
WriteOptions write_options(const Fleet& fleet, Format format, bool annotate = false);

/// The error for a key that a result lacks, with a suggestion.
Diagnostic missing_key(const Fleet& fleet, const Host& host, const Node& root, const KeyPath& key);

struct Streamed {
  FailureLog failures;
  FailureLog missing;  ///< the hosts that lack the key
};

/// Takes the next part of a text. False if it wants no more.
using Sink = std::function<bool(std::string_view text)>;

/// Writes each picked host's value at `key`, in order: as one mapping by host or, for `json_line`, as a line
/// each. Hosts that fail or lack the key are left out, and the text stays valid.
Streamed stream_hosts(const Fleet& fleet, const KeyPath& key, const WriteOptions& options,
                      const Schedule& schedule, const Sink& sink);

/// The same values as one mapping by host, which holds them all in memory.
Tree gather_hosts(const Fleet& fleet, const KeyPath& key, const Schedule& schedule, Streamed& outcome);

}  // namespace lamina
