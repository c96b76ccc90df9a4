#pragma once

#include "frontends/hiera/data_file.hpp"

/// The keys and types that Puppet accepts in a `hiera.yaml`. It checks parts that it does not use, too.
namespace lamina::hiera {

/// The `version` that Puppet finds there.
int config_version(const DataFile& file);

/// Fails for what Puppet refuses.
void check_version_3(const DataFile& file);
void check_version_5(const DataFile& file);

/// Of a level or of `defaults`: the entry that names the backend, or null. Fails if there are two.
const Entry* find_function(const Node& level);
/// The same, for the entry that names the files.
const Entry* find_locations(const Node& level);

}  // namespace lamina::hiera
