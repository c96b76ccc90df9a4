#include "model/file_part.hpp"

#include "model/layered.hpp"
#include "value/format.hpp"

namespace lamina {

bool is_under_secret(const Node& root, const KeyPath& path) {
  const Node* node = &root;
  for (auto step = path.begin(); step != path.end() && !node->has(secret); ++step)
    node = find_step(*node, *step);
  return node->has(secret);
}

Layer part_of_file(const DocumentPtr& file, const KeyPath& from, const KeyPath& under,
                   const Origin& asked_at) {
  const Node& root = *file->root;
  const Node* found = root.is_blank() ? &root : find_path(root, from);
  if (found == nullptr) {
    fail(format("{} has no `{}` to take the layer from", file->source->name, to_string(from)), {asked_at},
         missing_key_hint(root, from));
  }
  if (found->is_blank()) return {.operand = {nullptr}, .file = file};
  if (under.empty()) require_layer(*found);

  const auto arena = std::make_shared<Arena>(file->arena->id() != 0 ? Arena::Use::shared : Arena::Use::once);
  Node* part = shallow_copy(*arena, *found);
  if (is_under_secret(root, from)) part->flags |= secret | holds_marks;
  // Lint sees only the part, and so never advises deleting the keys that lead to it.
  const auto seen = std::make_shared<Document>(*file);
  if (const Node* written = find_path(*file->written, from); written != nullptr && written->is_mapping())
    seen->written = written;
  return {.operand = {nest_under(*arena, under, part, {file->source.get()})},
          .file = seen,
          .from = from,
          .under = under,
          .arena = arena};
}

}  // namespace lamina
