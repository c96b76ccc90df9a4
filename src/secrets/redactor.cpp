#include "secrets/redactor.hpp"

#include <algorithm>

#include "secrets/knowledge.hpp"
#include "value/format.hpp"
#include "value/steering.hpp"

namespace lamina {
namespace {

/// Whether each copy of `part` in the text is hidden by the text's own shape, as in a URL.
bool is_hidden_by_shape(std::string_view text, std::string_view part) {
  const TextSpans spans = find_secrets(text);
  return std::ranges::any_of(spans, [&](TextSpan span) { return span.of(text) == part; }) &&
         replace_spans(text, spans, hidden_text).find(part) == std::string::npos;
}

/// One value's redaction.
struct Redaction {
  Arena& arena;
  const Knowledge& known;
  bool hides;
  const Node* root;
  const Node* top = nullptr;  ///< the value that was asked for
  bool is_in_omit = false;
  std::size_t computed = 0;  ///< values met so far whose secrecy depends on other parts of the host's result
  std::map<const void*, std::vector<Position>> sources;

  /// Less what the value there says of itself. `node` is the tree that the path starts in, if it is known.
  Position locate(std::span<const PathStep> path, bool is_fact, const Node* node) {
    Position position = known.top(is_fact);
    if (is_fact) node = nullptr;
    for (const PathStep& step : path) {
      if (node != nullptr) notice(position, *node);
      const Node* next = node != nullptr ? find_step(*node, step) : nullptr;
      // A front end's step may be an index and a key at once.
      position = !step.index || (node != nullptr && node->is_mapping())
                     ? known.at_key(position, step.key, node)
                     : known.at_item(position, *step.index, next, next != nullptr ? node : nullptr);
      node = next;
    }
    return position;
  }

  /// A result says what it was copied or made from, so references are not resolved a second time.
  void notice(Position& position, const Node& node) {
    known.notice(position, node);
    if (!hides || (node.formula() == nullptr && node.expression() == nullptr)) return;
    ++computed;
    // The aliases of a `!format` share their inputs. The entry is made first, in case of a cycle.
    const std::span<const Node* const> inputs = node.extra->made_from;
    const auto [entry, is_new] =
        sources.try_emplace(inputs.empty() ? static_cast<const void*>(&node) : inputs.data());
    if (is_new) entry->second = sources_of(node, inputs);
    position.copied_from.insert(position.copied_from.end(), entry->second.begin(), entry->second.end());
    if (position.copied_from.size() > limits::chain) position = {.certain = Secrecy::tagged};
  }

  /// A copy is secret where its source is. A string that was put together is secret if any part is.
  std::vector<Position> sources_of(const Node& result, std::span<const Node* const> inputs) {
    std::vector<Position> places;
    for (const Expression::Part& part : expression_of(result).parts) {
      if (part.reference) places.push_back(locate(part.reference->path, part.reference->is_fact, root));
    }
    if (inputs.size() == 1 && result.kind == inputs[0]->kind && copied_reference(result)) {
      notice(places[0], *inputs[0]);
      std::vector<Position> chain = std::exchange(places[0].copied_from, {});
      chain.push_back(std::move(places[0]));
      return chain;
    }
    // A second round of interpolation adds inputs, and they cannot then be told apart.
    bool is_secret = places.size() != inputs.size() && std::ranges::any_of(places, [](auto& read) {
                       return read.secrecy() >= Secrecy::suspect;
                     });
    if (places.size() != inputs.size()) places.assign(inputs.size(), {});
    for (std::size_t at = 0; at < inputs.size() && !is_secret; ++at) {
      const Node& input = *inputs[at];
      is_secret = visit(input, Position(places[at])) != &input &&
                  (places[at].secrecy() >= Secrecy::listed || !input.is_scalar() ||
                   result.kind != Kind::string || !is_hidden_by_shape(result.text(), input.text()));
    }
    return std::vector<Position>(is_secret ? 1 : 0, {.certain = Secrecy::tagged});
  }

