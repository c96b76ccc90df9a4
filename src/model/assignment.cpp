#include "model/assignment.hpp"

#include <algorithm>

#include "value/build.hpp"
#include "value/format.hpp"
#include "value/key_path.hpp"

namespace lamina {

DocumentPtr load_assignment(const Loader& loader, std::string option, std::string text, bool is_string,
                            Dialect dialect) {
  const std::size_t equals = find_outside_quotes(text, '=');
  if (equals == std::string_view::npos) fail(format("{} expects KEY=VALUE, but there is no `=`", option));
  const KeyPath key = parse_key_path(std::string_view(text).substr(0, equals));
  if (key.empty()) fail(format("{} needs a key before its `=`", option));
  if (has_index(key)) {
    fail(format("{} cannot set a list's item by its index: `{}`", option, to_string(key)), {},
         "set the whole list, or change it with !append, !omit or !merge:FIELD");
  }

  const auto source = std::make_shared<Source>();
  source->name = std::move(option);
  source->text = std::move(text);
  source->value_offset = equals + 1;
  check_utf8(*source);
  const Origin origin{source.get(), 1, 1};
  const auto arena = std::make_shared<Arena>(Arena::Use::shared);
  const auto document = std::make_shared<Document>();
  if (is_string) {
    arena->keep(document->source = source);
    document->written = document->root =
        make_string(*arena, std::string_view(source->text).substr(equals + 1));
  } else {
    *document = *loader.load(source, {dialect});
    arena->keep(document->arena);
    const std::size_t start = source->text.find_first_not_of(" \t", equals + 1);
    if (document->written->is_blank() && start != std::string::npos &&
        (source->text[start] == '#' || source->text[start] == '-')) {
      fail(
          format("the value of this {} is empty, since YAML reads it as a comment or a marker", source->name),
          {origin_at(*source, start)}, "put it in quotes, as in 'colour=\"#fff\"'");
    }
  }
  for (const Node** tree : {&document->written, &document->root}) {
    Node* value = shallow_copy(*arena, **tree);
    value->origin = origin;
    *tree = nest_under(*arena, key, value, origin);
  }
  document->arena = arena;
  return document;
}

}  // namespace lamina
