#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "read/workspace.hpp"

namespace lamina::hiera {

/// `a.{yaml,yml}` gives `a.yaml` and `a.yml`. Fails, at `origin`, past 10,000 results.
std::vector<std::string> expand_braces(std::string_view pattern, const Origin& origin);

/// The files or folders under `folder` that fit a glob of Ruby's, which has `{a,b}` and `**/`, in the order
/// of `Dir.glob`. Paths are absolute.
std::vector<std::string> ruby_glob(const Workspace& workspace, const std::string& folder,
                                   std::string_view pattern, FileKind wanted, const Origin& asked_at);

/// For a path whose kind is `missing`: whether it may be there all the same, as in a folder that cannot be
/// read.
bool is_out_of_reach(const FileSystem& files, const std::string& path);

}  // namespace lamina::hiera
