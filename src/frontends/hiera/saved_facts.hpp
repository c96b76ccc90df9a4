#pragma once

#include "value/node.hpp"

/// The forms in which Puppet and PuppetDB give a host's facts.
namespace lamina::hiera {

/// A record of PuppetDB's inventory, if that is what is written, alone or as a list's only item. Else null.
const Node* puppetdb_record(const Node* written);

/// The facts of such a record, or of Puppet's own `{name, values}`, or else all that is written. Fails for
/// PuppetDB's other answers.
const Node& unwrap_saved_facts(const Node& written, bool is_whole_file);

}  // namespace lamina::hiera
