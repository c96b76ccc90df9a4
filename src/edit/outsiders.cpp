#include "edit/outsiders.hpp"

#include <algorithm>

#include "fleet/map_hosts.hpp"
#include "read/equality.hpp"
#include "report/lint/shared_values.hpp"
#include "value/build.hpp"

namespace lamina {
namespace {

bool has_key_anywhere(const Node& node, std::string_view key) {
  for (std::size_t at = 0; node.is_collection() && at < node.size; ++at) {
    if (has_key_anywhere(*node.child(at), key)) return true;
  }
  return node.find(key) != nullptr;
}

}  // namespace

Outsiders::Outsiders(const Fleet& fleet, const Schedule& schedule) : workspace_(fleet.workspace()) {
  using Selected = std::pair<Host, Selection>;
  map_hosts<Selected>(
      fleet.size(), schedule,
      [&](std::size_t index) {
        const Host host = fleet.host(index);
        return Selected(host, fleet.model().select(host));
      },
      [&](const Selected& selected) { add_host(selected.first, selected.second); });
  add_unloaded(fleet);

  const auto arena = std::make_shared<Arena>();
  const Host stranger{"", {make_mapping(*arena, {}), arena}};
  for (const Document* document : with_includes(fleet.model().select(stranger).files)) {
    const Source& file = *document->source;
    if (!branching_.contains(path_of(*document)))
      universal_.insert(file.path.empty() ? file.name : path_of(*document));
  }
}

std::string Outsiders::path_of(const Document& document) const {
  return workspace_.real_path_of(*document.source);
}

void Outsiders::add_host(const Host& host, const Selection& selection) {
  std::vector<std::string> folders_below;
  for (const Layer& layer : selection.layers) {
    if (layer.file == nullptr) continue;
    const bool is_own = audit::is_named_for(layer.file->source->name, host.name);
    const std::string folder(folder_of(layer.file->source->path));
    for (const Document* document : with_includes({layer.file})) {
      Use& use = uses_.try_emplace(path_of(*document), Use{nullptr, folder}).first->second;
      loaded_.insert(document->source->path);
      use.is_own = use.is_own && audit::is_named_for(document->source->name, host.name);
      if (!layer.from.empty()) branching_.insert(path_of(*document));
    }
    if (is_own) continue;
    uses_.at(path_of(*layer.file)).document = layer.file;
    for (const std::string& below : folders_below) folder_order_.emplace(below, folder);
    folders_below.push_back(folder);
  }
}

void Outsiders::add_unloaded(const Fleet& fleet) {
  for (const std::string& pattern : fleet.model().patterns()) {
    try {
      for (const FileName& file : fleet.workspace().glob(pattern, {})) {
        if (loaded_.contains(file.path)) continue;
        const DocumentPtr document = fleet.loader().load(file, fleet.model().facts_format().syntax, {});
        const std::string path = document != nullptr ? path_of(*document) : file.path;
        uses_.try_emplace(path, Use{document, std::string(folder_of(file.path))}).first->second.is_own =
            false;
      }
    } catch (const Failure&) {
      continue;  // A host that loaded it would fail, with the line or without.
    }
  }
}

bool Outsiders::may_come_between(const Use& other, const Use& file, const DeadLine& line) const {
  if (other.document == nullptr || &other == &file || universal_.contains(path_of(*other.document)))
    return false;
  const bool is_known_below = folder_order_.contains({other.folder, file.folder});
  // Files of one folder are alternatives, unless a host has two.
  if (!is_known_below && (other.folder == file.folder || folder_order_.contains({file.folder, other.folder})))
    return false;
  const bool is_placed = !has_index(line.key) && !branching_.contains(path_of(*other.document)) &&
                         !branching_.contains(path_of(*line.file)) && file.document != nullptr;
  if (!is_placed) return has_key_anywhere(*other.document->root, line.key.back().key);
  const Node* value = find_path(*other.document->root, line.key);
  return value != nullptr && (line.rule == rule::no_target || !equivalent(*value, *line.value));
}

bool Outsiders::might_need(const DeadLine& line) const {
  const auto use = uses_.find(path_of(*line.file));
  if (use == uses_.end() || line.key.empty()) return true;
  if (use->second.is_own) return false;
  const bool is_within_file = line.because_of == use->first && !branching_.contains(use->first);
  if (is_within_file) return false;
  if (line.rule != rule::no_target && !universal_.contains(line.because_of)) return true;
  return line.rule != rule::never_wins && std::ranges::any_of(uses_, [&](const auto& other) {
           return may_come_between(other.second, use->second, line);
         });
}

}  // namespace lamina
