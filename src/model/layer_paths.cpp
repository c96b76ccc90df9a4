#include "model/layer_paths.hpp"

#include <algorithm>

#include "merge/sops.hpp"
#include "model/facts.hpp"
#include "model/near_conditions.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

// Several list facts in one path multiply.
constexpr std::size_t most_paths = 100'000;

void add_reason(std::string& reasons, const std::string& reason) {
  if (reasons.find(reason) == std::string::npos) add_listed(reasons, reason);
}

class PathExpansion {
 public:
  PathExpansion(const LayerRule& rule, Chooser& chooser, Dialect dialect, bool is_guarded)
      : rule_(rule), chooser_(chooser), dialect_(dialect), is_guarded_(is_guarded) {}

  std::vector<LayerPath> expand() {
    if (!rule_.when.empty() && !conditions_hold()) return {};
    for (const auto& part : rule_.path.parts) {
      if (!part.reference || find_binding(part.reference->path) != nullptr) continue;
      const Node* fact = ask(part.reference->path, rule_.written->origin);
      if (fact == nullptr) return {};
      bindings_.push_back({&part.reference->path, fact});
    }
    std::vector<LayerPath> paths;
    do {
      if (paths.size() == most_paths)
        fail(format("this layer's facts give more than the limit of {} paths", most_paths),
             {rule_.written->origin});
      paths.push_back(current_path());
    } while (advance());
    return paths;
  }

 private:
  /// A fact of the path, which stands for the same item wherever the path names it.
  struct Binding {
    const KeyPath* name;
    const Node* fact;
    std::size_t position = 0;

    [[nodiscard]] const Node& item() const { return *items_of(fact)[position]; }
  };

  const Binding* find_binding(const KeyPath& name) const {
    const auto found = std::find_if(bindings_.begin(), bindings_.end(),
                                    [&](const Binding& binding) { return *binding.name == name; });
    return found != bindings_.end() ? &*found : nullptr;
  }

  bool advance() {
    for (auto binding = bindings_.rbegin(); binding != bindings_.rend(); ++binding) {
      if (++binding->position < items_of(binding->fact).size()) return true;
      binding->position = 0;
    }
    return false;
  }

  /// Null if the fact skips the layer.
  const Node* ask(const KeyPath& name, const Origin& origin) {
    const Node* fact = find_path(chooser_.facts, name);
    if (chooser_.explains) chooser_.selection.questions.push_back({to_string(name), origin, fact != nullptr});
    if (fact == nullptr && chooser_.host.lacks_facts) {
      chooser_.selection.is_partial = true;
      if (gives_reasons()) skip(format("the fact {} is not known", to_string(name)));
      return nullptr;
    }
    // With no facts at all, a further error would only repeat the advice to pick a host.
    const bool is_repeat = chooser_.facts.size == 0 && !chooser_.selection.errors.empty();
    if (fact == nullptr && !rule_.optional && !is_repeat) {
      const std::string hint = missing_key_hint(chooser_.facts, name);
      const char* usual = chooser_.facts.find("id") != nullptr
                              ? "if not every host has it, give the layer `optional: true`"
                              : "pick a host with --host, or give facts with --fact or --facts";
      fail(format("the host has no fact `{}`", to_string(name)), {origin}, hint.empty() ? usual : hint);
    }
    if (fact != nullptr && !fact->is_null() && !(fact->is_list() && fact->size == 0)) {
      if (is_still_encrypted(*items_of(fact).front())) {
        fail(format("the fact `{}` is encrypted, so no report can tell which layers it chooses",
                    to_string(name)),
             {origin, fact->origin}, "leave it plain, as with sops's `unencrypted_regex`");
      }
      return fact;
    }
    if (gives_reasons())
      skip(fact != nullptr ? describe_fact(to_string(name), *fact)
                           : format("there is no fact {}", to_string(name)));
    return nullptr;
  }

  [[nodiscard]] bool gives_reasons() const { return chooser_.explains && chooser_.host.needs_reasons; }

  void skip(std::string reason) {
    chooser_.selection.skipped.push_back({std::string(rule_.written->text()), std::move(reason)});
  }

  bool conditions_hold() {
    const bool hold = std::all_of(rule_.when.begin(), rule_.when.end(),
                                  [&](const Condition& condition) { return holds(condition); });
    if (!hold && is_guarded_) check_missed_conditions(rule_, chooser_, dialect_);
    if (chooser_.explains && !(chooser_.host.lacks_facts && !hold)) {
      chooser_.selection.choices.push_back({Selection::Choice::Form::when, rule_.when_origin, hold});
    }
    return hold;
  }

  bool holds(const Condition& condition) {
    const Node* fact = ask(condition.fact, condition.origin);
    if (fact == nullptr) return false;
    for (const Node* item : items_of(fact)) {
      const auto fits = [&](const Node* glob) { return matches_fact(*glob, *item, dialect_); };
      if (std::none_of(condition.globs.begin(), condition.globs.end(), fits)) continue;
      if (gives_reasons()) add_reason(conditions_met_, describe_fact(to_string(condition.fact), *fact, item));
      return true;
    }
    if (gives_reasons()) {
      std::string wanted;
      for (const Node* glob : condition.globs) add_listed(wanted, glob->text(), " or ");
      skip(format("{}, not {}", describe_fact(to_string(condition.fact), *fact), wanted));
    }
    return false;
  }

  [[nodiscard]] LayerPath current_path() const {
    LayerPath result{{}, conditions_met_};
    for (const auto& [literal, reference] : rule_.path.parts) {
      result.path += literal;
      if (!reference) continue;
      const Binding& binding = *find_binding(reference->path);
      const Node& item = binding.item();
      if (!item.is_scalar() || item.is_null() || !is_plain_file_name(item.text())) {
        fail(format("the fact `{}` is not one plain file name", to_string(reference->path)),
             {{rule_.written->origin, "used in this path"}, {item.origin, std::string(describe(item))}},
             "a fact in a path is a scalar or a list of them, holds no `/`, and is not empty, `.` or `..`");
      }
      result.facts.push_back(&item);
      result.path += rule_.is_glob ? escape_glob(item.text()) : item.text();
      if (gives_reasons())
        add_reason(result.reason, describe_fact(to_string(reference->path), *binding.fact, &item));
    }
    return result;
  }

  const LayerRule& rule_;
  Chooser& chooser_;
  Dialect dialect_;
  bool is_guarded_;
  std::vector<Binding> bindings_;
  std::string conditions_met_;
};

}  // namespace

std::vector<LayerPath> paths_for_host(const LayerRule& rule, Chooser& chooser, Dialect dialect,
                                      bool is_guarded) {
  return PathExpansion(rule, chooser, dialect, is_guarded).expand();
}

LevelPath level_of(const LayerRule& rule) {
  LevelPath level{.level = format("the layer {}", rule.written->text())};
  for (const auto& [literal, reference] : rule.path.parts) {
    level.end += rule.is_glob ? literal : escape_glob(literal);
    if (!reference) continue;
    const bool is_name = reference->path == KeyPath{{"id"}};
    level.parts.push_back({std::exchange(level.end, {}), reference->path,
                           is_name ? LevelPath::Holds::name : LevelPath::Holds::fact});
  }
  // A file's name is compared with its glob.
  std::string& start = level.parts.empty() ? level.end : level.parts.front().glob;
  while (start.starts_with("./")) start.erase(0, 2);
  for (const Condition& condition : rule.when) level.conditions.push_back(condition.fact);
  return level;
}

}  // namespace lamina
