#include "secrets/sought_texts.hpp"

#include <algorithm>
#include <iterator>

namespace lamina {
namespace {

constexpr std::size_t shortest_telling_part = 6;

}  // namespace

void SoughtTexts::add(std::string_view secret) {
  if (secret.size() >= shortest_telling_part) secrets_.emplace(secret);
}

std::vector<TextSpan> SoughtTexts::find_in(std::string_view text) const {
  std::vector<TextSpan> spans;
  for (std::size_t at = 0; !secrets_.empty() && at < text.size();) {
    const std::size_t size = secret_at(text.substr(at));
    if (size > 0) spans.push_back({at, at + size});
    at += std::max<std::size_t>(size, 1);
  }
  return spans;
}

std::size_t SoughtTexts::secret_at(std::string_view text) const {
  while (text.size() >= shortest_telling_part) {
    const auto next = secrets_.upper_bound(text);
    if (next == secrets_.begin()) break;
    // Any secret that starts the text also starts the nearest one before it.
    const std::string_view nearest = *std::prev(next);
    if (text.starts_with(nearest)) return nearest.size();
    text = text.substr(0, static_cast<std::size_t>(std::ranges::mismatch(text, nearest).in1 - text.begin()));
  }
  return 0;
}

}  // namespace lamina
