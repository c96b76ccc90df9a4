#include "model/misread.hpp"

#include <algorithm>

#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/steering.hpp"

namespace lamina {
namespace {

/// Visits what was typed, so not what an alias stands for.
template <typename Visit>
void visit_typed(const Node& node, const Node* key, const Visit& visit) {
  if (node.has(aliased)) return;
  visit(node, key);
  if (node.is_mapping()) {
    for (const Entry& entry : node.entries()) {
      visit_typed(*entry.key, nullptr, visit);
      visit_typed(*entry.value, entry.key, visit);
    }
  } else if (node.is_list() || node.kind == Kind::include_list) {
    for (const Node* item : node.items()) visit_typed(*item, nullptr, visit);
    for (const Node* omit : steering_of(node).all.omits) visit_typed(*omit, nullptr, visit);
  }
}

bool has_text(const Node& node) { return !node.is_collection() && node.kind != Kind::include_list; }

bool loses_comment(std::string_view typed, const Node& written) {
  const bool is_document = written.is_collection() && typed.find('\n') != std::string_view::npos;
  if (is_document) return false;
  std::size_t kept = 0;
  visit_typed(written, nullptr, [&](const Node& node, const Node*) {
    kept += has_text(node) ? count_bytes(node.text(), '#') : 0;
  });
  return kept < count_bytes(typed, '#');
}

bool holds_second_assignment(const Node& written) {
  if (written.style != Style::plain || !written.is_scalar() || !written.tag().empty()) return false;
  const std::string_view text = written.text();
  for (std::size_t comma = text.find(','); comma != std::string_view::npos;) {
    const std::size_t start = text.find_first_not_of(' ', comma + 1);
    const std::size_t end = text.find_first_of("=, ", start);
    if (end != std::string_view::npos && end > start && text[end] == '=') return true;
    comma = text.find(',', end);
  }
  return false;
}

/// A key in braces that has no colon after it.
bool has_lone_key(std::string_view typed, const Node& written) {
  if (written.tag() == "!!set") return false;
  bool found = false;
  visit_typed(written, nullptr, [&](const Node& value, const Node* key) {
    if (key == nullptr || !value.is_blank() || found) return;
    const std::string_view name = key->text();
    found = true;
    for (auto at = typed.find(name); found && at != std::string_view::npos; at = typed.find(name, at + 1)) {
      const std::size_t next = typed.find_first_not_of("\"' ", at + name.size());
      found = next == std::string_view::npos || typed[next] != ':';
    }
  });
  return found;
}

/// `-`, `|`, `!`, `---` or `word:`: punctuation that YAML takes for the start of something empty.
bool is_stray_indicator(std::string_view typed, const Node& written) {
  if (written.is_collection()) {
    const bool is_block = typed.find_first_of("[{\n") == std::string_view::npos;
    return is_block && written.size == 1 && written.child(0)->is_blank();
  }
  if (!written.is_scalar()) return false;
  if (typed.starts_with("--- ") || typed.starts_with("! ")) return true;
  return written.size == 0 && !typed.starts_with("!!") && typed.find_first_of("-.|>!") == 0;
}

}  // namespace

void reject_misread(const Source& option, const Node& written) {
  const std::size_t start = option.text.find_first_not_of(" \t", option.value_offset);
  if (start == std::string::npos) return;
  const std::string_view typed = std::string_view(option.text).substr(start);
  const auto refuse = [&](std::string_view why, std::string hint = {}) {
    fail(format("the value of this {} {}", option.name, why), {origin_at(option, start)}, std::move(hint));
  };
  if (loses_comment(typed, written))
    refuse("is cut short, since YAML reads its `#` as a comment",
           "put it in quotes, as in 'colour=\"#fff\"'");
  if (written.has(anchored)) refuse("starts with `&`, which YAML reads as an anchor");
  if (holds_second_assignment(written))
    refuse("looks like several assignments", format("give each its own {}", option.name));
  if (is_stray_indicator(typed, written)) refuse("holds a character that YAML reads as a marker");
  if (has_lone_key(typed, written))
    refuse("has a key without a value, since braces make a mapping", "write [x, y] for a list, or {x: 1}");
}

}  // namespace lamina
