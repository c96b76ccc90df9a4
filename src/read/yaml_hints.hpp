#pragma once

#include <string>
#include <string_view>

#include "value/origin.hpp"

namespace lamina {

inline constexpr std::string_view lone_include_hint =
    "an !include cannot stand alone among keys; write `<<: !include FILE` to merge the file's keys here";

/// What libyaml says when it stops.
struct YamlProblem {
  std::string_view problem;  ///< "did not find expected key"
  Origin origin;
  std::string_view context;  ///< "while parsing a block mapping"; may be empty
  Origin context_origin;
};

/// libyaml's messages are terse, so this looks at the line for the mistakes that people make.
[[noreturn]] void fail_yaml(const YamlProblem& problem);

/// `rest` starts with a second tag or an alias, neither of which may follow a tag.
[[noreturn]] void fail_after_tag(std::string_view tag, std::string_view rest, const Origin& origin);

[[noreturn]] void fail_anchor_name(const Origin& origin);

/// A hint if the line is a template's, else nothing.
std::string jinja_hint(const Origin& origin);

}  // namespace lamina
