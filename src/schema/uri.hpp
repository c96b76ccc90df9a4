#pragma once

#include <string>
#include <string_view>

namespace lamina::schema {

/// `https` for `https://a/b`. Empty for a relative reference.
std::string_view scheme_of(std::string_view uri);
/// Where a reference without a fragment leads from `base`.
std::string resolve_uri(std::string_view base, std::string_view reference);
std::string percent_decoded(std::string_view text);

}  // namespace lamina::schema
