#include "frontends/borgmatic/constants.hpp"

#include <algorithm>
#include <set>

#include "merge/fold.hpp"
#include "read/python.hpp"
#include "value/expression.hpp"
#include "value/format.hpp"
#include "value/text.hpp"

namespace lamina::borgmatic {
namespace {

/// The keys of a mapping in the order of borgmatic's dict: those of each `<<` source, sorted, then the
/// others. It fills in the constants themselves when it comes to them, so this decides whether a value sees
/// one that is made from another before or after that.
class KeyOrder {
 public:
  /// The `<<` of `outer`, if any, are not the mapping's own.
  KeyOrder(const Node& mapping, const Node* composed, const KeyOrder* outer) : outer_(outer) {
    if (composed != nullptr) add_sources(*composed);
    add_sorted(mapping);
  }

  [[nodiscard]] const std::vector<const Node*>& keys() const { return keys_; }

 private:
  void add_sources(const Node& merged) {
    if (merged.sources() == nullptr) return;
    for (const Operand& operand : merged.sources()->operands) {
      if (operand.via.source == nullptr) {
        if (operand.value->origin.source == merged.origin.source) add_sources(*operand.value);
      } else if (outer_ == nullptr || std::ranges::count(outer_->merge_keys_, operand.via) == 0) {
        if (merge_keys_.empty() || merge_keys_.back() != operand.via) merge_keys_.push_back(operand.via);
        add_sorted(*operand.value);
      }
    }
  }

  void add_sorted(const Node& mapping) {
    const auto first = std::ssize(keys_);
    for (const auto& [key, value] : mapping.entries()) {
      if (known_.insert(key->text()).second) keys_.push_back(key);
    }
    std::ranges::sort(keys_.begin() + first, keys_.end(), {}, &Node::text);
  }

