#include "fleet/secret_patterns.hpp"

#include "model/shapes.hpp"
#include "value/format.hpp"

namespace lamina {

SecretPatterns read_secret_patterns(const Node& setting) {
  expect_keys(setting, "`secrets`", {"hide", "show"});
  const auto read = [&](std::string_view key) {
    std::vector<KeyPattern> patterns;
    const Node* list = given(setting, key);
    if (list == nullptr) return patterns;
    expect_shape(list->is_list(), *list, format("`{}`", key), "a list of key patterns");
    for (const Node* pattern : list->items()) {
      expect_shape(pattern->kind == Kind::string, *pattern, "a key pattern", "a string");
      patterns.emplace_back(pattern->text(), pattern->origin);
    }
    return patterns;
  };
  SecretPatterns patterns{read("hide"), read("show")};
  // An item may have had another index in its own layer.
  for (KeyPattern& pattern : patterns.hide) pattern = pattern.for_any_index();
  return patterns;
}

}  // namespace lamina
