#include "secrets/links.hpp"

#include "value/build.hpp"

namespace lamina {
namespace {

constexpr std::size_t longest_template = 2000;
constexpr std::size_t most_rounds_of_links = 32;

/// Shared defaults do not become secret by being used somewhere below a secret name.
void follow_aliases(Knowledge& known, const LayerWalk& walk, const LayerWalk::Stop& stop) {
  bool is_shared = false;
  for (const LayerWalk::Stop* at = &stop; at != nullptr && !is_shared; at = at->above) {
    if (!at->node.has(Flag::anchored)) continue;
    const Secrecy secrecy = walk.position_of(*at).secrecy();
    is_shared = !at->node.has(Flag::aliased) || secrecy > Secrecy::inherited || at->above == nullptr ||
                at->index || secrecy > walk.position_of(*at->above).secrecy();
  }
  if (is_shared && walk.position_of(stop).hides_more_of(stop.node)) known.mark_aliases(stop.node);
}

/// What is secret in a part of a copy is secret in that part of its source.
void graft(Knowledge& known, const Marks& copy, Marks& source) {
  for (const auto& [key, marks] : copy.below) {
    if (!known.is_complete) return;
    for (const std::uint64_t label : marks.labels) known.mark(known.below(source, key), marks.secrecy, label);
    graft(known, marks, known.below(source, key));
  }
}

void follow_reference(Knowledge& known, const Node& node, const Position& position,
                      const ProjectModel& model) {
  const Secrecy place = std::min(position.secrecy(), Secrecy::contents);
  const bool is_secret = place >= Secrecy::suspect;
  const bool has_marks = position.marks != nullptr && !position.marks->below.empty();
  const auto follow = [&](const std::optional<Reference>& source, bool is_whole) {
    // A fact that is only a part of a password, such as the host's name, is no secret.
    if (!source || (source->is_fact && !is_whole && is_secret)) return;
    Marks* marks = source->is_fact ? &known.facts : &known.configuration;
    for (const PathStep& step : source->path)
      marks = &known.below(*marks, step.index ? Marks::item_key : step.key);
    if (is_whole && has_marks) graft(known, Marks(*position.marks), *marks);
    if (!is_whole || is_secret) known.mark(*marks, is_secret ? place : Secrecy::named);
  };
  if (position.is_shown && place == Secrecy::none) return;
  if (node.kind == Kind::ref)
    return follow(is_secret || has_marks ? copied_reference(node) : std::nullopt, true);
  const std::string_view text = node.text();
  for (const TextSpan span :
       find_secret_placeholders(text, has_marks ? Secrecy::named : std::min(place, Secrecy::named))) {
    try {
      Arena arena;
      follow(node.kind == Kind::format ? parse_format(span.of(text), {}).parts.at(0).reference
                                       : model.reads(*make_string(arena, span.of(text))),
             span.of(text) == text);
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): it only looks like a placeholder
    }
  }
}

}  // namespace

bool may_refer(const LayerWalk::Stop& stop) {
  const Node& node = stop.node;
  if (node.kind != Kind::string)
    return !stop.is_fact && (node.kind == Kind::ref || node.kind == Kind::format);
  return !stop.is_fact && node.size <= longest_template && node.text().find('{') != std::string_view::npos;
}

void follow_links(Knowledge& known, std::span<const LinkedTree> trees) {
  for (std::size_t round = 0, before = SIZE_MAX; known.is_complete && before != known.revision; ++round) {
    before = known.revision;
    LayerWalk walk(known);
    for (const LinkedTree& tree : trees) {
      const bool is_done = walk.run(*tree.root, tree.is_fact, [&](const LayerWalk::Stop& stop) {
        if (!stop.node.is_collection()) follow_aliases(known, walk, stop);
        if (may_refer(stop)) follow_reference(known, stop.node, walk.position_of(stop), *tree.model);
      });
      known.is_complete &= is_done && round < most_rounds_of_links;
    }
  }
}

}  // namespace lamina
