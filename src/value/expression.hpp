#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "value/key_path.hpp"

namespace lamina {

/// `db.port` or `fact:os.family`.
struct Reference {
  KeyPath path;
  bool is_fact = false;
};

/// Text with `${...}` placeholders: a `!format`, or a layer's path. A `!ref` is one placeholder.
struct Expression {
  struct Part {
    std::string literal;
    std::optional<Reference> reference;  ///< follows the literal
  };
  std::vector<Part> parts;
};

Expression parse_ref(std::string_view text, const Origin& origin);
Expression parse_format(std::string_view text, const Origin& origin);

std::string to_string(const Reference& reference);

}  // namespace lamina
