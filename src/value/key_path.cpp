#include "value/key_path.hpp"

#include <algorithm>
#include <charconv>

#include "value/build.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/limits.hpp"
#include "value/suggest.hpp"

namespace lamina {
namespace {

void append_key(std::string& text, std::string_view key) {
  if (!key.empty() && key.find_first_of(".[\"=*") == std::string_view::npos && key.back() != '\\') {
    text += key;
    return;
  }
  text += '"';
  for (const char c : key) {
    if (c == '"' || c == '\\') text += '\\';
    text += c;
  }
  text += '"';
}

std::string near_key_hint(const Node& mapping, std::span<const PathStep> path, std::size_t missing) {
  // A key that holds dots is easily typed without its quotes.
  KeyPath joined(path.begin(), path.begin() + static_cast<std::ptrdiff_t>(missing) + 1);
  for (const PathStep& step : path.subspan(missing + 1)) {
    joined.back().key += '.' + step.key;
    if (mapping.find(joined.back().key) != nullptr) return format("did you mean `{}`?", to_string(joined));
  }
  std::vector<std::string_view> keys;
  for (const Entry& entry : mapping.entries()) {
    if (!is_copied_key(*entry.key)) keys.push_back(entry.key->text());
  }
  return did_you_mean(path[missing].key, keys);
}

}  // namespace

KeyPathReader::KeyPathReader(std::string_view text, const Origin& origin)
    : text_(text), rest_(text), origin_(origin) {
  if (rest_.empty()) reject("it is empty");
  take('.');
}

const PathStep* KeyPathReader::next() {
  if (rest_.empty()) return nullptr;
  if (count_ > limits::nesting)
    fail(format("a key path is longer than the nesting limit of {} levels", limits::nesting), {origin_});
  step_.key.clear();
  step_.index.reset();
  if (take('[')) {
    step_.index = index();
  } else if (count_ == 0 || take('.')) {
    take('"') ? quoted_key() : bare_key();
  } else {
    reject("expected `.` or `[`");
  }
  ++count_;
  return &step_;
}

bool KeyPathReader::take(char c) {
  if (!rest_.starts_with(c)) return false;
  rest_.remove_prefix(1);
  return true;
}

std::size_t KeyPathReader::index() {
  std::size_t value = 0;
  const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
  rest_.remove_prefix(end - rest_.data());
  if (error != std::errc{} || !take(']')) reject("expected a number from 0 and `]` after `[`");
  return value;
}

void KeyPathReader::bare_key() {
  while (true) {
    const std::string_view part = rest_.substr(0, rest_.find_first_of(".["));
    step_.key += part;
    rest_.remove_prefix(part.size());
    if (!part.ends_with('\\') || !take('.')) break;
    step_.key.back() = '.';
  }
  if (step_.key.empty()) reject("a key is missing beside a dot");
}

void KeyPathReader::quoted_key() {
  while (!take('"')) {
    if (rest_.starts_with("\\\"") || rest_.starts_with("\\\\")) rest_.remove_prefix(1);
    if (rest_.empty()) reject("a quote is not closed");
    step_.key += rest_.front();
    rest_.remove_prefix(1);
  }
}

// Text from a file is left to the excerpt, which knows whether it is secret.
void KeyPathReader::reject(std::string_view why) const {
  fail(origin_.source != nullptr ? format("bad key path: {}", why)
                                 : format("bad key path `{}`: {}", text_, why),
       {origin_}, R"(write a.b[0].c, with ."x.y" for a key that holds a dot, and . for the root)");
}

KeyPath parse_key_path(std::string_view text, const Origin& origin) {
  KeyPath path;
  KeyPathReader reader(text, origin);
  while (const PathStep* step = reader.next()) path.push_back(*step);
  return path;
}

std::size_t find_outside_quotes(std::string_view text, char stop) {
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (quoted && text[at] == '\\') {
      ++at;
    } else if (text[at] == '"') {
      quoted = !quoted;
    } else if (!quoted && text[at] == stop) {
      return at;
    }
  }
  return std::string_view::npos;
}

std::string to_string(std::span<const PathStep> path) {
  std::string text;
  for (const PathStep& step : path) {
    if (step.index) {
      text += format("[{}]", *step.index);
    } else {
      if (!text.empty()) text += '.';
      append_key(text, step.key);
    }
  }
  return text.empty() ? "." : text;
}

bool leads_to(std::span<const PathStep> parent, std::span<const PathStep> path) {
  return std::ranges::mismatch(parent, path).in1 == parent.end();
}

bool has_index(std::span<const PathStep> path) {
  return std::any_of(path.begin(), path.end(), [](const PathStep& step) { return step.index.has_value(); });
}

bool is_copied_key(const Node& key) { return key.has(aliased) || key.is_computed(); }

std::string_view name_of(const Node& key) {
  if (!is_copied_key(key)) return key.text();
  return key.is_computed() ? "<interpolated>" : "<alias>";
}

const Node* find_step(const Node& parent, const PathStep& step) {
  if (!step.index) return parent.find(step.key);
  return parent.is_list() && *step.index < parent.size ? parent.items()[*step.index] : nullptr;
}

const Node* find_path(const Node& root, std::span<const PathStep> path) {
  const Node* node = &root;
  for (const PathStep& step : path) {
    node = find_step(*node, step);
    if (node == nullptr) break;
  }
  return node;
}

std::string missing_key_hint(const Node& root, std::span<const PathStep> path) {
  const Node* parent = &root;
  for (std::size_t at = 0; at < path.size(); ++at) {
    if (const Node* child = find_step(*parent, path[at])) {
      parent = child;
      continue;
    }
    if (parent->is_mapping() && !path[at].index) return near_key_hint(*parent, path, at);
    const std::string where = to_string(path.first(at));
    if (!parent->is_list()) return format("`{}` is {}", where, describe(*parent));
    return format("`{}` is a list of {}; its items are counted from [0]", where, parent->size);
  }
  return {};
}

const Node* nest_under(Arena& arena, std::span<const PathStep> path, const Node* value,
                       const Origin& origin) {
  check_limits(value->values, value->bytes, value->depth + path.size(), origin);
  for (auto step = path.rbegin(); step != path.rend(); ++step) {
    const Entry entry{make_key(arena, step->key, origin), value};
    value = make_mapping(arena, {&entry, 1}, origin);
  }
  return value;
}

}  // namespace lamina
