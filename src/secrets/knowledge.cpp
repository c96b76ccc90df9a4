#include "secrets/knowledge.hpp"

#include <algorithm>
#include <array>

#include "secrets/rules.hpp"
#include "value/steering.hpp"

namespace lamina {
namespace {

constexpr std::size_t longest_argument = 200;
constexpr std::size_t most_marked_paths = 250'000;

/// `{$NAME}` is no placeholder, but the name of a Zabbix macro.
bool is_unresolved(const Node& name) {
  return name.is_deferred() ||
         (name.text().find('{') != std::string_view::npos && !name.text().starts_with("{$"));
}

/// The same each time that its file is read. An alias has a place of its own, so there the text alone counts.
/// A template keeps its place, but not its text, when it is filled in.
std::uint64_t identity_of(const Node& scalar, bool by_place) {
  std::uint64_t hash = mixed_hash(0, scalar.origin.source != nullptr ? scalar.origin.source->name : "");
  if (by_place) hash = mixed_hash(hash, (std::uint64_t{scalar.origin.line} << 32U) | scalar.origin.column);
  return by_place && (scalar.is_computed() || is_unresolved(scalar)) ? hash : mixed_hash(hash, scalar.text());
}

/// The program and the items just before, if this one or the last is an option.
std::string arguments_before(const Node& list, std::size_t index) {
  const auto text_at = [&](std::size_t at) {
    return list.child(at)->is_scalar() ? list.child(at)->text().substr(0, longest_argument) : "";
  };
  std::string arguments;
  if (index == 0 || (!text_at(index).starts_with('-') && !text_at(index - 1).starts_with('-')))
    return arguments;
  for (std::size_t at = 0; at < index; at = at == 0 ? 1 : std::max(at + 4, index) - 3)
    arguments.append(text_at(at)) += ' ';
  return arguments;
}

}  // namespace

std::uint64_t label_of(const Node& item) {
  static const SecretPattern option = R"(^-(?:\w|-[a-z-]++)$)";
  if (item.kind == Kind::string)
    return item.text().starts_with('-') && option.matches(item.text()) ? Marks::bare_option : 0;
  const Node* name = item.find("name");
  const bool is_known =
      name != nullptr && name->kind == Kind::string && !name->has(Flag::secret) && !is_unresolved(*name);
  return is_known ? mixed_hash(0, name->text()) : 0;
}

Marks::Neighbours pairs_with(std::string_view key) {
  constexpr auto slot = [](std::string_view text) { return (text.size() * 32 + text.back()) % 512; };
  static const auto rows = [&] {
    std::array<Marks::Neighbours, 512> all{};
    for (std::size_t at = 0; at < std::size(secret_rules::pairs); ++at)
      for (const auto side : {secret_rules::pairs[at].name, secret_rules::pairs[at].value})
        all[slot(side)].set(at);
    return all;
  }();
  return key.empty() ? 0 : rows[slot(key)];
}

Secrecy judge_neighbour(std::string_view key, const Node& name) {
  if (name.is_collection()) return Secrecy::none;
  if (key == "kind") return name.text() == "Secret" ? Secrecy::contents : Secrecy::none;
  const Secrecy secrecy = is_unresolved(name) ? Secrecy::named : judge_name(name.text());
  return secrecy >= Secrecy::suspect ? secrecy : Secrecy::none;
}

Secrecy Position::secrecy() const {
  Secrecy most = std::max(certain, is_shown ? Secrecy::none : guessed);
  for (const Position& source : copied_from) most = std::max(most, source.secrecy());
  return most;
}

std::uint64_t Position::hash() const {
  std::uint64_t hash = mixed_hash(mixed_hash(std::hash<const Marks*>{}(marks), label), key);
  for (const int part : {int(guessed), int(certain), int(is_shown), int(may_change)})
    hash = mixed_hash(hash, part);
  for (const PathStep& step : path) hash = mixed_hash(mixed_hash(hash, step.key), step.index.value_or(0));
  return hash;
}

TextSpans Position::secrets_of(const Node& scalar) const {
  const Secrecy place = secrecy();
  const std::string_view text = scalar.text();
  if (place >= Secrecy::listed && (place == Secrecy::tagged || !scalar.is_null())) return {{0, text.size()}};
  if (scalar.kind != Kind::string && scalar.kind != Kind::format && !scalar.is_number()) return {};
  if (is_shown && place == Secrecy::none) return find_encrypted(text);
  TextSpans spans = find_secrets(text, place);
  for (std::size_t at = 0; spans.empty() && at <= copied_from.size(); ++at) {
    const std::string& before = at == 0 ? arguments : copied_from[at - 1].arguments;
    if (before.empty()) continue;
    // An argument is one word, whatever it holds.
    for (const TextSpan span : find_secrets(before + std::string(text))) {
      if (span.end > before.size()) return {{span.begin - std::min(span.begin, before.size()), text.size()}};
    }
  }
  return spans;
}

Marks& Knowledge::below(Marks& marks, std::string_view key) {
  const auto [entry, is_new] = marks.below.try_emplace(std::string(key));
  is_complete &= !is_new || ++paths < most_marked_paths;
  return entry->second;
}

void Knowledge::mark(Marks& marks, Secrecy secrecy, std::uint64_t label) {
  if (marks.labels.insert(label).second || secrecy > marks.secrecy) ++revision;
  marks.secrecy = std::max(marks.secrecy, secrecy);
}

void Knowledge::mark_aliases(const Node& scalar) {
  if (scalar.has(Flag::anchored)) aliased_secrets.insert(identity_of(scalar, false));
  if (aliased_secrets.insert(identity_of(scalar, true)).second) ++revision;
}

Position Knowledge::top(bool is_fact) const {
  const Marks& marks = is_fact ? facts : configuration;
  return {.certain = is_complete ? marks.secrecy : Secrecy::tagged, .marks = &marks};
}

void Knowledge::enter(Position& position, const Position& above, std::string_view key,
                      std::optional<std::size_t> index, Marks::Neighbours seen) const {
  position.certain = stray_keys.contains(key) ? Secrecy::tagged : above.certain;
  if (above.marks != nullptr && !above.marks->below.empty()) {
    if (const auto found = above.marks->below.find(key); found != above.marks->below.end()) {
      const Marks& marks = *(position.marks = &found->second);
      Secrecy& known = marks.secrecy >= Secrecy::listed ? position.certain : position.guessed;
      const bool is_option = position.label == Marks::bare_option;
      if (marks.labels.contains(position.label) ||
          (!is_option && (position.label == 0 || position.may_change || marks.labels.contains(0))))
        known = std::max(known, marks.secrecy);
      if (!is_option && ((marks.neighbours & ~seen).any() || position.may_change))
        position.guessed = std::max(position.guessed, marks.by_neighbour);
    }
  }
  if (!has_patterns) return;
  position.path = above.path;
  position.path.push_back({std::string(index ? "" : key), index});
  const auto fits = [&](const KeyPattern& pattern) { return pattern.matches(position.path); };
  position.is_shown = true;
  for (const Fleet* fleet : fleets) {
    if (std::ranges::any_of(fleet->secret_patterns().hide, fits))
      position.certain = std::max(position.certain, Secrecy::listed);
    position.is_shown &= above.is_shown || std::ranges::any_of(fleet->secret_patterns().show, fits);
  }
}

Position Knowledge::at_key(const Position& above, std::string_view key, const Node* mapping) const {
  const auto find = [&](std::string_view name) { return mapping != nullptr ? mapping->find(name) : nullptr; };
  Secrecy guessed = judge_name(key, above.key);
  if (guessed != Secrecy::harmless && above.guessed >= Secrecy::suspect && above.guessed != Secrecy::link &&
      !describes_secret(key, above.key) && std::ranges::none_of(secret_rules::component_keys, find))
    guessed = std::max(guessed, Secrecy::inherited);
  Marks::Neighbours seen;
  for (auto [at, rows] = std::pair(0U, pairs_with(key)); rows.any(); rows.reset(at++)) {
    const auto& [name, value] = secret_rules::pairs[at];
    if (key != value || find(name) == nullptr) continue;
    seen.set(at);
    guessed = std::max(guessed, judge_neighbour(name, *find(name)));
  }
  // Only a Kubernetes Secret has a mapping of this name.
  if (above.guessed == Secrecy::contents || (key == "stringData" && (!find(key) || find(key)->is_mapping())))
    guessed = Secrecy::contents;
  Position position{.guessed = std::max(guessed, Secrecy::none),
                    .label = above.label,
                    .may_change = above.may_change,
                    .key = std::string(key)};
  enter(position, above, key, std::nullopt, seen);
  for (const Position& source : above.copied_from)
    position.copied_from.push_back(at_key(source, key, mapping));
  return position;
}

Position Knowledge::at_item(const Position& above, std::size_t index, const Node* item,
                            const Node* list) const {
  Position position{.guessed = above.guessed, .key = above.key};
  if (item != nullptr && above.marks != nullptr) position.label = label_of(*item);
  position.may_change = above.marks != nullptr && above.marks->items_change;
  const bool is_in_place = list != nullptr && index < list->size && !list->child(index)->has(Flag::omitted);
  if (is_in_place) position.arguments = arguments_before(*list, index);
  // What stands before an item that is added to others is not in its list.
  const bool follows_others = is_in_place && (index > 0 || !steering_of(*list).all.adds());
  enter(position, above, Marks::item_key, index, follows_others ? 1 : 0);
  for (const Position& source : above.copied_from)
    position.copied_from.push_back(at_item(source, index, item, list));
  return position;
}

void Knowledge::notice(Position& position, const Node& node) const {
  if (node.has(Flag::secret)) position.certain = Secrecy::tagged;
  const Node& written = node.formula() != nullptr ? *node.formula() : node;
  if (aliased_secrets.empty() || written.is_collection()) return;
  if (aliased_secrets.contains(identity_of(written, true)) ||
      (written.has(Flag::anchored) && aliased_secrets.contains(identity_of(written, false))))
    position.certain = std::max(position.certain, Secrecy::listed);
}

}  // namespace lamina
