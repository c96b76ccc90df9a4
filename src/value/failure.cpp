#include "value/failure.hpp"

#include <algorithm>
#include <array>

#include "value/format.hpp"

namespace lamina {

Place::Place(const Origin& at, std::string label)
    : origin(at),
      label(std::move(label)),
      source(at.source != nullptr ? at.source->weak_from_this().lock() : nullptr) {}

Place place_in(std::string name, std::uint32_t line, std::uint32_t column) {
  const auto source = std::make_shared<Source>();
  source->name = std::move(name);
  return {{source.get(), line, column}};
}

std::string_view to_string(Severity severity) {
  constexpr auto names = std::to_array<std::string_view>({"error", "warning", "notice", "finding"});
  return names.at(static_cast<std::size_t>(severity));
}

Diagnostic make_finding(std::string_view rule, Place place, std::string message) {
  Diagnostic finding{.title = std::move(message), .severity = Severity::finding, .rule = std::string(rule)};
  finding.places.push_back(std::move(place));
  return finding;
}

void fail(Diagnostic diagnostic) {
  std::erase_if(diagnostic.places, [](const Place& place) { return place.source == nullptr; });
  throw Failure({std::move(diagnostic)});
}

void fail(std::string title, std::vector<Place> places, std::string hint) {
  fail(Diagnostic{std::move(title), std::move(places), std::move(hint)});
}

std::string identity(const Diagnostic& diagnostic) {
  std::string text;
  for (const Place& place : diagnostic.places) {
    // Padded, so that sorting by identity sorts by line.
    text += format("{}\n{:09}:{:09}\n{}\n", place.source ? place.source->name : "", place.origin.line,
                   place.origin.column, place.label);
  }
  text += diagnostic.title + '\n' + diagnostic.hint;
  for (const std::string& note : diagnostic.notes) text += '\n' + note;
  return text;
}

void Warnings::add(Diagnostic warning) {
  if (warning.severity == Severity::error) warning.severity = Severity::warning;
  std::string key = identity(warning);
  const std::lock_guard lock(mutex_);
  by_identity_.emplace(std::move(key), std::move(warning));
}

std::vector<Diagnostic> Warnings::take() {
  const std::lock_guard lock(mutex_);
  std::vector<Diagnostic> all;
  for (auto& [key, warning] : by_identity_) all.push_back(std::move(warning));
  by_identity_.clear();
  return all;
}

}  // namespace lamina
