#pragma once

#include <string>
#include <string_view>

#include "value/origin.hpp"

namespace lamina {

/// What libyaml says when it stops.
struct YamlProblem {
  std::string_view problem;  ///< "did not find expected key"
  Origin origin;
  std::string_view context;  ///< "while parsing a block mapping"; may be empty
  Origin context_origin;
};

/// libyaml's messages are terse, so this looks at the line for the mistakes that people make.
[[noreturn]] void fail_yaml(const YamlProblem& problem);

/// A hint if the line is a template's, else nothing.
std::string jinja_hint(const Origin& origin);

}  // namespace lamina
