#include "frontends/helm/set_options.hpp"

#include <algorithm>
#include <charconv>

#include "frontends/helm/release.hpp"
#include "read/encoding.hpp"
#include "value/format.hpp"
#include "value/text.hpp"

namespace lamina::helm {
namespace {

constexpr std::size_t most_dots = 30;
constexpr std::int64_t highest_index = 65536;

std::optional<std::int64_t> parse_integer(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::int64_t number = 0;
  const char* const first = text.data();
  const auto [end, error] = std::from_chars(first, first + text.size(), number);
  return error == std::errc{} && end == first + text.size() ? std::optional(number) : std::nullopt;
}

/// No message quotes the text, where what looks like a key may be the rest of a password.
class OptionReader {
 public:
  explicit OptionReader(const Assignment& option)
      : rest_(option.text),
        is_string_(option.is_string),
        source_(make_source(is_string_ ? "--set-string" : "--set", "")),
        origin_{source_.get()} {
    arena_->keep(source_);
    try {
      check_utf8(*make_source("", option.text));
    } catch (const Failure&) {
      reject("it is not UTF-8");
    }
  }

  void read(std::vector<SetOptions::Pair>& pairs) {
    while (!rest_.empty()) {
      KeyPath path = key();
      const bool is_cut_short = rest_.empty();
      pairs.push_back({std::move(path), document_of(source_->name, {value(), arena_}), is_cut_short});
    }
  }

 private:
  KeyPath key() {
    KeyPath path;
    for (std::size_t dots = 0; dots <= most_dots; ++dots) {
      path.push_back({until("=[,.")});
      if (path.back().key.empty()) reject("a key is empty");
      while (stop_ == '[' && path.size() < limits::nesting) {
        const std::optional<std::int64_t> index = parse_integer(until("]"));
        if (!index || *index < 0 || *index > highest_index || stop_ != ']')
          reject(format("an index must be a number from 0 to {}", highest_index));
        path.push_back({.index = *index});
        if (!until("[.=").empty()) reject("expected `=`, `.` or `[` after an index");
      }
      if (stop_ == '=') return path;
      if (stop_ != '.') reject("a key has no value", "write KEY=VALUE, and `\\,` for a comma in a value");
    }
    reject(format("a key has more than {} dots", most_dots));
  }

  const Node* value() {
    if (!rest_.starts_with('{')) return scalar(until(","));
    rest_.remove_prefix(1);
    std::vector<const Node*> items;
    do {
      items.push_back(scalar(until(",}")));
    } while (stop_ == ',');
    if (stop_ != '}') reject("a list has no closing `}`");
    if (rest_.starts_with(',')) rest_.remove_prefix(1);
    return make_list(*arena_, items, origin_);
  }

  const Node* scalar(std::string text) {
    const std::string word = in_lower_case(text);
    const std::optional<std::int64_t> number = parse_integer(text);
    Kind kind = Kind::string;
    if (!is_string_ && (word == "true" || word == "false" || word == "null")) {
      kind = word == "null" ? Kind::null : Kind::boolean;
      text = word;
    } else if (!is_string_ && number && (text == "0" || !text.starts_with('0'))) {
      kind = Kind::integer;
      text = std::to_string(*number);
    }
    Node* node = make_scalar(*arena_, kind, text, origin_);
    node->dialect = Dialect::helm;
    return node;
  }

  /// Takes the text up to a stop, and the stop. A backslash escapes any character.
  std::string until(std::string_view stops) {
    std::string text;
    for (stop_ = '\0'; !rest_.empty() && stop_ == '\0'; rest_.remove_prefix(1)) {
      if (stops.find(rest_.front()) != std::string_view::npos) {
        stop_ = rest_.front();
      } else if (rest_ != "\\") {
        if (rest_.front() == '\\') rest_.remove_prefix(1);
        text += rest_.front();
      }
    }
    return text;
  }

  [[noreturn]] void reject(std::string_view why, std::string hint = {}) const {
    fail(format("Helm cannot read this {}: {}", source_->name, why), {}, std::move(hint));
  }

  std::string_view rest_;
  bool is_string_;
  std::shared_ptr<const Source> source_;
  Origin origin_;
  std::shared_ptr<Arena> arena_ = std::make_shared<Arena>(Arena::Use::shared);
  char stop_ = '\0';
};

/// Makes a pair into a layer. Lists do not merge, so one that it reaches into is copied whole.
class PairLayer {
 public:
  PairLayer(Arena& arena, const SetOptions::Pair& pair)
      : arena_(arena), pair_(pair), origin_(pair.value->root->origin) {}

  const Node* over(const Node* below, std::size_t depth, bool is_in_list) {
    if (depth == pair_.key.size()) return pair_.value->root;
    const PathStep& step = pair_.key[depth];
    const Kind kind = step.index ? Kind::list : Kind::mapping;
    if (below != nullptr && below->kind != kind) {
      const bool is_item = pair_.key[depth - 1].index.has_value();
      if (!is_item || (step.index && !below->is_null())) reject(*below, depth);
      below = nullptr;
    }
    const bool copies = below != nullptr && (is_in_list || step.index);
    Draft result = copies ? Draft(arena_, *below) : Draft(arena_, kind);
    result.node()->origin = origin_;
    const Node* old = below != nullptr ? find_step(*below, step) : nullptr;
    const Node* value = over(old, depth + 1, is_in_list || step.index);
    if (!step.index) {
      result.set(make_key(arena_, step.key, origin_), value);
    } else if (old != nullptr || !pair_.is_cut_short || pair_.key.back().index) {  // Helm loses `a[0].b=`
      while (result.node()->size <= *step.index)
        result.push_back(make_scalar(arena_, Kind::null, "null", origin_));
      result.items()[*step.index] = value;
    }
    return result.seal();
  }

 private:
  [[noreturn]] void reject(const Node& below, std::size_t depth) const {
    fail(format("{} cannot reach into `{}`, which is {}", origin_.source->name,
                to_string(std::span(pair_.key).first(depth)), describe(below)),
         {below.origin}, "Helm refuses that; give the new value in a file");
  }

  Arena& arena_;
  const SetOptions::Pair& pair_;
  Origin origin_;
};

}  // namespace

SetOptions::SetOptions(const std::vector<Assignment>& assignments) {
  // Every `--set-string` beats every `--set`.
  for (const bool is_string : {false, true}) {
    for (const Assignment& assignment : assignments) {
      if (assignment.is_string == is_string) OptionReader(assignment).read(pairs_);
    }
  }
}

void SetOptions::choose(Chooser& chooser) const {
  if (pairs_.empty()) return;
  Arena& arena = *chooser.selection.arena;
  Fold given(arena, merge_given(arena, values_of(chooser.selection.layers)));
  for (const Pair& pair : pairs_) {
    const Operand operand{PairLayer(arena, pair).over(given.result(), 0, false), Rules::merging};
    given.add(operand);
    arena.keep(pair.value);
    chooser.add({.operand = operand, .file = pair.value});
  }
}

}  // namespace lamina::helm
