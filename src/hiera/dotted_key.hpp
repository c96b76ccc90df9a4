#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "value/key_path.hpp"

namespace lamina::hiera {

/// Less the white space that Ruby's `strip` removes.
std::string_view strip(std::string_view text);

/// Puppet's `a.b.0."x.y"`. A segment of digits has an index as well as a key: it names a list's item or
/// an integer key. Fails, at `origin`, for bad syntax.
KeyPath split_key(std::string_view text, const Origin& origin);

/// The value under the segments, or null. Fails where a segment meets a scalar, or a name meets a list.
const Node* dig(const Node& value, std::span<const PathStep> segments, const Origin& origin);

}  // namespace lamina::hiera
