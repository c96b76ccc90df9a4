#include "report/explain.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "report/record.hpp"
#include "secrets/map.hpp"
#include "secrets/text.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_ingredients = 100;

/// Follows a value's `!ref` and `!format` to what they read, and so on down.
class IngredientSearch {
 public:
  IngredientSearch(const Secrets& secrets, const Node& root, Explanation& explanation)
      : secrets_(secrets), root_(root), explanation_(explanation) {}

  void add_sources(const Reference& place, const Node& value, std::size_t depth, bool is_secret) {
    // What goes into a secret is as secret here, whatever it is called.
    const SecretMap* map = secrets_.map();
    is_secret |= map != nullptr && (value.has(Flag::sensitive) || is_secret_place(*map, place));
    if (!place.is_fact && add_copied_parent(place.path, value, depth, is_secret)) return;
    if (value.expression() == nullptr) return;

    const std::span<const Node* const> inputs = value.extra->made_from;
    const auto& parts = value.expression()->parts;
    // Hiera adds inputs when it interpolates twice, and they cannot then be told apart.
    if (std::cmp_not_equal(inputs.size(), std::count_if(parts.begin(), parts.end(), [](auto& part) {
                             return part.reference.has_value();
                           })))
      return;
    const bool is_composed =
        map != nullptr && value.kind == Kind::string && copied_reference(value) == nullptr;
    const std::vector<TextSpan> spans = is_composed ? find_secrets(value.text()) : std::vector<TextSpan>{};
    std::size_t next = 0;
    for (const Expression::Part& part : parts) {
      if (!part.reference) continue;
      const Node& input = *inputs[next++];
      add(*part.reference, input, depth, is_secret || overlaps(value.text(), spans, input));
    }
  }

 private:
  /// Less what the value there says of itself, since it takes on the tag of any one input.
  [[nodiscard]] bool is_secret_place(const SecretMap& map, const Reference& place) const {
    if (map.locate(place.path, place.is_fact, nullptr).is_secret()) return true;
    if (place.is_fact || place.path.empty()) return false;
    const std::span<const PathStep> parent = std::span(place.path).first(place.path.size() - 1);
    return map.locate(parent, false, &root_)
        .at_key(place.path.back().key, find_path(root_, parent))
        .is_secret();
  }

  /// Whether an input's text is part of a password in the string that was made from it.
  static bool overlaps(std::string_view text, const std::vector<TextSpan>& spans, const Node& input) {
    return input.is_scalar() && std::any_of(spans.begin(), spans.end(), [&](TextSpan span) {
             const std::size_t begin = span.begin - std::min<std::size_t>(span.begin, input.size - 1);
             return text.substr(begin, span.end - begin + input.size - 1).find(input.text()) !=
                    std::string_view::npos;
           });
  }

  /// For `replica.port`, where `replica` is `!ref db`, adds `db.port`.
  bool add_copied_parent(const KeyPath& path, const Node& value, std::size_t depth, bool is_secret) {
    const Node* parent = &root_;
    for (auto step = path.begin(); step != path.end() && parent != nullptr;
         parent = find_step(*parent, *step++)) {
      const Reference* copied = copied_reference(*parent);
      if (copied == nullptr) continue;
      Reference source = *copied;
      source.path.insert(source.path.end(), step, path.end());
      add(source, value, depth, is_secret);
      return true;
    }
    return false;
  }

  void add(const Reference& source, const Node& value, std::size_t depth, bool is_secret) {
    std::string name = to_string(source);
    if (explanation_.made_from.size() >= most_ingredients) return;
    Arena& arena = *explanation_.arena;
    const Node* shown =
        is_secret ? make_string(arena, hidden_text) : secrets_.redact(arena, source, value, &root_);
    if (!listed_.insert(name).second) {
      for (Explanation::Ingredient& earlier : explanation_.made_from) {
        if (is_secret && earlier.name == name) earlier.value = shown;
      }
      return;
    }
    explanation_.made_from.push_back({std::move(name), shown, value.origin, depth});
    add_sources(source, value, depth + 1, is_secret);
  }

  const Secrets& secrets_;
  const Node& root_;
  Explanation& explanation_;
  std::set<std::string> listed_;
};

/// The texts of the secret facts that chose a host's layers, which reasons must not give away.
std::vector<std::string_view> secret_answers(const Host& host, const Selection& selection,
                                             const Secrets& secrets, Arena& arena) {
  std::vector<std::string_view> texts;
  for (const Selection::Question& question : selection.questions) {
    if (!question.answered || host.facts.root == nullptr) continue;
    std::string name = question.fact;
    std::replace(name.begin(), name.end(), ':', '.');
    Reference fact{.is_fact = true};
    try {
      fact.path = parse_key_path(name);
    } catch (const Failure&) {
      fact.path = {{question.fact}};
    }
    const Node* value = find_path(*host.facts.root, fact.path);
    if (value == nullptr || secrets.redact(arena, fact, *value, nullptr) == value) continue;
    for (const Node* item : value->is_list() ? value->items() : std::span(&value, 1)) {
      if (item->is_scalar() && item->size > 0) texts.push_back(item->text());
    }
  }
  return texts;
}

