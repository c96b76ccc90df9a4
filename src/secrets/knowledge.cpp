#include "secrets/knowledge.hpp"

#include <algorithm>
#include <array>

#include "read/equality.hpp"

namespace lamina {
namespace {

constexpr std::size_t longest_argument = 200;
constexpr std::size_t unknown_index = SIZE_MAX;

/// Keys that only a chart's or a service's own settings have, whatever it is called.
constexpr auto component_keys =
    std::to_array<std::string_view>({"image", "replicaCount", "replicas", "resources", "chart", "installCRDs",
                                     "serviceAccount", "rbac", "nodeSelector", "fullnameOverride"});

const Node& as_written(const Node& node) { return node.formula() != nullptr ? *node.formula() : node; }

std::uint64_t mixed(std::uint64_t hash, std::string_view text) {
  return mixed_hash(hash, std::hash<std::string_view>{}(text));
}

/// The same each time that its file is read. An alias has a place of its own, so there the text alone counts.
/// A template keeps its place, but not its text, when it is filled in.
std::uint64_t identity_of(const Node& scalar, bool by_place) {
  std::uint64_t hash = mixed(0, scalar.origin.source != nullptr ? scalar.origin.source->name : "");
  if (by_place) hash = mixed_hash(hash, (std::uint64_t{scalar.origin.line} << 32) | scalar.origin.column);
  const bool is_template =
      scalar.expression() != nullptr || scalar.text().find('{') != std::string_view::npos;
  return by_place && is_template ? hash : mixed(hash, scalar.text());
}

/// The key that holds a pair's value, if this one holds its name.
std::string_view value_key_for(std::string_view key) {
  constexpr auto names = std::to_array<std::string_view>(
      {"name", "key", "option", "setting", "variable", "property", "question"});
  if (key == "Name" || key == "Key") return "Value";
  if (key == "ParameterKey") return "ParameterValue";
  return std::ranges::find(names, key) != names.end() ? "value" : "";
}

bool has_neighbour_for(const Node& mapping, std::string_view key) {
  return key == "data" ? mapping.find("kind") != nullptr
                       : std::ranges::any_of(mapping.entries(), [&](const Entry& entry) {
                           return value_key_for(entry.key->text()) == key;
                         });
}

bool is_marked(const MarkedPath& marks, const Position::Item& on_the_way) {
  const MarkedPath* list = on_the_way.list;
  const Node* item = on_the_way.node;
  const std::optional<std::size_t> index = on_the_way.index;
  if (item == nullptr || item->is_list() || (index && marks.labels.contains(label_of(*index)))) return true;
  if (!item->is_mapping()) return marks.labels.contains(label_of(*item));
  // With two fields, an item may meet another by a value that neither was written with.
  return list->merge_fields.size() > 1 || std::ranges::any_of(item->entries(), [&](const Entry& entry) {
           const std::string_view field = entry.key->text();
           return (field == "name" || list->merge_fields.contains(field) || item->has(Flag::omitted)) &&
                  marks.labels.contains(label_of(*entry.value, field));
         });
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

std::uint64_t label_of(const Node& value, std::string_view field) {
  const Node& written = as_written(value);
  if (written.is_collection()) return mixed(fingerprint(written), field);
  return mixed(mixed(1, written.is_number() ? value_key(written) : written.text()), field);
}

std::pair<std::string_view, Secrecy> field_named_by_neighbour(const Node& mapping) {
  for (const auto& [key, value] : mapping.entries()) {
    const std::string_view field = key->text();
    if (field == "kind" && value->is_scalar() && value->text() == "Secret")
      return {"data", Secrecy::contents};
    if (value->is_collection() || value_key_for(field).empty()) continue;
    const bool is_unresolved = value->is_deferred() || value->text().find("%{") != std::string_view::npos;
    const Secrecy secrecy = is_unresolved ? Secrecy::named : judge_name(value->text());
    if (secrecy >= Secrecy::suspect) return {value_key_for(field), secrecy};
  }
  return {{}, Secrecy::none};
}

bool is_secret_flag(const Node& item) {
  return item.kind == Kind::string && item.text().starts_with('-') &&
         judge_name(item.text()) >= Secrecy::suspect;
}

Secrecy Position::secrecy() const {
  Secrecy most = std::max(certain, is_shown ? Secrecy::none : guessed);
  for (const Position& source : copied_from) most = std::max(most, source.secrecy());
  return most;
}

std::uint64_t Position::hash() const {
  std::uint64_t hash = mixed(std::hash<const MarkedPath*>{}(marks), key);
  for (const int part : {int(guessed), int(certain), int(is_shown)}) hash = mixed_hash(hash, part);
  for (const PathStep& step : path) hash = mixed_hash(mixed(hash, step.key), step.index.value_or(0));
  return hash;
}

std::vector<TextSpan> Position::secrets_of(const Node& scalar) const {
  const Secrecy place = secrecy();
  const std::string_view text = scalar.text();
  if (place >= Secrecy::listed && (place == Secrecy::tagged || !scalar.is_null())) return {{0, text.size()}};
  if (scalar.kind != Kind::string && scalar.kind != Kind::format && !scalar.is_number()) return {};
  if (is_shown && place == Secrecy::none) return find_encrypted(text);
  std::vector<TextSpan> spans = find_secrets(text, place);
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

Position Knowledge::top(bool is_fact) const {
  Position position;
  enter(position, {}, {}, is_fact ? &facts : &configuration);
  position.path.clear();
  return position;
}

void Knowledge::enter(Position& position, const Position& above, const PathStep& step,
                      const MarkedPath* marks) const {
  position.marks = marks;
  if (marks != nullptr) position.items.insert(position.items.end(), above.items.begin(), above.items.end());
  position.certain = std::max(position.certain, above.certain);
  if (marks != nullptr && marks->secrecy > Secrecy::none &&
      (marks->takes_any_item ||
       std::ranges::all_of(position.items, [&](auto& item) { return is_marked(*marks, item); }))) {
    Secrecy& known = marks->secrecy >= Secrecy::listed ? position.certain : position.guessed;
    known = std::max(known, marks->secrecy);
  }
  if (!has_patterns) return;
  position.path = above.path;
  if (marks != &configuration && marks != &facts) position.path.push_back(step);
  const auto fits = [&](const std::vector<KeyPattern>& patterns) {
    return std::ranges::any_of(patterns,
                               [&](const KeyPattern& pattern) { return pattern.matches(position.path); });
  };
  if (std::ranges::any_of(fleets, [&](const Fleet* fleet) { return fits(fleet->secret_patterns().hide); }))
    position.certain = std::max(position.certain, Secrecy::listed);
  position.is_shown = above.is_shown || std::ranges::all_of(fleets, [&](const Fleet* fleet) {
                        return fits(fleet->secret_patterns().show);
                      });
}

Position Knowledge::at_key(const Position& above, std::string_view key, const Node* mapping) const {
  Position position{.guessed = judge_name(key, above.key), .key = std::string(key)};
  Secrecy& guessed = position.guessed;
  if (above.guessed == Secrecy::contents) {
    guessed = Secrecy::contents;
  } else if (guessed == Secrecy::harmless) {
    guessed = Secrecy::none;
  } else if (above.guessed >= Secrecy::suspect && above.guessed != Secrecy::link &&
             !describes_secret(key, above.key) &&
             (mapping == nullptr ||
              std::ranges::none_of(component_keys, [&](auto own) { return mapping->find(own); }))) {
    guessed = std::max(guessed, Secrecy::inherited);
  }
  if (key == "value" || key == "Value" || key == "ParameterValue" || key == "data") {
    const bool has_name = mapping != nullptr && has_neighbour_for(*mapping, key);
    if (!has_name && above.marks != nullptr && above.marks->has_neighbours)
      guessed = std::max(guessed, key == "data" ? Secrecy::contents : Secrecy::named);
    if (const auto [field, secrecy] =
            has_name ? field_named_by_neighbour(*mapping) : std::pair("", Secrecy::none);
        field == key)
      guessed = std::max(guessed, secrecy);
  }
  // Only a Kubernetes Secret has a mapping of this name.
  if (const Node* value = key == "stringData" && mapping != nullptr ? mapping->find(key) : nullptr;
      key == "stringData" && (value == nullptr || value->is_mapping()))
    guessed = Secrecy::contents;
  if (stray_keys.contains(key)) position.certain = Secrecy::tagged;
  const MarkedPath* marks = nullptr;
  if (above.marks != nullptr) {
    if (const auto found = above.marks->keys.find(key); found != above.marks->keys.end())
      marks = &found->second;
  }
  enter(position, above, {has_patterns ? position.key : ""}, marks);
  for (const Position& source : above.copied_from)
    position.copied_from.push_back(at_key(source, key, mapping));
  return position;
}

Position Knowledge::at_item(const Position& above, std::optional<std::size_t> index, const Node* item,
                            const Node* list) const {
  Position position{.guessed = above.guessed, .key = above.key};
  if (item != nullptr && item->has(Flag::omitted)) index.reset();
  const MarkedPath* marks = above.marks != nullptr ? above.marks->item.get() : nullptr;
  if (marks != nullptr) position.items = {{above.marks, item, index}};
  if (list != nullptr && index && item != nullptr) {
    position.arguments = arguments_before(*list, *index);
  } else if (above.marks != nullptr && above.marks->has_neighbours) {
    position.arguments = "--password ";
  }
  enter(position, above, {{}, index.value_or(unknown_index)}, marks);
  for (const Position& source : above.copied_from)
    position.copied_from.push_back(at_item(source, index, item, list));
  return position;
}

Position Knowledge::at_step(const Position& above, const PathStep& step, const Node* parent) const {
  // A front end's step may be an index and a key at once.
  if (!step.index || (parent != nullptr && parent->is_mapping())) return at_key(above, step.key, parent);
  return at_item(above, step.index, parent != nullptr ? find_step(*parent, step) : nullptr, parent);
}

void Knowledge::notice(Position& position, const Node& node) const {
  if (node.has(Flag::secret)) position.certain = Secrecy::tagged;
  const Node& written = as_written(node);
  if (anchored_secrets.empty() || written.is_collection()) return;
  if (anchored_secrets.contains(identity_of(written, true)) ||
      (written.has(Flag::anchored) && anchored_secrets.contains(identity_of(written, false))))
    position.certain = std::max(position.certain, Secrecy::listed);
}

void Knowledge::add_anchored_secret(const Node& scalar) {
  anchored_secrets.insert(identity_of(scalar, true));
  if (scalar.has(Flag::anchored)) anchored_secrets.insert(identity_of(scalar, false));
}

}  // namespace lamina
