#include "merge/history.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/limits.hpp"

namespace lamina {
namespace {

/// More than includes and nesting allow. Only a chain of `<<: *anchor` has no other bound.
constexpr std::size_t most_open_replays = 2000;

using Steps = std::vector<Step>;
using Keys = std::span<const PathStep>;

/// Notes the deepest meeting on the way to a key.
class KeyWatcher final : public MergeObserver {
 public:
  struct Meeting {
    std::size_t depth = 0;
    Origin origin;
    Action action = Action::merge;
  };

  explicit KeyWatcher(Keys keys) : keys_(keys) {}

  void met(Path path, const Node* /*lower*/, const Node& higher, Action action) override {
    const auto same = [](const Node* key, const PathStep& step) {
      return key != nullptr && key->text() == step.key;
    };
    if (path.size() <= keys_.size() && std::equal(path.begin(), path.end(), keys_.begin(), same)) {
      deepest = {path.size(), higher.origin, action};
    }
  }

  void omitted(Path /*path*/, const Node& omit) override { working_omits.push_back(omit.origin); }

  Meeting deepest;
  std::vector<Origin> working_omits;

 private:
  Keys keys_;
};

/// Whether the key has a value, or may get one through a `!ref` above it.
bool is_present(const Node* node, Keys keys) {
  for (const PathStep& step : keys) {
    if (node == nullptr || node->kind == Kind::ref) break;
    node = find_step(*node, step);
  }
  return node != nullptr && node->kind != Kind::deletion;
}

bool cuts_off(const Node* node) {
  return node != nullptr &&
         (node->kind == Kind::deletion || steering_of(*node).afresh || steering_of(*node).all.retain);
}

const Operand* find_cutting_source(const Node& node, Keys keys) {
  if (node.sources() == nullptr) return nullptr;
  for (const Operand& operand : node.sources()->operands) {
    if (cuts_off(find_path(*operand.value, keys))) return &operand;
  }
  return nullptr;
}

/// Moves a step to the `!delete` or `!retain` that cut off what was below `keys`, which may be in an include.
void blame_cut(const Node* node, Keys keys, Step& step) {
  while (true) {
    if (const Operand* cut = find_cutting_source(*node, keys)) {
      if (cut->via.source != nullptr) step.via.push_back(cut->via);
      node = cut->value;
    } else if (!keys.empty()) {
      node = find_step(*node, keys.front());
      keys = keys.subspan(1);
    } else {
      break;
    }
  }
  std::reverse(step.via.begin(), step.via.end());
  step.origin = node->origin;
  step.replaces_parent = node->kind != Kind::deletion;
}

class Tracer {
 public:
  Tracer(Arena& arena, Keys key) : arena_(arena), key_(key) {}

  /// `depth` steps of the key lead to these operands.
  Steps replay(std::span<const Operand> operands, std::size_t depth, bool are_layers) {
    const Keys rest = key_.subspan(depth);
    Arena scratch;
    KeyWatcher watcher(rest);
    Fold fold(scratch, nullptr, {.observer = &watcher});
    Steps steps;
    for (std::size_t index = 0; index < operands.size(); ++index) {
      const bool was_present = is_present(fold.peek(), rest);
      watcher.deepest = {};
      fold.add(operands[index]);
      Steps own = written(*operands[index].value, depth);
      if (is_present(fold.peek(), rest)) {
        // What an operand set and took back itself never met the value below.
        if (!is_present(operands[index].value, rest)) own.clear();
        if (watcher.deepest.depth == rest.size()) name_merging(own, watcher.deepest.action);
      } else if (!own.empty()) {
        own.back().action = Action::remove;
        own.back().value = nullptr;
      } else if (was_present) {
        own.push_back({.origin = watcher.deepest.origin,
                       .action = Action::remove,
                       .parent = depth + watcher.deepest.depth,
                       .replaces_parent = watcher.deepest.action == Action::set});
        const Keys parent = rest.first(watcher.deepest.depth);
        if (cuts_off(find_path(*operands[index].value, parent)))
          blame_cut(operands[index].value, parent, own.back());
      }
      for (Step& step : own) {
        if (are_layers) step.layer = index;
        if (operands[index].via.source != nullptr) step.via.push_back(operands[index].via);
        check_limits(size_ += 1 + step.via.size() / 4, 0, 0, step.origin);
        steps.push_back(std::move(step));
      }
    }
    for (const Origin& omit : watcher.working_omits)
      working_omits_.emplace(omit.source, omit.line, omit.column);
    if (are_layers) mark_idle(steps);
    return steps;
  }

