#pragma once

#include <string_view>
#include <vector>

#include "value/key_path.hpp"

namespace lamina::ansible {

/// What `{{ }}` and `{% %}` in a text may read: `db.port`, but no filter, test, function or keyword argument.
/// With `of_any_host`, also `port` of `hostvars['db1'].port`.
std::vector<KeyPath> jinja_names(std::string_view text, bool of_any_host = false);

}  // namespace lamina::ansible
