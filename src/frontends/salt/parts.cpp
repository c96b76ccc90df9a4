#include "frontends/salt/parts.hpp"

namespace lamina::salt {

Caveats& caveats_of(const Selection& selection) {
  if (selection.state == nullptr) selection.state = std::make_shared<Caveats>();
  return static_cast<Caveats&>(*selection.state);
}

Caveats* doubts_of(const Selection& selection) {
  auto* caveats = static_cast<Caveats*>(selection.state.get());
  return caveats != nullptr && (caveats->lacks_grains || caveats->lacks_id) ? caveats : nullptr;
}

void Caveats::note_read_in_part(const std::vector<DocumentPtr>& files) {
  FileGroup& group = read_in_part.emplace_back();
  for (const Document* file : with_includes(files)) group.push_back(file->source->name);
}

void pin(Selection& selection, std::span<const Layer> layers) {
  for (const Layer& layer : layers) caveats_of(selection).pinned.push_back(layer.file->source);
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