  const Node* visit(const Node& node, Position&& position) {
    notice(position, node);
    if (!node.is_collection()) return visit_leaf(node, position);
    if (hides && position.secrecy() == Secrecy::tagged) return make_string(arena, hidden_text, node.origin);

    // Most of a host's result is shared with other hosts, and has nothing to hide.
    thread_local SharedMemo<bool> found_clean;
    const bool may_remember = position.copied_from.empty() && !node.has(Flag::holds_deferred);
    const std::uint64_t use = mixed_hash(position.hash(), known.serial);
    if (may_remember && found_clean.find(node, use) != nullptr) return &node;
    const std::size_t computed_before = computed;
    const Node* shown = with_children(arena, node, [&](std::size_t at) {
      return visit(*node.child(at), node.is_list()
                                        ? known.at_item(position, at, node.child(at), &node)
                                        : known.at_key(position, node.entries()[at].key->text(), &node));
    });
    shown = node.is_list() ? add_omits(*shown, node, position) : visit_keys(*shown);
    if (may_remember && shown == &node && &node != top && computed == computed_before)
      found_clean.add(node, true, use);
    return shown;
  }

  /// Of the tags' arguments only a `!format`'s is data: the others name keys, files and reasons.
  const Node* visit_leaf(const Node& node, const Position& position) {
    TextSpans spans =
        hides && (node.is_scalar() || node.kind == Kind::format) ? position.secrets_of(node) : TextSpans();
    if (node.origin.source != nullptr && node.origin.source->is_template)
      std::ranges::copy(known.in_templates.find_in(node.text()), std::back_inserter(spans));
    if (node.is_scalar() && spans.empty()) return &node;
    const std::string text = replace_spans(node.text(), std::move(spans), hidden_text);
    return node.is_scalar() ? make_string(arena, text.empty() ? hidden_text : text, node.origin)
                            : spell_tag(arena, node, text);
  }

  /// Inside a value that is shown as it was written, a list would mislead without its `!omit`s. Those inside
  /// an `!omit` match nothing, and would double its quotes at each level.
  const Node* add_omits(const Node& shown, const Node& list, const Position& position) {
    if (&list == top || is_in_omit || steering_of(list).all.omits.empty()) return &shown;
    std::vector<const Node*> omits;
    is_in_omit = true;
    for (const Node* omit : steering_of(list).all.omits)
      omits.push_back(visit(*omit, known.at_item(position, SIZE_MAX, omit, &list)));
    is_in_omit = false;
    return spell_omits(arena, shown, omits);
  }

  /// A key may be an alias of a secret, or be interpolated from one. Its position keeps it distinct.
  const Node* visit_key(const Node& key, std::size_t index) {
    if (!is_copied_key(key) || visit(key, {}) == &key) return &key;
    return make_key(arena, format("{} {}", hidden_text, index + 1), key.origin);
  }

  const Node* visit_keys(const Node& mapping) {
    if (std::ranges::none_of(mapping.entries(), [](Entry entry) { return is_copied_key(*entry.key); }))
      return &mapping;
    std::vector<Entry> entries;
    for (const auto& [key, value] : mapping.entries())
      entries.push_back({visit_key(*key, entries.size()), value});
    const bool is_same = std::ranges::equal(entries, mapping.entries(), {}, &Entry::key, &Entry::key);
    return is_same ? &mapping : make_mapping(arena, entries, mapping.origin);
  }
};

}  // namespace

Shown Redactor::redact(Arena& arena, std::span<const PathStep> path, const Node& value, const Node* root,
                       Of of) const {
  Redaction redaction{arena, *knowledge_, hides_, root, &value};
  Position position = redaction.locate(path, of == Of::facts, root);
  // What the result has there now may be tagged, or be made from a secret that this value holds too.
  if (const Node* now = root != nullptr && of != Of::facts ? find_path(*root, path) : nullptr;
      now != nullptr && now->has(Flag::secret))
    position.certain = Secrecy::tagged;
  if (of == Of::earlier) {
    Position then = redaction.locate(path, false, nullptr);
    if (then.hash() != position.hash()) position.copied_from.push_back(std::move(then));
  }
  return Shown(redaction.visit(value, std::move(position)));
}

Shown Redactor::redact_key(Arena& arena, const Node& key, std::size_t position, const Node* root) const {
  return Shown(Redaction{arena, *knowledge_, hides_, root}.visit_key(key, position));
}

bool Redactor::is_secret_place(const Reference& place, const Node* root) const {
  Arena arena;
  return Redaction{arena, *knowledge_, hides_, root}.locate(place.path, place.is_fact, root).secrecy() >=
         Secrecy::suspect;
}

}  // namespace lamina
