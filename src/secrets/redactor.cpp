#include "secrets/redactor.hpp"

#include <algorithm>

#include "read/equality.hpp"
#include "secrets/line_judge.hpp"
#include "value/format.hpp"
#include "value/limits.hpp"
#include "value/steering.hpp"
#include "write/writer.hpp"

namespace lamina {
namespace {

/// Whether each copy of `part` in the text is hidden by the text's own shape, as in a URL.
bool is_hidden_by_shape(std::string_view text, std::string_view part) {
  const std::vector<TextSpan> spans = find_secrets(text);
  const auto holds_part = [&](TextSpan span) {
    return text.substr(span.begin, span.end - span.begin) == part;
  };
  return std::ranges::any_of(spans, holds_part) && hide_spans(text, spans).find(part) == std::string::npos;
}

/// One value's redaction. Without knowledge it hides nothing, and only makes the value fit for a writer.
class Redaction {
 public:
  Redaction(Arena& arena, const Knowledge* known, const Node* root)
      : arena_(arena), known_(known), root_(root) {}

  /// Less what the value there says of itself.
  Position locate(std::span<const PathStep> path, bool is_fact, bool follows_root = true) {
    if (known_ == nullptr) return {};
    Position position = known_->top(is_fact);
    const Node* node = is_fact || !follows_root ? nullptr : root_;
    for (const PathStep& step : path) {
      if (node != nullptr) notice(position, *node);
      position = known_->at_step(position, step, node);
      node = node != nullptr ? find_step(*node, step) : nullptr;
    }
    return position;
  }

  const Node* redact(const Node& value, Position position) {
    top_ = &value;
    return visit(value, std::move(position));
  }

  /// A key may be an alias of a secret, or be interpolated from one. Its position keeps it distinct.
  const Node* visit_key(const Node& key, std::size_t index) {
    if (!is_copied_key(key) || visit(key, {}) == &key) return &key;
    return make_key(arena_, format("{} {}", hidden_text, index + 1), key.origin);
  }

  /// A result says what it was copied or made from, so references are not resolved a second time.
  void notice(Position& position, const Node& node) {
    if (known_ == nullptr) return;
    known_->notice(position, node);
    if (node.formula() == nullptr && node.expression() == nullptr) return;
    ++computed_;
    // The aliases of a `!format` share their inputs. The entry is made first, in case another side's root has
    // a cycle.
    const std::span<const Node* const> inputs = node.extra->made_from;
    const auto [entry, is_new] =
        sources_.try_emplace(inputs.empty() ? static_cast<const void*>(&node) : inputs.data());
    if (is_new) entry->second = sources_of(node);
    position.copied_from.insert(position.copied_from.end(), entry->second.begin(), entry->second.end());
    if (position.copied_from.size() > limits::chain) position = {.certain = Secrecy::tagged};
  }

 private:
  /// A copy is secret where its source is. A string that was put together is secret if any part is.
  std::vector<Position> sources_of(const Node& result) {
    const std::span<const Node* const> inputs = result.extra->made_from;
    std::vector<Position> places;
    for (const Expression::Part& part : expression_of(result).parts) {
      if (part.reference) places.push_back(locate(part.reference->path, part.reference->is_fact));
    }
    if (inputs.size() == 1 && result.kind == inputs[0]->kind && copied_reference(result)) {
      notice(places[0], *inputs[0]);
      std::vector<Position> sources = std::exchange(places[0].copied_from, {});
      sources.push_back(std::move(places[0]));
      return sources;
    }
    // A second round of interpolation adds inputs, and they cannot then be told apart.
    bool is_secret = places.size() != inputs.size() && std::ranges::any_of(places, [](const Position& read) {
                       return read.secrecy() >= Secrecy::suspect;
                     });
    if (places.size() != inputs.size()) places.assign(inputs.size(), {});
    for (std::size_t at = 0; at < inputs.size() && !is_secret; ++at) {
      const Node& input = *inputs[at];
      is_secret = visit(input, places[at]) != &input &&
                  (places[at].secrecy() >= Secrecy::listed || !input.is_scalar() ||
                   result.kind != Kind::string || !is_hidden_by_shape(result.text(), input.text()));
    }
    return is_secret ? std::vector{Position{.certain = Secrecy::tagged}} : std::vector<Position>();
  }

