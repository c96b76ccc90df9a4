#include "model/assignment.hpp"

#include <algorithm>

#include "model/misread.hpp"
#include "value/build.hpp"
#include "value/format.hpp"
#include "value/key_path.hpp"
#include "value/steering.hpp"

namespace lamina {
namespace {

const Node* item_patch(Arena& arena, std::size_t index, const Node* value, const Origin& origin) {
  Node* list = make_list(arena, {&value, 1}, origin);
  const Directive directive{.list_tag = ListTag::item, .index = index};
  edit_extra(arena, *list).steering =
      arena.make(Steering{.unspent = directive, .all = directive, .origin = origin});
  list->flags |= holds_steering;
  return list;
}

const Node* patch_at(Arena& arena, std::span<const PathStep> key, const Node* value, const Origin& origin) {
  check_limits(value->values, value->bytes, value->depth + key.size(), origin);
  for (auto step = key.rbegin(); step != key.rend(); ++step) {
    value = step->index ? item_patch(arena, *step->index, value, origin)
                        : nest_under(arena, {&*step, 1}, value, origin);
  }
  return value;
}

DocumentPtr load_assigned_yaml(const Loader& loader, const std::shared_ptr<Source>& source,
                               const Syntax& syntax) {
  try {
    DocumentPtr document = loader.load(source, syntax);
    reject_misread(*source, *document->written);
    return document;
  } catch (Failure& failure) {
    for (Diagnostic& error : failure.diagnostics) {
      if (source->name != "--set" && !error.hint.empty()) continue;
      add_listed(error.hint,
                 source->name == "--set" ? "--set-string takes the text as it is"
                                         : "for text, write quotes inside the shell's: 'key=\"text\"'",
                 "; ");
    }
    throw;
  }
}

KeyPath assigned_key(std::string_view text, std::string_view option) {
  try {
    return parse_key_path(text);
  } catch (Failure& failure) {
    if (option == "--set")
      add_listed(failure.diagnostics.front().hint, "--set and --set-string take such a path", "; ");
    throw;
  }
}

}  // namespace

DocumentPtr load_assignment(const Loader& loader, std::string option, std::string text, bool is_string,
                            const Syntax& syntax) {
  const std::size_t equals = find_outside_quotes(text, '=');
  const char* const usage = option == "--set" ? "write --set KEY=YAML, or --set-string KEY=TEXT" : "";
  if (equals == std::string_view::npos)
    fail(format("{} expects KEY=VALUE, but there is no `=`", option), {}, usage);
  const KeyPath key = assigned_key(std::string_view(text).substr(0, equals), option);
  if (key.empty() || key.front().index) fail(format("{} needs a key before its `=`", option), {}, usage);
  if (has_index(key) && option == "--fact")
    fail(format("--fact cannot set a list's item by its index: `{}`", to_string(key)), {},
         "set the whole list");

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
    *document = *load_assigned_yaml(loader, source, syntax);
    arena->keep(document->arena);
  }
  for (const Node** tree : {&document->written, &document->root}) {
    Node* value = shallow_copy(*arena, **tree);
    value->origin = origin;
    *tree = patch_at(*arena, key, value, origin);
  }
  document->arena = arena;
  return document;
}

}  // namespace lamina
