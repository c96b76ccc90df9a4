#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "schema/fault.hpp"

namespace lamina::schema {
namespace {

constexpr std::size_t most_parts_searched = 1000;
constexpr std::size_t most_branches_compared = 200;

/// A gathered fault is judged by its first part.
const Fault& first_part(const Fault& fault) {
  return fault.alternatives.empty() ? fault : fault.alternatives.front();
}

bool wants_certain_values(const Fault& fault) {
  return first_part(fault).keyword == "enum" || first_part(fault).keyword == "const";
}

bool wants_other_value(const Fault& fault) {
  return wants_certain_values(fault) || first_part(fault).keyword == "type";
}

/// One fault for all branches, if each has a fault of one sort at one value.
template <typename IsOfSort>
std::optional<Fault> gather(const Fault& choice, const std::vector<const Faults*>& branches,
                            IsOfSort is_of_sort) {
  for (const Fault& lead : *branches.front()) {
    if (!is_of_sort(lead)) continue;
    Fault gathered = choice;
    gathered.value = lead.value;
    gathered.path = lead.path;
    const auto add_from = [&](const Faults* faults) {
      // Of a `type` and an `enum` at one value, the later says more.
      const auto found = std::find_if(faults->rbegin(), faults->rend(), [&](const Fault& fault) {
        return fault.value == lead.value && fault.path.size() == lead.path.size() && is_of_sort(fault);
      });
      if (found == faults->rend()) return false;
      const auto parts = found->alternatives.empty() ? std::span(&*found, 1) : std::span(found->alternatives);
      gathered.alternatives.insert(gathered.alternatives.end(), parts.begin(), parts.end());
      return true;
    };
    if (std::ranges::all_of(branches, add_from)) return gathered;
    break;
  }
  return std::nullopt;
}

/// A branch that takes the value's kind.
struct NearBranch {
  const Faults* faults;
  std::vector<std::string_view> keys;

  [[nodiscard]] bool takes(std::string_view key, const Node& value) const {
    return std::ranges::count(keys, key) != 0 && std::ranges::count(*faults, &value, &Fault::value) == 0;
  }
};

/// Less is nearer. A key with a fixed value that another branch takes, as in `kind: s3`, tells them apart
/// best.
auto distance(const Fault& choice, const NearBranch& branch, const std::vector<NearBranch>& all) {
  const Faults& faults = *branch.faults;
  const auto wrong_tags = std::ranges::count_if(faults, [&](const Fault& fault) {
    if (fault.path.size() != choice.path.size() + 1 || !wants_certain_values(fault)) return false;
    if (!choice.value->is_mapping()) return true;
    const std::string_view key = choice.value->entries()[fault.path.back().position].key->text();
    return std::ranges::any_of(all, [&](const NearBranch& other) { return other.takes(key, *fault.value); });
  });
  const auto known_keys = std::ranges::count_if(
      branch.keys, [&](std::string_view key) { return choice.value->find(key) != nullptr; });
  return std::tuple(wrong_tags, -known_keys, faults.size(), -std::ssize(faults.front().path));
}

}  // namespace

Faults explain_choice(const Fault& choice, const Subschemas& branches, std::vector<Faults> faults) {
  const auto is_here = [&](const Fault& fault) { return fault.path.size() == choice.path.size(); };
  const auto is_other_kind = [&](const Fault& fault) { return is_here(fault) && wants_other_value(fault); };
  std::vector<const Faults*> possible;
  std::vector<const Faults*> near;
  for (const Faults& of_branch : faults) {
    if (of_branch.empty() || (of_branch.front().is_refused && is_here(of_branch.front()))) continue;
    possible.push_back(&of_branch);
    if (std::ranges::none_of(of_branch, is_other_kind)) near.push_back(&of_branch);
  }
  if (possible.empty()) return {choice};
  if (near.empty()) return {gather(choice, possible, is_other_kind).value_or(choice)};
  if (near.size() > 1) {
    if (std::optional<Fault> tag = gather(choice, near, wants_certain_values)) return {std::move(*tag)};
    if (std::ranges::all_of(near, [](const Faults* of_branch) { return of_branch->size() == 1; })) {
      const auto lacks_key = [&](const Fault& fault) {
        return is_here(fault) && fault.keyword == "required";
      };
      if (std::optional<Fault> keys = gather(choice, near, lacks_key)) return {std::move(*keys)};
      if (std::optional<Fault> kinds = gather(choice, near, wants_other_value)) return {std::move(*kinds)};
    }
  }
  near.resize(std::min(near.size(), most_branches_compared));
  std::vector<NearBranch> rivals;
  rivals.reserve(near.size());
  for (const Faults* of_branch : near)
    rivals.push_back({of_branch, declared_keys(*branches[of_branch - faults.data()])});
  const auto how_far = [&](const NearBranch& branch) { return distance(choice, branch, rivals); };
  const Faults* nearest = std::ranges::min_element(rivals, {}, how_far)->faults;
  Faults chosen = std::move(faults[nearest - faults.data()]);
  for (Fault& fault : chosen) {
    if (!fault.choice.empty()) continue;
    fault.choice = choice.keyword;
    fault.branches = branches.size();
  }
  return chosen;
}

std::vector<std::string_view> declared_keys(const Subschema& schema) {
  std::vector<std::string_view> keys;
  Subschemas parts{&schema};
  std::unordered_set<const Subschema*> met{&schema};
  for (std::size_t next = 0; next < std::min(parts.size(), most_parts_searched); ++next) {
    const Subschema& part = *parts[next];
    if (const Node* properties = part.mapping != nullptr ? part.written->find("properties") : nullptr) {
      for (const Entry& entry : properties->entries()) keys.push_back(entry.key->text());
    }
    if (part.mapping != nullptr) {
      for (const MappingRules::Requirement& needed : part.mapping->required) {
        if (part.mapping->properties.find(needed.name->text()).schema == nullptr)
          keys.push_back(needed.name->text());
      }
    }
    for (const Subschema* inner : part.in_place_parts()) {
      if (met.insert(inner).second) parts.push_back(inner);
    }
  }
  return keys;
}

}  // namespace lamina::schema
