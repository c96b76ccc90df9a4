#include "model/hosts.hpp"

#include <algorithm>

#include "model/facts.hpp"
#include "value/build.hpp"

namespace lamina {

std::optional<std::size_t> HostSource::find(std::string_view wanted) const {
  for (std::size_t low = 0, high = size(); low < high;) {
    const std::size_t middle = low + (high - low) / 2;
    const int order = name(middle).compare(wanted);
    if (order == 0) return middle;
    order < 0 ? low = middle + 1 : high = middle;
  }
  return std::nullopt;
}

HostNames::HostNames(std::vector<std::string> names) : names_(std::move(names)) {
  std::sort(names_.begin(), names_.end());
  names_.erase(std::unique(names_.begin(), names_.end()), names_.end());
}

Host HostNames::host(std::size_t index) const {
  const auto arena = std::make_shared<Arena>();
  return {names_[index], {with_id(*arena, *make_mapping(*arena, {}), names_[index]), arena}};
}

}  // namespace lamina
