#include "report/diff/hidden_scalars.hpp"

#include "secrets/guess.hpp"
#include "value/build.hpp"

namespace lamina {
namespace {

// Shorter texts are equal by chance.
constexpr std::size_t shortest_telling_scalar = 4;

bool is_telling(const Node& value) {
  return (value.kind == Kind::string || value.is_number()) && value.size >= shortest_telling_scalar;
}

}  // namespace

void HiddenScalars::add(const Node& value, const Node& shown) {
  if (&shown == &value) return;
  if (value.is_collection()) {
    for (std::size_t at = 0; at < value.size; ++at)
      add(*value.child(at), shown.kind == value.kind ? *shown.child(at) : shown);
  } else if (is_telling(value) && shown.is_scalar() && shown.text() != value.text()) {
    shown_texts_.try_emplace(value.text(), shown.text());
    if (shown.text() == hidden_text) add_secret(value.text());
    for (const TextSpan span : find_secrets(value.text())) add_secret(span.of(value.text()));
  }
}

void HiddenScalars::add_secret(std::string_view text) {
  shown_texts_[text] = hidden_text;
  sought_in_strings_.add(text);
}

const Node* HiddenScalars::hide_in(const Node& value, const Node& shown) const {
  if (shown_texts_.empty()) return &shown;
  if (!value.is_collection()) return hide_scalar(value, shown);
  if (shown.kind != value.kind) return &shown;
  return with_children(arena_, shown,
                       [&](std::size_t at) { return hide_in(*value.child(at), *shown.child(at)); });
}

const Node* HiddenScalars::hide_scalar(const Node& value, const Node& shown) const {
  if (!is_telling(value) || shown.text() == hidden_text) return &shown;
  std::string_view text = shown.text();
  if (const auto known = shown_texts_.find(value.text());
      known != shown_texts_.end() && known->second != text)
    text = text == value.text() ? known->second : hidden_text;  // if each hides a part, neither part may show
  TextSpans spans;
  if (value.kind == Kind::string) spans = sought_in_strings_.find_in(text);
  if (spans.empty() && text == shown.text()) return &shown;
  return make_string(arena_, replace_spans(text, std::move(spans), hidden_text), shown.origin);
}

}  // namespace lamina
