#include "merge/references.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "merge/conflicts.hpp"
#include "merge/history.hpp"
#include "merge/required.hpp"
#include "read/equality.hpp"
#include "value/build.hpp"
#include "value/expression.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/limits.hpp"

namespace lamina {
namespace {

constexpr std::size_t longest_unshared_format = 64;

/// Whether a list keeps all that it replaces. A `!ref` that was replaced is never resolved, so none can tell.
bool keeps_all_of(const Node& list, const Node& replaced) {
  if (!replaced.is_list()) return false;
  std::unordered_set<std::uint64_t> items;
  for (const Node* item : list.items()) items.insert(fingerprint(*item));
  return std::ranges::all_of(replaced.items(),
                             [&](const Node* item) { return items.contains(fingerprint(*item)); });
}

class Resolver {
 public:
  using Layers = std::function<std::vector<Operand>()>;

  Resolver(Arena& arena, const Node& root, const Node& facts, const Layers& layers, Unknown unknown)
      : arena_(arena), root_(root), facts_(facts), layers_(layers), unknown_(unknown) {}

  /// A node, and the longest chain of references that it took.
  struct Resolved {
    const Node* node = nullptr;
    std::size_t chain = 0;
  };

  Resolved resolve(const Node& node, std::size_t depth) {
    if (!node.has(holds_deferred)) return {&node};
    if (node.kind == Kind::required) {
      if (unknown_ != Unknown::facts_and_keys) fail_required(root_);
      return {make_string(arena_, "!required", node.origin)};
    }
    if (depth > limits::nesting) check_limits(0, 0, depth, node.origin);
    return once(resolved_, node, [&] {
      return node.kind == Kind::ref      ? ref(node, depth)
             : node.kind == Kind::format ? formatted(node)
                                         : children(node, depth);
    });
  }

 private:
  struct Visit {
    Resolved result;  ///< without a node while it is being worked out
    std::size_t chain_start;
  };
  using Visits = std::unordered_map<const Node*, Visit>;

  template <typename Work>
  Resolved once(Visits& visits, const Node& node, const Work& work) {
    const auto [at, is_new] = visits.try_emplace(&node, Visit{{}, chain_.size()});
    Visit& visit = at->second;
    if (!is_new && visit.result.node == nullptr) fail_cycle(visit.chain_start);
    if (!is_new) return visit.result;
    if (!node.is_deferred()) return visit.result = work();
    chain_.push_back(&node);
    check_chain(chain_.size(), node);
    Resolved result = work();
    chain_.pop_back();
    check_chain(++result.chain, node);
    return visit.result = result;
  }

  Resolved children(const Node& node, std::size_t depth) {
    Draft result(arena_, node);
    std::size_t chain = 0;
    const auto replace = [&](const Node*& child) {
      if (!child->has(holds_deferred)) return;
      const Resolved resolved = resolve(*child, depth + 1);
      child = resolved.node;
      chain = std::max(chain, resolved.chain);
    };
    if (node.is_list()) {
      for (const Node*& item : result.items()) replace(item);
    } else {
      for (Entry& entry : result.entries()) replace(entry.value);
    }
    check_limits(*result.seal());
    return {result.node(), chain};
  }

  Resolved ref(const Node& node, std::size_t depth) {
    const Resolved found = find_target(node);
    const Resolved target = resolve(*found.node, depth);
    if (target.node->is_list() && node.extra != nullptr && !node.extra->made_from.empty()) {
      const Node& replaced = *node.extra->made_from.front();
      if (!keeps_all_of(*target.node, replaced)) reject_list_by_ref(replaced, node);
    }
    return {derive(*shallow_copy(arena_, *target.node), node, {&target.node, 1}),
            std::max(found.chain, target.chain)};
  }

  /// Aliases and includes share the text of a `!format`, and so its result, or each would cost all its parts.
  Resolved formatted(const Node& node) {
    if (node.size <= longest_unshared_format) return put_together(node);
    Resolved& known = by_format_text_[node.data];
    if (known.node == nullptr) return known = put_together(node);
    Node* copy = shallow_copy(arena_, *known.node);
    edit_extra(arena_, *copy).formula = &node;
    copy->origin = node.origin;
    return {copy, known.chain};
  }

  Resolved put_together(const Node& node) {
    std::vector<std::string_view> texts;
    std::vector<const Node*> values;
    std::size_t chain = 0;
    PieceReader pieces(node);
    while (const std::optional<Piece> piece = pieces.next()) {
      texts.push_back(piece->literal);
      if (!piece->path) continue;
      const Resolved found = find(*piece, node);
      if (const Node& end = *follow(*found.node).node; end.is_collection()) {
        fail(format("!format takes scalars, but `{}` is {}",
                    to_string(Reference{parse_key_path(*piece->path), piece->is_fact}), describe(end)),
             {node.origin}, "use !ref to copy a list or a mapping");
      }
      const Resolved value = resolve(*found.node, 0);
      values.push_back(value.node);
      texts.push_back(value.node->text());
      chain = std::max({chain, found.chain, value.chain});
    }
    return {derive(concatenate(texts, node.origin), node, values), chain};
  }