  const Node* visit(const Node& node, Position position) {
    notice(position, node);
    if (!node.is_scalar() && !node.is_collection()) return spell_tag(node, position);
    if (node.is_scalar()) {
      std::vector<TextSpan> spans = known_ != nullptr ? position.secrets_of(node) : std::vector<TextSpan>();
      if (known_ != nullptr && is_from_template(node))
        std::ranges::copy(known_->in_templates.find_in(node.text()), std::back_inserter(spans));
      return spans.empty() ? &node
                           : text_in_place(node, node.size == 0 ? std::string(hidden_text)
                                                                : hide_spans(node.text(), std::move(spans)));
    }
    if (position.secrecy() == Secrecy::tagged) return text_in_place(node, hidden_text);

    // Most of a host's result is shared with other hosts, and has nothing to hide.
    thread_local std::vector<std::uint64_t> found_clean(std::size_t{1} << 14);
    const bool is_shared = known_ != nullptr && node.arena != 0 && position.copied_from.empty() &&
                           position.items.empty() && !node.has(Flag::holds_deferred);
    const std::uint64_t use =
        is_shared
            ? mixed_hash(mixed_hash(position.hash(), known_->serial + (std::uint64_t{node.arena} << 32)),
                         std::hash<const Node*>{}(&node))
            : 0;
    std::uint64_t& clean = found_clean[(use >> 20) % found_clean.size()];
    if (is_shared && clean == use) return &node;
    const std::size_t computed_before = computed_;
    const Node* shown = node.is_list() ? visit_list(node, position) : visit_mapping(node, position);
    if (is_shared && shown == &node && &node != top_ && computed_ == computed_before) clean = use;
    return shown;
  }

  const Node* visit_list(const Node& list, const Position& position) {
    const auto visit_item = [&](const Node& item, std::optional<std::size_t> index) {
      return visit(item, known_ != nullptr ? known_->at_item(position, index, &item, &list) : Position());
    };
    std::vector<const Node*> items(list.items().begin(), list.items().end());
    for (std::size_t index = 0; index < items.size(); ++index)
      items[index] = visit_item(*items[index], index);
    // Inside a value that is shown as it was written, a list would mislead without its `!omit`s.
    // Those inside an `!omit` match nothing, and would double its quotes at each level.
    if (&list != top_ && !is_in_omit_) {
      for (const Node* omit : steering_of(list).all.omits) {
        is_in_omit_ = true;
        const Node* shown = visit_item(*omit, std::nullopt);
        is_in_omit_ = false;
        items.push_back(tag_in_place(*omit, format("!omit {}", to_flow(*shown, omit->dialect))));
      }
    }
    return std::ranges::equal(items, list.items()) ? &list : make_list(arena_, items, list.origin);
  }

  const Node* visit_mapping(const Node& mapping, const Position& position) {
    std::vector<Entry> entries;
    for (std::size_t index = 0; index < mapping.size; ++index) {
      const Entry& entry = mapping.entries()[index];
      const Node* value =
          visit(*entry.value,
                known_ != nullptr ? known_->at_key(position, entry.key->text(), &mapping) : Position());
      const Node* key = visit_key(*entry.key, index);
      if (key == entry.key && value == entry.value) continue;
      if (entries.empty()) entries.assign(mapping.entries().begin(), mapping.entries().end());
      entries[index] = {key, value};
    }
    return entries.empty() ? &mapping : make_mapping(arena_, entries, mapping.origin);
  }

