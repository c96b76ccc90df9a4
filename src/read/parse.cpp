#include "read/parse.hpp"

#include "read/json.hpp"
#include "read/yaml.hpp"

namespace lamina {

const Node* parse(Arena& arena, const Source& source, const Syntax& syntax) {
  const bool is_json = syntax.notation == Syntax::Notation::by_name
                           ? source.is_json()
                           : syntax.notation == Syntax::Notation::json;
  return is_json ? parse_json(arena, source, syntax) : parse_yaml(arena, source, syntax);
}

}  // namespace lamina
