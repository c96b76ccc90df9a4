#include "model/hosts.hpp"

#include <algorithm>

#include "model/facts.hpp"
#include "value/build.hpp"
#include "value/format.hpp"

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

const Node& FactsFormat::facts_in(const Node& written, const Source* whole_file, bool is_guarded) const {
  if (whole_file != nullptr && written.is_null() && !may_be_empty && is_guarded) {
    fail(format("{} holds no facts", whole_file->name), {},
         "the command that wrote it may have failed; for a host without facts, write `{}`");
  }
  return unwrap(written, whole_file != nullptr);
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
