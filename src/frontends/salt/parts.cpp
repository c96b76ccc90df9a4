#include "frontends/salt/parts.hpp"

namespace lamina::salt {
namespace {

/// Notices a mapping that replaces something else: the two together would merge with a lower mapping, but
/// one by one they would replace it. The same goes for lists, where they merge.
class CutWatcher final : public MergeObserver {
 public:
  explicit CutWatcher(Rules rules) : lists_merge_(rules == Rules::merging_union) {}

  void met(Path /*path*/, const Node* lower, const Node& higher, Action action) override {
    saw_cut = saw_cut || (action == Action::set && lower != nullptr &&
                          (higher.is_mapping() || (higher.is_list() && lists_merge_)));
  }

  bool saw_cut = false;

 private:
  bool lists_merge_;
};

bool is_cut(const Parts& parts) {
  Arena scratch;
  CutWatcher watcher(parts.front().operand.rules);
  Fold fold(scratch, nullptr, {.observer = &watcher});
  for (const Layer& part : parts) fold.add(part.operand);
  return watcher.saw_cut;
}

}  // namespace

void pin(Selection& selection, std::span<const Layer> layers) {
  if (selection.state == nullptr) selection.state = std::make_shared<Pins>();
  for (const Layer& layer : layers) static_cast<Pins&>(*selection.state).files.push_back(layer.file->source);
}

const Node* fold_parts(Arena& arena, std::span<const Layer> parts) {
  Fold fold(arena);
  for (const Layer& part : parts) fold.add(part.operand);
  return parts.empty() ? make_mapping(arena, {}) : fold.result();
}

void join_if_needed(Selection& selection, Parts& parts, bool goes_under_key) {
  if (parts.size() < 2) return;
  if (parts.front().operand.rules == Rules::replacing ? !goes_under_key : !is_cut(parts)) return;
  pin(selection, parts);
  Arena& arena = *selection.arena;
  Node* joined = shallow_copy(arena, *fold_parts(arena, parts));
  Sources sources;
  for (const Layer& part : parts) sources.operands.push_back(part.operand);
  edit_extra(arena, *joined).sources = arena.make(std::move(sources));
  parts = {{.operand = {joined, parts.front().operand.rules},
            .file = parts.back().file,
            .reason = parts.back().reason}};
}

}  // namespace lamina::salt