  const KeyOrder* outer_;
  std::vector<Origin> merge_keys_;
  std::set<std::string_view> known_;
  std::vector<const Node*> keys_;
};

/// `{name}`, with or without a backslash before either brace.
struct Placeholder {
  std::size_t begin;
  std::size_t end;
  std::string_view name;
  bool is_escaped;  ///< on both sides
};

std::optional<Placeholder> find_placeholder(std::string_view text) {
  for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{', open + 1)) {
    std::size_t close = open + 1;
    while (close < text.size() && is_name_byte(text[close])) ++close;
    const std::string_view name = text.substr(open + 1, close - open - 1);
    const bool escapes_open = open > 0 && text[open - 1] == '\\';
    const bool escapes_close = text.substr(close).starts_with("\\}");
    if (name.empty() || !(escapes_close || text.substr(close).starts_with('}'))) continue;
    return Placeholder{open - (escapes_open ? 1 : 0), close + (escapes_close ? 2 : 1), name,
                       escapes_open && escapes_close};
  }
  return std::nullopt;
}

/// As Python's `shlex.quote`.
std::string shell_quoted(std::string_view text) {
  constexpr std::string_view safe =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:,./-";
  if (!text.empty() && text.find_first_not_of(safe) == std::string_view::npos) return std::string(text);
  return format("'{}'", replaced(text, "'", R"('"'"')"));
}

bool holds_commands(const Node& key) {
  const std::string_view name = key.text();
  return name.starts_with("before_") || name.starts_with("after_") || name == "on_error" || name == "run";
}

class Substitution {
 public:
  Substitution(Arena& arena, const Node& constants) : arena_(arena), constants_(arena, constants) {}

  const Node* apply_to_job(const Node& job, const Node& composed) {
    Draft result(arena_, job);
    const KeyOrder order(job, &composed, nullptr);
    for (const Node* key : order.keys()) {
      if (key->text() != "constants") {
        apply_at(result, *key);
        continue;
      }
      const Node* written = composed.find(*key);
      const bool is_own = written != nullptr && written->origin.source == composed.origin.source;
      const KeyOrder names(*constants_.node(), is_own ? written : nullptr, &order);
      for (const Node* name : names.keys()) apply_at(constants_, *name);
      result.set(key, constants_.seal());
    }
    return result.seal();
  }

 private:
  void apply_at(Draft& mapping, const Node& key) {
    if (Entry* entry = mapping.find(key)) entry->value = apply(*entry->value, holds_commands(key));
  }

  const Node* apply(const Node& value, bool is_command) {
    if (value.kind == Kind::string) return fill(value, is_command);
    std::optional<Draft> result;
    for (std::size_t at = 0; value.is_collection() && at < value.size; ++at) {
      const Node* child = apply(
          *value.child(at), is_command || (value.is_mapping() && holds_commands(*value.entries()[at].key)));
      if (child == value.child(at)) continue;
      if (!result) result.emplace(arena_, value);
      (value.is_list() ? result->items()[at] : result->entries()[at].value) = child;
    }
    return result ? result->seal() : &value;
  }

  const Node* fill(const Node& string, bool is_command) {
    std::string text;
    std::size_t literal_start = 0;
    Expression expression;
    std::vector<const Node*> used;
    std::string_view rest = string.text();
    while (const std::optional<Placeholder> found = find_placeholder(rest)) {
      const Node* constant = found->is_escaped ? nullptr : constants_.node()->find(found->name);
      if (constant != nullptr && !constant->is_null()) {
        text += rest.substr(0, found->begin);
        expression.parts.push_back(
            {text.substr(literal_start), Reference{{{"constants"}, {std::string(found->name)}}}});
        used.push_back(constant);
        text += is_command ? shell_quoted(python_str(*constant)) : python_str(*constant);
        check_limits(++placeholders_, bytes_ + text.size(), 0, string.origin);
        literal_start = text.size();
      } else if (found->is_escaped && !is_command) {
        text.append(rest.substr(0, found->begin)).append("{").append(found->name) += '}';
      } else {
        text += rest.substr(0, found->end);
      }
      rest.remove_prefix(found->end);
    }
    const bool is_plain = rest.size() == string.size;
    if (!is_plain) text += rest;
    Node* result = coerced(is_plain ? rest : text, string.origin);
    if (result == nullptr && used.empty() && (is_plain || text == string.text())) return &string;
    if (result == nullptr) result = make_string(arena_, text, string.origin);
    bytes_ += result->size;
    result->flags |= string.flags & (secret | holds_marks);
    if (used.empty()) return result;
    if (literal_start < text.size()) expression.parts.push_back({text.substr(literal_start)});
    return derive(*result, std::move(expression), used);
  }

  /// Null if it stays a string.
  Node* coerced(std::string_view text, const Origin& origin) {
    if (const auto digits = python_int(text)) return make_scalar(arena_, Kind::integer, *digits, origin);
    if (text == "true" || text == "True") return make_scalar(arena_, Kind::boolean, "true", origin);
    if (text == "false" || text == "False") return make_scalar(arena_, Kind::boolean, "false", origin);
    return nullptr;
  }

  const Node* derive(Node& result, Expression expression, std::span<const Node* const> used) {
    Extra& extra = edit_extra(arena_, result);
    extra.expression = arena_.make(std::move(expression));
    extra.made_from = arena_.copy(used);
    result.flags |= holds_marks;
    for (const Node* constant : used) result.flags |= constant->flags & secret;
    return &result;
  }

  Arena& arena_;
  Draft constants_;
  std::size_t placeholders_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

const Node* apply_constants(Arena& arena, const Node& job, const Node& composed) {
  const Node* constants = job.find("constants");
  if (constants == nullptr || !constants->is_mapping() || constants->size == 0) return &job;
  return Substitution(arena, *constants).apply_to_job(job, composed);
}

void note_copied_constants(const Node& value, Selection& selection, std::string_view key) {
  for (std::size_t at = 0; value.is_collection() && at < value.size; ++at)
    note_copied_constants(*value.child(at), selection,
                          value.is_list() ? key : value.entries()[at].key->text());
  const auto found = value.kind == Kind::string ? find_placeholder(value.text()) : std::nullopt;
  if (found && found->end - found->begin == value.size) selection.interpolated_keys.emplace(found->name, key);
}

}  // namespace lamina::borgmatic
