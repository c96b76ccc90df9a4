#pragma once

#include <string>
#include <string_view>

#include "value/origin.hpp"

namespace lamina {

/// What Salt would run a file through. `gpg` is left out, since encrypted values stay as they are.
struct Renderers {
  bool has_jinja = false;
  bool is_json = false;
  std::string other;   ///< all of them as written, if one is neither Jinja, YAML nor JSON: `py`
  Origin template_at;  ///< the first thing that makes its output differ from its text, if anything does

  [[nodiscard]] bool is_template() const { return template_at.source != nullptr; }
};

/// Those of its `#!` line, or else the usual ones.
Renderers sls_renderers(const Source& file, std::string_view usual = "jinja|yaml");
/// A settings file always goes through Jinja.
Renderers settings_renderers(const Source& file);

/// With the `#!` line empty, and `{}` for nothing, as Salt's JSON renderer reads it.
std::string without_shebang(std::string_view json);

/// For those who read a file without Salt.
void reject_template(const Renderers& renderers);

}  // namespace lamina
