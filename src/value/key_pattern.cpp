#include "value/key_pattern.hpp"

#include <algorithm>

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
}

bool KeyPattern::has_wildcard() const { return literal_start().size() < parts_.size(); }

KeyPath KeyPattern::literal_start() const {
  KeyPath path;
  for (const Part& part : parts_) {
    if (part.form != Form::literal) break;
    path.push_back(part.step);
  }
  return path;
}

KeyPattern KeyPattern::for_any_index() const {
  KeyPattern wider = *this;
  for (Part& part : wider.parts_) {
    if (part.step.index) part.form = Form::any_item;
  }
  return wider;
}

void KeyPattern::skip_any_steps(Progress& progress) const {
  for (std::size_t at = 0; at < parts_.size(); ++at) {
    if (progress[at] && parts_[at].form == Form::any_steps) progress[at + 1] = true;
  }
}

KeyPattern::Progress KeyPattern::start() const {
  Progress progress(parts_.size() + 1);
  progress[0] = true;
  skip_any_steps(progress);
  return progress;
}

KeyPattern::Progress KeyPattern::advance(const Progress& before, const PathStep& step) const {
  Progress after(before.size());
  for (std::size_t at = 0; at < parts_.size(); ++at) {
    if (!before[at]) continue;
    const auto& [form, wanted] = parts_[at];
    if (form == Form::any_steps) {
      after[at] = true;
    } else if (form == Form::literal    ? step == wanted
               : form == Form::any_item ? step.index.has_value()
                                        : !step.index && matches_stars(wanted.key, step.key)) {
      after[at + 1] = true;
    }
  }
  skip_any_steps(after);
  return after;
}

bool KeyPattern::matches(std::span<const PathStep> path) const {
  Progress progress = start();
  for (const PathStep& step : path) progress = advance(progress, step);
  return progress.back();
}

void KeyPattern::find_all(const Node& root,
                          const std::function<void(const KeyPath&, const Node&)>& visit) const {
  KeyPath path;
  find_below(root, start(), path, visit);
}

void KeyPattern::find_below(const Node& node, const Progress& progress, KeyPath& path,
                            const std::function<void(const KeyPath&, const Node&)>& visit) const {
  if (progress.back()) visit(path, node);
  const auto last = std::prev(progress.end());
  if (!node.is_collection() || std::find(progress.begin(), last, true) == last) return;
  for (std::size_t at = 0; at < node.size; ++at) {
    path.push_back(node.is_list() ? PathStep{{}, at} : PathStep{std::string(node.entries()[at].key->text())});
    find_below(*node.child(at), advance(progress, path.back()), path, visit);
    path.pop_back();
  }
}

}  // namespace lamina