  /// List items move as lists merge, so an index has no history inside a file: this follows what stands
  /// there after each layer.
  Steps follow_item(std::span<const Operand> layers) {
    Fold fold(arena_);
    Steps steps;
    const Node* before = nullptr;
    for (std::size_t index = 0; index < layers.size(); ++index) {
      fold.add(layers[index]);
      const auto [now, depth] = descend(fold.result());
      const Node* value = depth == key_.size() || (now != nullptr && now->kind == Kind::ref) ? now : nullptr;
      if (value == before) continue;
      Step step{value != nullptr ? value->origin : descend(layers[index].value).first->origin,
                value != nullptr ? Action::set : Action::remove, value, index};
      if (value != nullptr && depth < key_.size()) step.parent = depth;
      steps.push_back(std::move(step));
      before = value;
    }
    return steps;
  }

 private:
  void mark_idle(Steps& steps) const {
    const auto worked = [&](const Node* omit) {
      return working_omits_.contains({omit->origin.source, omit->origin.line, omit->origin.column});
    };
    bool has_value = false;
    for (Step& step : steps) {
      if (step.action == Action::remove) step.did_nothing = !has_value;
      if (step.action == Action::omit) step.did_nothing = std::ranges::none_of(step.value->items(), worked);
      has_value = step.action != Action::remove;
    }
  }

  /// The deepest node on the way to the key, and how many steps lead to it.
  [[nodiscard]] std::pair<const Node*, std::size_t> descend(const Node* node) const {
    std::size_t depth = 0;
    for (; node != nullptr && depth < key_.size() && find_step(*node, key_[depth]) != nullptr; ++depth)
      node = find_step(*node, key_[depth]);
    return {node, depth};
  }

  Steps written(const Node& node, std::size_t depth) {
    if (const Sources* sources = node.sources()) {
      const auto [known, is_new] = replayed_.try_emplace({sources, depth});
      if (!is_new) return known->second;
      if (++open_replays_ > most_open_replays) {
        fail(format("this key's history goes through more than the limit of {}, one inside another",
                    counted(most_open_replays, "merge")),
             {node.origin});
      }
      known->second = replay(sources->operands, depth, false);
      --open_replays_;
      return known->second;
    }
    if (depth < key_.size()) {
      if (node.kind == Kind::ref)
        return {{.origin = node.origin, .action = Action::set, .value = &node, .parent = depth}};
      const Node* child = find_step(node, key_[depth]);
      return child != nullptr ? written(*child, depth + 1) : Steps{};
    }
    if (node.kind == Kind::deletion) return {{node.origin, Action::remove}};
    Steps steps;
    const auto omits = steering_of(node).all.omits;
    if (!omits.empty()) steps.push_back({node.origin, Action::omit, make_list(arena_, omits, node.origin)});
    if (omits.empty() || node.size > 0 || steering_of(node).all.retain)
      steps.push_back({node.origin, Action::set, &node});
    return steps;
  }

  /// An operand's steps were found without what lies below it. If it merges with that, its last `set`
  /// replaced only its own earlier steps, which are no part of this value's history.
  static void name_merging(Steps& steps, Action action) {
    const auto last = std::find_if(steps.rbegin(), steps.rend(),
                                   [](const Step& step) { return step.action == Action::set; });
    if (action == Action::set || last == steps.rend()) return;
    last->action = action == Action::omit ? Action::append : action;
    const auto replaced = std::find_if(std::next(last), steps.rend(), [&](const Step& step) {
      return step.action != Action::omit || step.origin != last->origin;
    });
    steps.erase(steps.begin(), replaced.base());
  }

  Arena& arena_;
  Keys key_;
  std::map<std::pair<const Sources*, std::size_t>, Steps> replayed_;
  std::set<std::tuple<const Source*, std::uint32_t, std::uint32_t>> working_omits_;
  std::size_t open_replays_ = 0;
  std::size_t size_ = 0;  ///< a file that is included twice at each level doubles the history each time
};

}  // namespace

std::vector<Step> trace(Arena& arena, std::span<const Operand> layers, const KeyPath& key) {
  Tracer tracer(arena, key);
  return has_index(key) ? tracer.follow_item(layers) : tracer.replay(layers, 0, true);
}

std::string describe_deletion(std::span<const Step> history, const KeyPath& key) {
  const auto last =
      std::find_if(history.rbegin(), history.rend(), [](const Step& step) { return !step.did_nothing; });
  if (last == history.rend() || last->action != Action::remove || has_index(key)) return {};
  const std::string parent = to_string(std::span(key).first(last->parent.value_or(key.size())));
  return last->replaces_parent ? format("`{}` is deleted at {}, which replaces `{}`", to_string(key),
                                        to_string(last->origin), parent)
                               : format("`{}` is deleted at {}", parent, to_string(last->origin));
}

}  // namespace lamina
