#include "read/parse.hpp"

#include "read/json.hpp"
#include "read/yaml.hpp"
#include "value/failure.hpp"

namespace lamina {

const Node* parse(Arena& arena, const Source& source, const Syntax& syntax) {
  if (syntax.notation == Syntax::Notation::json_if_valid) {
    const std::size_t first = source.text.find_first_not_of(" \t\r\n");
    try {
      if (first != std::string::npos && source.text[first] == '{') return parse_json(arena, source, syntax);
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): it may be YAML in flow style
    }
  }
  const bool is_json = syntax.notation == Syntax::Notation::by_name
                           ? source.is_json()
                           : syntax.notation == Syntax::Notation::json;
  return is_json ? parse_json(arena, source, syntax) : parse_yaml(arena, source, syntax);
}

}  // namespace lamina
