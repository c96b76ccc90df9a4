#include "read/renderers.hpp"

#include <algorithm>

#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

Origin first_jinja(const Source& file) {
  const std::string_view text = file.text;
  std::size_t at = text.find('{');
  while (at != std::string_view::npos && text.substr(at + 1, 1).find_first_of("{%#") != 0)
    at = text.find('{', at + 1);
  // This line can change Jinja's delimiters.
  const std::size_t options = text.starts_with("#!") ? std::min(text.find('\n'), text.size() - 1) + 1 : 0;
  if (text.substr(options).starts_with("#jinja2:")) at = options;
  return at != std::string_view::npos ? origin_at(file, at) : Origin{};
}

std::string without_gpg_and_spaces(std::string_view names) {
  std::string pipe = "|";
  for (const char c : names) {
    if (c != ' ' && c != '\t') pipe += c;
  }
  pipe += '|';
  if (const std::size_t gpg = pipe.find("|gpg|"); gpg != std::string::npos) pipe.erase(gpg, 4);
  return pipe;
}

}  // namespace

Renderers sls_renderers(const Source& file, std::string_view usual) {
  const bool has_shebang = file.text.starts_with("#!") && !file.text.starts_with("#!/");
  const std::string_view names = has_shebang ? file.line(1).substr(2) : usual;
  const std::string pipe = without_gpg_and_spaces(names);
  Renderers renderers;
  renderers.is_json = pipe == "|json|" || pipe == "|jinja|json|" || pipe == "|json_jinja|";
  if (!renderers.is_json && pipe != "|yaml|" && pipe != "|jinja|yaml|" && pipe != "|yaml_jinja|")
    return {.other = names.empty() ? "#!" : std::string(names), .template_at = {&file, 1, 1}};
  renderers.has_jinja = pipe.find("jinja") != std::string::npos;
  if (renderers.has_jinja) renderers.template_at = first_jinja(file);
  return renderers;
}

Renderers settings_renderers(const Source& file) {
  return {.has_jinja = true, .template_at = first_jinja(file)};
}

std::string without_shebang(std::string_view json) {
  if (json.starts_with("#!")) json.remove_prefix(std::min(json.find('\n'), json.size()));
  return json.find_first_not_of(" \t\r\n") == std::string_view::npos ? "{}" : std::string(json);
}

void reject_template(const Renderers& renderers) {
  if (!renderers.is_template()) return;
  fail(format("{} holds {}, which Salt would run first", renderers.template_at.source->name,
              renderers.other.empty() ? "Jinja" : "a `#!` line for another renderer"),
       {renderers.template_at},
       "a project with `as: salt` renders it; to keep such text as it is, move it to a file that `!include` "
       "or "
       "`!text` names");
}

}  // namespace lamina
