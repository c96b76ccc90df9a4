#include "model/near_misses.hpp"

#include <algorithm>
#include <mutex>

#include "read/glob.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_remembered_listings = 4096;
constexpr std::size_t bytes_of_a_name = 192;

bool is_word_byte(char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c & 0x80) != 0; }

}  // namespace

std::string loose_spelling(std::string_view text) {
  std::string loose;
  bool follows_space = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_no_break_space = text.substr(at).starts_with("\u00A0");
    if (is_no_break_space || std::string_view(" \t\r\n").find(text[at]) != std::string_view::npos) {
      at += is_no_break_space ? 1 : 0;
      follows_space = true;
      continue;
    }
    const char c = text[at] >= 'A' && text[at] <= 'Z' ? static_cast<char>(text[at] - 'A' + 'a') : text[at];
    if (follows_space && !loose.empty() && is_word_byte(loose.back()) && is_word_byte(c)) loose += ' ';
    follows_space = false;
    loose += c;
  }
  return loose.ends_with(".yml") ? with_other_yaml_ending(loose) : loose;
}

std::shared_ptr<const NearMisses::Listing> NearMisses::listing(const std::string& folder,
                                                               const Origin& asked_at) const {
  {
    const std::shared_lock lock(mutex_);
    if (const auto known = listings_.find(folder); known != listings_.end()) return known->second;
  }
  const FileName place = workspace_.locate(join_path(folder, "."));
  if (!workspace_.allows(place.path) || workspace_.files().kind(place.path) != FileKind::folder)
    return nullptr;
  auto names = workspace_.recall<Listing>(place, "loose spellings", [&] {
    const auto made = std::make_shared<Listing>();
    const std::vector<FolderEntry> entries = workspace_.list(place, asked_at);
    for (const FolderEntry& entry : entries) made->emplace(loose_spelling(entry.name), entry);
    return Made<Listing>{made, (entries.size() + 1) * bytes_of_a_name};
  });
  const std::lock_guard lock(mutex_);
  if (listings_.size() < most_remembered_listings) listings_.emplace(folder, names);
  return names;
}

std::optional<std::string> NearMisses::respell(std::string_view name, FileKind kind, bool is_glob,
                                               const Origin& asked_at) const {
  std::string folder(folder_of(name));
  if (folder == name) return std::nullopt;
  auto names = listing(folder, asked_at);
  if (names == nullptr) {
    std::optional<std::string> near = respell(folder, FileKind::folder, is_glob, asked_at);
    if (!near || (names = listing(*near, asked_at)) == nullptr) return std::nullopt;
    folder = std::move(*near);
  }
  const std::string wanted = loose_spelling(base_name(name));
  const bool is_pattern = is_glob && wanted.find_first_of("*?[\\") != std::string::npos;
  const auto [first, last] =
      is_pattern ? std::pair(names->begin(), names->end()) : names->equal_range(wanted);
  const auto found = std::find_if(first, last, [&](const auto& entry) {
    return entry.second.kind == kind && (!is_pattern || matches_file_name(wanted, entry.first));
  });
  return found != last ? std::optional(join_path(folder, found->second.name)) : std::nullopt;
}

std::optional<FileName> NearMisses::respelled(std::string_view name, bool is_glob,
                                              const Origin& asked_at) const {
  const std::optional<std::string> near = respell(name, FileKind::file, is_glob, asked_at);
  return near ? std::optional(workspace_.locate(*near)) : std::nullopt;
}

std::optional<FileName> NearMisses::misspelled(std::string_view name, std::string_view fact,
                                               const Origin& asked_at) const {
  // The slip is in the first part of the name that does not exist.
  std::string_view start = name;
  std::shared_ptr<const Listing> names;
  while ((names = listing(std::string(folder_of(start)), asked_at)) == nullptr) {
    if (folder_of(start) == start) return std::nullopt;
    start = folder_of(start);
  }
  const std::string part = loose_spelling(base_name(start));
  const std::string typed = loose_spelling(fact);
  const std::size_t at = part.find(typed);
  if (at == std::string::npos) return std::nullopt;
  const std::string_view before = std::string_view(part).substr(0, at);
  const std::string_view after = std::string_view(part).substr(at + typed.size());
  for (const auto& [loose, entry] : *names) {
    if (loose.size() <= before.size() + after.size() || !loose.starts_with(before) || !loose.ends_with(after))
      continue;
    if (!is_likely_slip(typed, std::string_view(loose).substr(at, loose.size() - at - after.size())))
      continue;
    const std::string near = join_path(folder_of(start), entry.name) + std::string(name.substr(start.size()));
    const std::vector<FileName> matches = workspace_.glob(is_glob(near) ? near : escape_glob(near), asked_at);
    if (!matches.empty()) return matches.front();
  }
  return std::nullopt;
}

std::optional<Diagnostic> NearMisses::finding(std::string_view name, const Node& fact, bool is_host_name,
                                              const Origin& asked_at) const {
  std::optional<FileName> near = respelled(name, false, asked_at);
  if (!near && !is_host_name) near = misspelled(name, fact.text(), asked_at);
  return near ? std::optional(missing_layer(name, *near, fact, asked_at)) : std::nullopt;
}

Diagnostic missing_layer(std::string_view name, const FileName& near, const Node& fact,
                         const Origin& asked_at) {
  const Origin& at = fact.origin.source != nullptr ? fact.origin : asked_at;
  if (fact.has(secret))
    return make_finding(missing_layer_rule, at,
                        "this fact narrowly misses a layer's file; check its spelling");
  return make_finding(
      missing_layer_rule, at,
      format("there is no {}, but there is {}; correct the fact or the file's name", name, near.name));
}

}  // namespace lamina