std::string hide_texts(std::string_view text, const std::vector<std::string_view>& secrets) {
  std::vector<TextSpan> spans;
  for (const std::string_view secret : secrets) {
    for (std::size_t at = text.find(secret); at != std::string_view::npos; at = text.find(secret, at + 1)) {
      spans.push_back({at, at + secret.size()});
    }
  }
  return hide_spans(text, std::move(spans));
}

/// All before the last step that starts afresh is overridden.
void mark_outcomes(std::vector<Explanation::Event>& history) {
  for (auto event = history.rbegin(); event != history.rend(); ++event) {
    const bool starts_afresh = event->action == Action::set || event->action == Action::remove;
    const bool is_alone = event == history.rbegin() && (starts_afresh || history.size() == 1);
    event->outcome = is_alone ? Explanation::Outcome::wins : Explanation::Outcome::contributes;
    if (starts_afresh) return;
  }
}

std::string_view outcome_name(Explanation::Outcome outcome) {
  if (outcome == Explanation::Outcome::wins) return "wins";
  return outcome == Explanation::Outcome::contributes ? "contributes" : "overridden";
}

const Node* event_record(Arena& arena, const Explanation::Event& event) {
  std::vector<const Node*> via;
  via.reserve(event.via.size());
  for (const Origin& origin : event.via) via.push_back(Record(arena).place(origin).build());
  Record record(arena);
  record.place(event.origin).text("action", to_string(event.action)).value("value", event.value);
  record.text("reason", event.reason).text("outcome", outcome_name(event.outcome)).list("via", via);
  if (event.parent) record.text("parent", *event.parent);
  return record.build();
}

}  // namespace

Explanation explain(const Fleet& fleet, std::size_t index, const KeyPath& key, const Secrets& secrets) {
  const Host host = fleet.host(index);
  const Tree tree = fleet.hierarchy().render_key(host, key);
  const Selection selection = fleet.hierarchy().select(host);

  Explanation explanation{.key = to_string(key), .host = host.name};
  Arena& arena = *explanation.arena;
  arena.keep(tree.arena);
  arena.keep(selection.arena);
  arena.keep(host.facts.arena);
  const Node* value = find_path(*tree.root, key);
  if (value != nullptr) {
    explanation.value = secrets.redact(arena, key, *value, tree.root);
    IngredientSearch(secrets, *tree.root, explanation).add_sources({key}, *value, 0, false);
  } else {
    explanation.hint = missing_key_hint(*tree.root, key);
  }

  const std::vector<std::string_view> answers = secret_answers(host, selection, secrets, arena);
  const bool has_index =
      std::any_of(key.begin(), key.end(), [](const PathStep& step) { return step.index.has_value(); });
  for (Step& step : fleet.hierarchy().history(host, selection, key)) {
    const std::span<const PathStep> path = std::span(key).first(step.parent.value_or(key.size()));
    Explanation::Event event{.origin = step.origin, .action = step.action, .via = std::move(step.via)};
    if (step.value != nullptr) event.value = secrets.redact(arena, path, *step.value, tree.root);
    // Another item may have stood at an index then, of which the result says nothing.
    if (step.value != nullptr && has_index && (value == nullptr || step.origin != value->origin))
      event.value = secrets.redact(arena, path, *event.value);
    if (step.layer < selection.layers.size())
      event.reason = hide_texts(selection.layers[step.layer].reason, answers);
    if (step.parent) event.parent = to_string(path);
    const Steering* steering = step.value != nullptr ? step.value->steering() : nullptr;
    event.replaces =
        step.replaces_parent || (step.action == Action::set && steering != nullptr && steering->all.retain);
    explanation.history.push_back(std::move(event));
  }
  mark_outcomes(explanation.history);
  for (const auto& [name, reason] : selection.skipped) {
    explanation.skipped.push_back({hide_texts(name, answers), hide_texts(reason, answers)});
  }
  return explanation;
}

Tree to_tree(const Explanation& explanation) {
  const auto owner = std::make_shared<Arena>();
  Arena& arena = *owner;
  arena.keep(explanation.arena);
  std::vector<const Node*> history(explanation.history.size());
  std::transform(explanation.history.begin(), explanation.history.end(), history.begin(),
                 [&](const auto& event) { return event_record(arena, event); });
  std::vector<const Node*> made_from(explanation.made_from.size());
  std::transform(explanation.made_from.begin(), explanation.made_from.end(), made_from.begin(),
                 [&](const auto& part) {
                   return Record(arena)
                       .text("key", part.name)
                       .value("value", part.value)
                       .place(part.origin)
                       .number("depth", part.depth)
                       .build();
                 });
  std::vector<const Node*> skipped(explanation.skipped.size());
  std::transform(explanation.skipped.begin(), explanation.skipped.end(), skipped.begin(),
                 [&](const auto& layer) {
                   return Record(arena).text("layer", layer.name).text("reason", layer.reason).build();
                 });

  Record record(arena);
  record.text("key", explanation.key);
  if (!explanation.host.empty()) record.text("host", explanation.host);
  record.flag("found", explanation.value != nullptr).value("value", explanation.value);
  if (!explanation.hint.empty()) record.text("hint", explanation.hint);
  return {record.list("history", history).list("made_from", made_from).list("skipped", skipped).build(),
          owner};
}

}  // namespace lamina
