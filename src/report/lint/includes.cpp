#include <algorithm>
#include <map>
#include <unordered_set>

#include "report/lint/documents.hpp"
#include "value/format.hpp"

namespace lamina::audit {
namespace {

class IncludeSearch {
 public:
  IncludeSearch(const DocumentPtr& document, Ledger& ledger, std::vector<Diagnostic>& found)
      : document_(document), ledger_(ledger), found_(found) {}

  void run() {
    offer(document_->root);
    while (!stack_.empty()) {
      const Node& node = *stack_.back();
      stack_.pop_back();
      if (node.is_list()) {
        for (const Node* item : node.items()) offer(item);
        continue;
      }
      if (node.sources() != nullptr) {
        for (const Operand& operand : node.sources()->operands) offer(operand.value);
        // The includes inside a repeated file are repeated too, which is not worth saying.
        if (report_repeats(node)) continue;
      }
      for (const Entry& entry : node.entries()) offer(entry.value);
    }
  }

 private:
  /// A file that an operand of the mapping brought, and the line that names it.
  struct Arrival {
    const Operand* top;
    Origin via;
  };
  using Arrivals = std::map<std::pair<const FileRecord*, std::size_t>, Arrival>;

  /// Nodes of other arenas belong to included files, which are searched in their turn.
  void offer(const Node* node) {
    const bool may_merge = node->is_mapping() || (node->is_list() && node->depth > 1);
    if (may_merge && node->arena == document_->arena->id() && seen_.insert(node).second)
      stack_.push_back(node);
  }

  bool report_repeats(const Node& mapping) {
    const auto& operands = mapping.sources()->operands;
    const auto may_bring_file = [&](const Operand& operand) {
      const Node& value = *operand.value;
      return value.size > 0 && (value.sources() != nullptr ||
                                value.entries().front().key->origin.source != mapping.origin.source ||
                                value.origin.source != mapping.origin.source);
    };
    if (std::count_if(operands.begin(), operands.end(), may_bring_file) < 2) return false;
    const std::size_t before = found_.size();
    Arrivals arrivals;
    for (const Operand& operand : operands) follow(operand, arrivals);
    return found_.size() > before;
  }

  void follow(const Operand& top, Arrivals& arrivals) {
    std::vector<const Operand*> stack{&top};
    std::unordered_set<const void*> followed;
    while (!stack.empty()) {
      const Operand& operand = *stack.back();
      stack.pop_back();
      const Node& value = *operand.value;
      if (value.size == 0 || !followed.insert(value.data).second) continue;
      if (const auto file = files().find(value.data); file != files().end()) {
        const Origin via = operand.via.source != nullptr ? operand.via : value.origin;
        const auto [first, is_new] = arrivals.try_emplace(file->second, Arrival{&top, via});
        // YAML's own `<<` replaces keys, so nothing is doubled by it.
        if (!is_new && first->second.top != &top && top.rules == Rules::include)
          report(*file->second.first, first->second.via, via, top);
        if (!is_new) continue;
      }
      if (value.sources() == nullptr) continue;
      for (const Operand& inner : value.sources()->operands) stack.push_back(&inner);
    }
  }

  void report(const FileRecord& file, const Origin& first, const Origin& second, const Operand& top) {
    const Origin at = top.via.source != nullptr ? top.via : top.value->origin;
    const std::string ways =
        first == second ? "" : format(", by {} and by {}", to_string(first), to_string(second));
    found_.push_back(
        make_finding(rule::repeated_include, at,
                     format("{} is merged twice into one mapping{}, which doubles its lists; include it once",
                            file.name, ways)));
  }

  /// By the entries of each mapping that a file can give to a `<<`: its root, or one of a list there.
  const std::unordered_map<const void*, Arrivals::key_type>& files() {
    if (!files_.empty()) return files_;
    for (const Document* document : with_includes({document_})) {
      const Node* root = document->root;
      const auto mappings = root->is_list() ? root->items() : std::span<const Node* const>(&root, 1);
      for (std::size_t index = 0; index < mappings.size(); ++index)
        files_[mappings[index]->data] = {&ledger_.record(*document->source), index};
    }
    return files_;
  }

  const DocumentPtr& document_;
  Ledger& ledger_;
  std::vector<Diagnostic>& found_;
  std::vector<const Node*> stack_;
  std::unordered_set<const Node*> seen_;
  std::unordered_map<const void*, Arrivals::key_type> files_;
};

}  // namespace

void find_repeated_includes(const DocumentPtr& document, Ledger& ledger, std::vector<Diagnostic>& found) {
  if (!document->includes.empty()) IncludeSearch(document, ledger, found).run();
}

}  // namespace lamina::audit
