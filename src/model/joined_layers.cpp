#include "model/joined_layers.hpp"

namespace lamina {
namespace {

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

}  // namespace

const Node* fold_layers(Arena& arena, std::span<const Layer> layers) {
  Fold fold(arena);
  for (const Layer& layer : layers) fold.add(layer.operand);
  return layers.empty() ? make_mapping(arena, {}) : fold.result();
}

bool is_cut(std::span<const Layer> layers) {
  if (layers.size() < 2) return false;
  Arena scratch;
  CutWatcher watcher(layers.front().operand.rules);
  Fold fold(scratch, nullptr, {.observer = &watcher});
  for (const Layer& layer : layers) fold.add(layer.operand);
  return watcher.saw_cut;
}

Layer join_layers(Arena& arena, std::span<const Layer> layers) {
  Node* joined = shallow_copy(arena, *fold_layers(arena, layers));
  Sources sources;
  for (const Layer& layer : layers) sources.operands.push_back(layer.operand);
  edit_extra(arena, *joined).sources = arena.make(std::move(sources));
  return {.operand = {joined, layers.front().operand.rules}, .file = layers.back().file};
}

}  // namespace lamina
