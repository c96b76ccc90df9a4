#include "frontends/salt/parts.hpp"

namespace lamina::salt {

void pin(Selection& selection, std::span<const Layer> layers) {
  if (selection.state == nullptr) selection.state = std::make_shared<Pins>();
  for (const Layer& layer : layers) static_cast<Pins&>(*selection.state).files.push_back(layer.file->source);
}

void join_if_needed(Selection& selection, Parts& parts, bool goes_under_key) {
  if (parts.size() < 2) return;
  if (parts.front().operand.rules == Rules::replacing ? !goes_under_key : !is_cut(parts)) return;
  pin(selection, parts);
  Layer joined = join_layers(*selection.arena, parts);
  joined.reason = parts.back().reason;
  parts = {std::move(joined)};
}

}  // namespace lamina::salt