  /// Of the tags' arguments only a `!format`'s is data: the others name keys, files and reasons.
  const Node* spell_tag(const Node& node, const Position& position) {
    switch (node.kind) {
      case Kind::deletion:
        return tag_in_place(node, "!delete");
      case Kind::ref:
        return tag_in_place(node, format("!ref {}", node.text()));
      case Kind::required:
        return tag_in_place(node, node.size == 0 ? "!required" : format("!required \"{}\"", node.text()));
      case Kind::format: {
        const std::string text =
            hide_spans(node.text(), known_ != nullptr ? position.secrets_of(node) : std::vector<TextSpan>());
        return tag_in_place(
            node, text == hidden_text ? format("!format {}", text) : format("!format \"{}\"", text));
      }
      default:
        return tag_in_place(node, node.kind == Kind::include_text ? "!text" : "!include");
    }
  }

  Node* text_in_place(const Node& node, std::string_view text) {
    return make_string(arena_, text, node.origin);
  }

  const Node* tag_in_place(const Node& node, std::string_view text) {
    Node* string = text_in_place(node, text);
    edit_extra(arena_, *string).tag = Shown::spelled_tag;
    return string;
  }

  Arena& arena_;
  const Knowledge* known_;
  const Node* root_;
  const Node* top_ = nullptr;
  bool is_in_omit_ = false;
  std::size_t computed_ = 0;  ///< values met so far whose secrecy depends on other parts of the host's result
  std::map<const void*, std::vector<Position>> sources_;
};

const Node* redact_at(Arena& arena, const Knowledge* known, const Node* root, std::span<const PathStep> path,
                      bool is_fact, const Node& value, bool is_earlier) {
  Redaction redaction(arena, known, root);
  Position position = redaction.locate(path, is_fact);
  // What the result has there now may be tagged, or be made from a secret that this value holds too.
  if (const Node* now = root != nullptr && !is_fact ? find_path(*root, path) : nullptr;
      known != nullptr && now != nullptr)
    position.certain = std::max(position.certain, now->has(Flag::secret) ? Secrecy::tagged : Secrecy::none);
  if (is_earlier) position.copied_from.push_back(redaction.locate(path, is_fact, false));
  return redaction.redact(value, std::move(position));
}

}  // namespace

Redactor::Redactor(std::unique_ptr<const Knowledge> knowledge)
    : knowledge_(std::move(knowledge)), lines_(std::make_unique<LineJudge>(knowledge_.get())) {}
Redactor::Redactor(Redactor&&) noexcept = default;
Redactor::~Redactor() = default;

Shown Redactor::redact(Arena& arena, std::span<const PathStep> path, const Node& value,
                       const Node* root) const {
  return Shown(redact_at(arena, knowledge_.get(), root, path, false, value, false));
}

Shown Redactor::redact_earlier(Arena& arena, std::span<const PathStep> path, const Node& value,
                               const Node* root) const {
  return Shown(redact_at(arena, knowledge_.get(), root, path, false, value, true));
}

Shown Redactor::redact(Arena& arena, const Reference& source, const Node& value, const Node* root) const {
  return Shown(redact_at(arena, knowledge_.get(), root, source.path, source.is_fact, value, false));
}

Shown Redactor::redact_key(Arena& arena, const Node& key, std::size_t position, const Node* root) const {
  return Shown(Redaction(arena, knowledge_.get(), root).visit_key(key, position));
}

bool Redactor::is_secret(std::span<const PathStep> path, const Node& value, const Node* root) const {
  Arena arena;
  const Node* bare = redact_at(arena, nullptr, root, path, false, value, true);
  const Node* shown = redact_at(arena, knowledge_.get(), root, path, false, value, true);
  return shown != bare && (bare == &value || !equivalent(*shown, *bare));
}

bool Redactor::is_secret_place(const Reference& place, const Node* root) const {
  Arena arena;
  return Redaction(arena, knowledge_.get(), root).locate(place.path, place.is_fact).secrecy() >=
         Secrecy::suspect;
}

}  // namespace lamina
