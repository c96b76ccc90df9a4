#include "merge/required.hpp"

#include <unordered_map>

#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/key_path.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_required_errors = 10'000;
// Aliases and includes can put one `!required` in a million places.
constexpr std::size_t most_required_copies = 25;

struct RequiredSearch {
  void visit(const Node& node) {
    has_more = has_more || errors.size() == most_required_errors;
    if (has_more) return;
    if (++visits[&node] > most_required_copies) {
      has_more_copies = true;
    } else if (node.kind == Kind::required) {
      errors.push_back(
          {format("`{}` is required{}{}", to_string(path), node.size > 0 ? ": " : "", node.text()),
           {node.origin},
           "set it in a higher layer"});
    } else if (node.is_collection()) {
      visit_children(node);
    }
  }

  void visit_children(const Node& node) {
    for (std::size_t at = 0; at < node.size; ++at) {
      if (!node.child(at)->has(holds_deferred)) continue;
      path.push_back(node.is_list() ? PathStep{{}, at}
                                    : PathStep{std::string(name_of(*node.entries()[at].key))});
      visit(*node.child(at));
      path.pop_back();
    }
  }

  KeyPath path;
  std::unordered_map<const Node*, std::size_t> visits;
  std::vector<Diagnostic> errors;
  bool has_more = false;
  bool has_more_copies = false;
};

}  // namespace

void fail_required(const Node& root) {
  RequiredSearch search;
  search.visit(root);
  std::vector<std::string>& notes = search.errors.back().notes;
  if (search.has_more_copies)
    notes.push_back(format("one !required is shown at up to {} keys", most_required_copies));
  if (search.has_more)
    notes.push_back(format("the list ends at the limit of {}", counted(most_required_errors, "key")));
  throw Failure(std::move(search.errors));
}

const Node& first_deferred(const Node& node) {
  for (std::size_t at = 0; !node.is_deferred() && at < node.size; ++at) {
    const Node& child = *node.child(at);
    if (child.has(holds_deferred)) return first_deferred(child);
  }
  return node;
}

}  // namespace lamina