  Node& concatenate(std::span<const std::string_view> texts, const Origin& origin) {
    std::size_t size = 0;
    for (const std::string_view text : texts) size += text.size();
    check_limits(0, formatted_bytes_ += size, 0, origin);
    Node& result = *make_string(arena_, "");
    auto* end = static_cast<char*>(arena_.allocate(size + 1));
    result.data = end;
    result.size = result.bytes = static_cast<std::uint32_t>(size);
    for (const std::string_view text : texts) end = std::copy(text.begin(), text.end(), end);
    return result;
  }

  const Node* derive(Node& result, const Node& tagged, std::span<const Node* const> inputs) {
    Extra& extra = edit_extra(arena_, result);
    extra.formula = &tagged;
    extra.made_from = arena_.copy(inputs);
    extra.sources = nullptr;
    result.origin = tagged.origin;
    result.flags |= holds_marks;
    for (const Node* input : inputs) result.flags |= input->flags & secret;
    return &result;
  }

  /// What a `!ref` leads to in the end, with nothing inside it resolved: a path may pass through a
  /// mapping that is waiting for the very value that is being looked for.
  Resolved follow(const Node& node) {
    if (node.kind != Kind::ref) return {&node};
    return once(followed_, node, [&] {
      const Resolved next = find_target(node);
      const Resolved end = follow(*next.node);
      return Resolved{end.node, std::max(next.chain, end.chain)};
    });
  }

  Resolved find_target(const Node& ref) { return find(PieceReader(ref).next().value(), ref); }

  Resolved find(const Piece& placeholder, const Node& asker) {
    const std::string_view text = placeholder.path.value();
    Resolved found{placeholder.is_fact ? &facts_ : &root_};
    KeyPathReader path(text, asker.origin);
    for (std::size_t at = 0; const PathStep* step = path.next(); ++at) {
      const Resolved parent = follow(*found.node);
      if (parent.node->kind == Kind::required && unknown_ != Unknown::facts_and_keys) fail_required(root_);
      found = {find_step(*parent.node, *step), std::max(found.chain, parent.chain)};
      if (found.node != nullptr) continue;
      const bool is_of_facts = placeholder.is_fact || unfilled_.contains(parent.node);
      if (unknown_ == Unknown::nothing || (unknown_ == Unknown::facts && !is_of_facts))
        fail_missing({parse_key_path(text), placeholder.is_fact}, at, *parent.node, asker);
      const std::string written = format("${{{}{}}}", placeholder.is_fact ? "fact:" : "", text);
      return {*unfilled_.insert(make_string(arena_, written, asker.origin)).first};
    }
    return found;
  }

  [[noreturn]] void fail_missing(const Reference& reference, std::size_t at, const Node& parent,
                                 const Node& asker) const {
    const std::span<const PathStep> path = reference.path;
    std::string hint = parent.is_mapping() && !path[at].index
                           ? missing_key_hint(parent, path.subspan(at))
                           : format("`{}` is {}", to_string(path.first(at)), describe(parent));
    if (layers_ && !reference.is_fact) {
      const KeyPath absent(path.begin(), path.begin() + static_cast<std::ptrdiff_t>(at) + 1);
      if (std::string deletion = describe_deletion(trace(arena_, layers_(), absent), absent);
          !deletion.empty())
        hint = std::move(deletion);
    }
    if (hint.empty() && reference.is_fact) hint = "give it in the inventory, with --facts or with --fact";
    fail(format("there is no {} `{}` for this {}", reference.is_fact ? "fact" : "key", to_string(path),
                asker.kind == Kind::ref ? "!ref" : "!format"),
         {asker.origin}, std::move(hint));
  }

  [[noreturn]] void fail_cycle(std::size_t start) const {
    std::vector<Place> places;
    for (const Node* link : std::span(chain_).subspan(start)) {
      places.emplace_back(link->origin, places.empty() ? "this needs its own value" : "by way of this");
    }
    fail("the references form a cycle", std::move(places));
  }

  static void check_chain(std::size_t length, const Node& node) {
    if (length > limits::chain)
      fail(format("a chain of references is longer than the limit of {}", limits::chain), {node.origin});
  }

  Arena& arena_;
  const Node& root_;
  const Node& facts_;
  const Layers& layers_;
  Unknown unknown_;
  std::unordered_set<const Node*> unfilled_;
  Visits resolved_;
  Visits followed_;
  std::unordered_map<const void*, Resolved> by_format_text_;
  std::vector<const Node*> chain_;
  std::size_t formatted_bytes_ = 0;
};

}  // namespace

const Node* resolve_references(Arena& arena, const Node& root, const Node& facts,
                               const std::function<std::vector<Operand>()>& layers, Unknown unknown) {
  try {
    return Resolver(arena, root, facts, layers, unknown).resolve(root, 0).node;
  } catch (Failure& failure) {
    for (Diagnostic& error : failure.diagnostics) {
      if (std::ranges::any_of(error.places, [](const Place& place) { return place.file() == "--set"; }))
        add_listed(error.hint, "--set-string takes the text as it is", "; ");
    }
    throw;
  }
}

}  // namespace lamina
