#include "model/doubtful_keys.hpp"

#include <algorithm>

#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/key_path.hpp"

namespace lamina {

std::string path_as_key_message(const Node& key, const Node& lower, bool has_tags) {
  if (key.text().find_first_of(".[") == std::string_view::npos) return {};
  KeyPath path;
  try {
    path = parse_key_path(key.text());
  } catch (const Failure&) {
    return {};
  }
  const auto index = std::ranges::find_if(path, [](const PathStep& step) { return step.index.has_value(); });
  const Node* reached = path.size() > 1 ? find_path(lower, {path.begin(), index}) : nullptr;
  if (reached == nullptr || (index != path.end() && !reached->is_list())) return {};
  const std::string_view for_list =
      has_tags ? "write the whole list, or change an item with !merge:FIELD" : "write the whole list";
  return format("`{}` is a new key of that very name, and does not reach the value at {}; {}", name_of(key),
                to_string(reached->origin), index == path.end() ? "nest the keys" : for_list);
}

std::string empty_override_message(std::string_view path, const Node& lower, bool has_tags) {
  return format("this `{{}}` is merged, so `{}` keeps all that it has from {}; {}, or delete it", path,
                to_string(lower.origin),
                has_tags ? "write `!retain {}` to empty it" : "write `null` to clear it");
}

}  // namespace lamina
