#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "merge/loader.hpp"

namespace lamina {
namespace {

/// Documents in the order in which they were read, each with the line that first included it.
struct IncludeGraph {
  explicit IncludeGraph(const std::vector<DocumentPtr>& roots) {
    for (const DocumentPtr& root : roots) visit(*root, {});
  }

  void visit(const Document& document, const Origin& at) {
    if (!included_at.try_emplace(document.source.get(), at).second) return;
    documents.push_back(&document);
    for (const Document::Include& include : document.includes) visit(*include.document, include.named_at);
  }

  std::vector<const Document*> documents;
  std::unordered_map<const Source*, Origin> included_at;
};

}  // namespace

std::vector<const Document*> with_includes(const std::vector<DocumentPtr>& documents) {
  return IncludeGraph(documents).documents;
}

void add_include_chains(Failure& failure, const std::vector<DocumentPtr>& documents) {
  const IncludeGraph graph(documents);
  for (Diagnostic& error : failure.diagnostics) {
    if (!error.included_from.empty()) continue;
    std::unordered_set<const Source*> explained;
    for (const Place& place : error.places) {
      for (auto link = graph.included_at.find(place.origin.source);
           link != graph.included_at.end() && link->second.source != nullptr &&
           explained.insert(link->first).second;
           link = graph.included_at.find(link->second.source)) {
        const auto is_shown = [&](const Place& shown) {
          return shown.origin.source == link->second.source && shown.origin.line == link->second.line;
        };
        if (std::none_of(error.places.begin(), error.places.end(), is_shown) &&
            std::none_of(error.included_from.begin(), error.included_from.end(), is_shown))
          error.included_from.emplace_back(link->second);
      }
    }
  }
}

}  // namespace lamina
