#include "secrets/links.hpp"

#include "value/build.hpp"

namespace lamina {
namespace {

constexpr std::size_t longest_template = 2000;
constexpr unsigned most_hops = 4;
constexpr std::size_t most_followed_values = 10 * limits::values;

/// Shared defaults do not become secret by being used somewhere below a secret name.
void follow_aliases(Knowledge& known, const LayerWalk& walk, const LayerWalk::Stop& stop) {
  bool is_shared = false;
  for (const LayerWalk::Stop* at = &stop; at != nullptr && !is_shared; at = at->above) {
    if (!at->node.has(Flag::anchored)) continue;
    const Secrecy secrecy = walk.position_of(*at).secrecy();
    is_shared = !at->node.has(Flag::aliased) ||
                std::max(secrecy, walk.position_of(stop).secrecy()) > Secrecy::inherited ||
                at->above == nullptr || at->index || secrecy > walk.position_of(*at->above).secrecy();
  }
  if (is_shared && walk.position_of(stop).hides_more_of(stop.node)) known.mark_aliases(stop.node);
}

/// What is secret in a part of a copy is secret in that part of its source. A source inside its own copy
/// would make paths longer without end, so after a few such hops all below is secret.
void graft(Knowledge& known, const Marks& copy, Marks& source, unsigned hop) {
  for (const auto& [key, marks] : copy.below) {
    if (!known.is_complete || marks.hops + hop > most_hops) return known.mark(source, Secrecy::contents);
    const bool is_new = !source.below.contains(key);
    Marks& part = known.below(source, key);
    if (is_new) part.hops = marks.hops + hop;
    if (marks.secrecy != Secrecy::none) known.mark(part, marks.secrecy);
    graft(known, marks, part, hop);
  }
}

void follow_reference(Knowledge& known, const LayerWalk::Stop& stop, const Position& position,
                      const ProjectModel& model, std::unordered_set<std::uint64_t>& followed) {
  const Node& node = stop.node;
  Arena arena;
  const bool is_argument =
      !position.arguments.empty() && position.hides_more_of(*make_string(arena, "hunter2"));
  const Secrecy place =
      std::clamp(position.secrecy(), is_argument ? Secrecy::named : Secrecy::none, Secrecy::contents);
  const bool is_secret = place >= Secrecy::suspect;
  const bool has_marks = position.marks != nullptr && !position.marks->below.empty();
  const auto follow = [&](const std::optional<Reference>& source, bool is_whole) {
    // A fact that is only a part of a password, such as the host's name, is no secret.
    if (!source || (source->is_fact && !is_whole && is_secret)) return;
    Marks* marks = source->is_fact ? &known.facts : &known.configuration;
    for (const PathStep& step : source->path)
      marks = &known.below(*marks, step.index ? Marks::item_key : step.key);
    if (is_whole && has_marks)
      graft(known, *position.marks, *marks, source->path.size() > stop.steps ? 1 : 0);
    if (!is_whole || is_secret) known.mark(*marks, is_secret ? place : Secrecy::named);
  };
  const bool may_hold_secret = is_secret || has_marks || (node.kind != Kind::ref && !position.is_shown);
  // Aliases repeat a reference at many places that are all alike.
  const std::uint64_t use =
      mixed_hash(std::hash<const void*>{}(has_marks ? static_cast<const void*>(position.marks) : &model),
                 static_cast<unsigned>(place) << 8U | static_cast<unsigned>(node.kind));
  if (!may_hold_secret || !followed.insert(mixed_hash(use, node.text())).second) return;
  if (node.kind == Kind::ref) return follow(copied_reference(node), true);
  const std::string_view text = node.text();
  for (const TextSpan span :
       find_secret_placeholders(text, has_marks ? Secrecy::named : std::min(place, Secrecy::named))) {
    try {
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
  for (std::size_t values = 0, before = SIZE_MAX; known.is_complete && before != known.revision;) {
    before = known.revision;
    LayerWalk walk(known);
    std::unordered_set<std::uint64_t> followed;
    for (const LinkedTree& tree : trees) {
      const bool is_done = walk.run(*tree.root, tree.is_fact, [&](const LayerWalk::Stop& stop) {
        if (!stop.node.is_collection()) follow_aliases(known, walk, stop);
        if (may_refer(stop)) follow_reference(known, stop, walk.position_of(stop), *tree.model, followed);
      });
      known.is_complete &= is_done && (values += tree.root->values) < most_followed_values;
    }
  }
}

}  // namespace lamina
