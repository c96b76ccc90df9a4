#include "merge/references.hpp"

#include <algorithm>
#include <unordered_map>

#include "value/build.hpp"
#include "value/expression.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/limits.hpp"

namespace lamina {
namespace {

// Aliases and includes can put one `!required` in a million places.
constexpr std::size_t most_required_copies = 25;

using VisitCounts = std::unordered_map<const Node*, std::size_t>;

void find_required(const Node& node, KeyPath& path, VisitCounts& visits, std::vector<Diagnostic>& errors) {
  if (++visits[&node] > most_required_copies) return;
  if (node.kind == Kind::required) {
    errors.push_back({format("`{}` is required{}{}", to_string(path), node.size > 0 ? ": " : "", node.text()),
                      {node.origin},
                      "set it in a higher layer"});
  }
  if (!node.is_list() && !node.is_mapping()) return;
  for (std::size_t at = 0; at < node.size; ++at) {
    const Node& child = node.is_list() ? *node.items()[at] : *node.entries()[at].value;
    if (!child.has(holds_deferred)) continue;
    path.push_back(node.is_list() ? PathStep{{}, at} : PathStep{std::string(node.entries()[at].key->text())});
    find_required(child, path, visits, errors);
    path.pop_back();
  }
}

class Resolver {
 public:
  Resolver(Arena& arena, const Node& root, const Node& facts) : arena_(arena), root_(root), facts_(facts) {}

  /// A node, and the longest chain of references that it took.
  struct Resolved {
    const Node* node = nullptr;
    std::size_t chain = 0;
  };

  Resolved resolve(const Node& node, std::size_t depth) {
    if (!node.has(holds_deferred)) return {&node};
    if (node.kind == Kind::required) fail_required();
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
    const Resolved found = find(*node.expression()->parts.front().reference, node);
    const Resolved target = resolve(*found.node, depth);
    return {derive(*shallow_copy(arena_, *target.node), node, {&target.node, 1}),
            std::max(found.chain, target.chain)};
  }

  Resolved formatted(const Node& node) {
    const auto& parts = node.expression()->parts;
    std::vector<const Node*> values;
    std::size_t chain = 0;
    std::size_t size = 0;
    for (const auto& [literal, reference] : parts) {
      size += literal.size();
      if (!reference) continue;
      const Resolved found = find(*reference, node);
      if (const Node& end = *follow(*found.node).node; end.is_list() || end.is_mapping()) {
        fail(format("!format takes scalars, but `{}` is {}", to_string(*reference), describe(end)),
             {node.origin}, "use !ref to copy a list or a mapping");
      }
      const Resolved value = resolve(*found.node, 0);
      values.push_back(value.node);
      size += value.node->size;
      chain = std::max({chain, found.chain, value.chain});
    }
    check_limits(0, formatted_bytes_ += size, 0, node.origin);

    Node* result = make_string(arena_, "");
    auto* end = static_cast<char*>(arena_.allocate(size + 1));
    result->data = end;
    result->size = result->bytes = static_cast<std::uint32_t>(size);
    auto value = values.begin();
    for (const auto& [literal, reference] : parts) {
      end = std::copy(literal.begin(), literal.end(), end);
      if (!reference) continue;
      const std::string_view text = (*value++)->text();
      end = std::copy(text.begin(), text.end(), end);
    }
    return {derive(*result, node, values), chain};
  }

  const Node* derive(Node& result, const Node& tagged, std::span<const Node* const> inputs) {
    Extra& extra = edit_extra(arena_, result);
    extra.expression = tagged.expression();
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
      const Resolved next = find(*node.expression()->parts.front().reference, node);
      const Resolved end = follow(*next.node);
      return Resolved{end.node, std::max(next.chain, end.chain)};
    });
  }

  Resolved find(const Reference& reference, const Node& asker) {
    Resolved found{reference.is_fact ? &facts_ : &root_};
    for (std::size_t at = 0; at < reference.path.size(); ++at) {
      const Resolved parent = follow(*found.node);
      if (parent.node->kind == Kind::required) fail_required();
      found = {find_step(*parent.node, reference.path[at]), std::max(found.chain, parent.chain)};
      if (found.node == nullptr) fail_missing(reference, at, *parent.node, asker);
    }
    return found;
  }

  [[noreturn]] static void fail_missing(const Reference& reference, std::size_t at, const Node& parent,
                                        const Node& asker) {
    const std::span<const PathStep> path = reference.path;
    std::string hint = parent.is_mapping() && !path[at].index
                           ? missing_key_hint(parent, path.subspan(at))
                           : format("`{}` is {}", to_string(path.first(at)), describe(parent));
    if (hint.empty() && reference.is_fact) hint = "give it in the inventory, with --facts or with --fact";
    fail(format("there is no {} `{}` for this {}", reference.is_fact ? "fact" : "key", to_string(path),
                asker.kind == Kind::ref ? "!ref" : "!format"),
         {asker.origin}, std::move(hint));
  }

  [[noreturn]] void fail_required() const {
    KeyPath path;
    std::vector<Diagnostic> errors;
    VisitCounts visits;
    find_required(root_, path, visits, errors);
    if (std::any_of(visits.begin(), visits.end(),
                    [](auto& visit) { return visit.second > most_required_copies; }))
      errors.back().notes.push_back(format("one !required is shown at up to {} keys", most_required_copies));
    throw Failure(std::move(errors));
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
  Visits resolved_;
  Visits followed_;
  std::vector<const Node*> chain_;
  std::size_t formatted_bytes_ = 0;
};

}  // namespace

const Node* resolve_references(Arena& arena, const Node& root, const Node& facts) {
  return Resolver(arena, root, facts).resolve(root, 0).node;
}

}  // namespace lamina
