#include "value/key_pattern.hpp"

#include <algorithm>

#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

/// Only `*` is special: keys often hold `?`.
bool matches_stars(std::string_view glob, std::string_view key) {
  std::size_t star = glob.find('*');
  if (!key.starts_with(glob.substr(0, star))) return false;
  key.remove_prefix(star);
  glob.remove_prefix(star + 1);
  for (; (star = glob.find('*')) != std::string_view::npos; glob.remove_prefix(star + 1)) {
    const std::size_t found = key.find(glob.substr(0, star));
    if (found == std::string_view::npos) return false;
    key.remove_prefix(found + star);
  }
  return key.ends_with(glob);
}

/// Where the step that starts the text ends: at a `.` or `[` that is neither quoted nor escaped.
std::size_t end_of_first_step(std::string_view text) {
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\' && (quoted || text.substr(at).starts_with("\\."))) {
      ++at;
    } else if (text[at] == '"') {
      quoted = !quoted && (at == 0 || (at == 1 && text[0] == '.'));
    } else if (at > 0 && !quoted && (text[at] == '.' || text[at] == '[')) {
      return at;
    }
  }
  return text.size();
}

}  // namespace

KeyPattern::KeyPattern(std::string_view text, const Origin& origin) {
  // With `[0]` for each `[*]` it is a key path, and only the form of each step is left to tell.
  std::string path;
  std::vector<Form> forms;
  while (!text.empty()) {
    const std::string_view step = text.substr(0, end_of_first_step(text));
    text.remove_prefix(step.size());
    path += step == "[*]" ? "[0]" : step;
    const std::string_view key = step.substr(step.starts_with('.') ? 1 : 0);
    if (key.empty()) continue;
    const bool has_star = !key.starts_with('"') && key.find('*') != std::string_view::npos;
    forms.push_back(key == "[*]"  ? Form::any_item
                    : key == "**" ? Form::any_steps
                    : has_star    ? Form::key_glob
                                  : Form::literal);
  }
  for (PathStep& step : parse_key_path(path, origin))
    parts_.push_back({forms.at(parts_.size()), std::move(step)});
  find_first_wildcard(origin);
}

void KeyPattern::find_first_wildcard(const Origin& origin) {
  const auto is_literal = [](const Part& part) { return part.form == Form::literal; };
  literal_parts_ = static_cast<std::size_t>(std::ranges::find_if_not(parts_, is_literal) - parts_.begin());
  if (wild_parts().size() >= Progress().size())
    fail(format("a pattern may have {} steps from its first wildcard on", Progress().size() - 1), {origin});
}

bool KeyPattern::has_wildcard() const { return literal_parts_ < parts_.size(); }

KeyPath KeyPattern::literal_start() const {
  KeyPath path;
  for (const Part& part : std::span(parts_).first(literal_parts_)) path.push_back(part.step);
  return path;
}

KeyPattern KeyPattern::for_any_index() const {
  KeyPattern wider = *this;
  for (Part& part : wider.parts_) {
    if (part.step.index) part.form = Form::any_item;
  }
  wider.find_first_wildcard({});
  return wider;
}

KeyPattern::Progress KeyPattern::skip_any_steps(Progress progress) const {
  const std::span<const Part> parts = wild_parts();
  for (std::size_t at = 0; at < parts.size(); ++at) {
    if (progress[at] && parts[at].form == Form::any_steps) progress[at + 1] = true;
  }
  return progress;
}

KeyPattern::Progress KeyPattern::advance(Progress before, std::string_view key,
                                         std::optional<std::size_t> index) const {
  const std::span<const Part> parts = wild_parts();
  Progress after;
  for (std::size_t at = 0; at < parts.size(); ++at) {
    if (!before[at]) continue;
    const auto& [form, wanted] = parts[at];
    if (form == Form::any_steps) {
      after[at] = true;
    } else if (form == Form::literal    ? index == wanted.index && key == wanted.key
               : form == Form::any_item ? index.has_value()
                                        : !index && matches_stars(wanted.key, key)) {
      after[at + 1] = true;
    }
  }
  return skip_any_steps(after);
}

bool KeyPattern::matches(std::span<const PathStep> path) const {
  if (path.size() < literal_parts_ ||
      !std::ranges::equal(path.first(literal_parts_), std::span(parts_).first(literal_parts_), {}, {},
                          &Part::step))
    return false;
  Progress progress = skip_any_steps(1);
  for (const PathStep& step : path.subspan(literal_parts_))
    progress = advance(progress, step.key, step.index);
  return progress[wild_parts().size()];
}

class KeyPattern::Search {
 public:
  Search(const KeyPattern& pattern, const Visitor& visit, Barren* barren)
      : pattern_(pattern), visit_(visit), barren_(barren), end_(pattern.wild_parts().size()) {}

  /// Whether it found any.
  bool find_at(const Node& node, Progress progress) {
    const bool is_match = progress[end_];
    if (is_match) visit_(path(), node);
    progress.reset(end_);
    return (node.is_collection() && progress.any() && find_below(node, progress)) || is_match;
  }

 private:
  bool find_below(const Node& node, Progress progress) {
    if (barren_ != nullptr && barren_->find(node, progress.to_ullong()) != nullptr) return false;
    bool found = false;
    for (std::size_t at = 0; at < node.size; ++at) {
      way_.emplace_back(&node, at);
      found |= find_at(*node.child(at), node.is_list()
                                            ? pattern_.advance(progress, {}, at)
                                            : pattern_.advance(progress, node.entries()[at].key->text(), {}));
      way_.pop_back();
    }
    if (!found && barren_ != nullptr) barren_->add(node, true, progress.to_ullong());
    return found;
  }

  [[nodiscard]] KeyPath path() const {
    KeyPath path = pattern_.literal_start();
    for (const auto& [parent, at] : way_)
      path.push_back(parent->is_list() ? PathStep{{}, at}
                                       : PathStep{std::string(parent->entries()[at].key->text())});
    return path;
  }

  const KeyPattern& pattern_;
  const Visitor& visit_;
  Barren* barren_;
  std::size_t end_;
  std::vector<std::pair<const Node*, std::size_t>> way_;  ///< each parent, and a position in it
};

void KeyPattern::find_all(const Node& root, const Visitor& visit, Barren* barren) const {
  if (const Node* start = find_path(root, literal_start()))
    Search(*this, visit, barren).find_at(*start, skip_any_steps(1));
}

}  // namespace lamina
