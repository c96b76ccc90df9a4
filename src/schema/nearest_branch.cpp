#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "schema/fault.hpp"

namespace lamina::schema {
namespace {

constexpr std::size_t most_parts_searched = 1000;
constexpr std::size_t most_keys_searched = 10'000;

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

/// A branch that takes the value's kind, with the values of those keys that it declares.
struct NearBranch {
  const Faults* faults;
  std::unordered_set<const Node*> declared;
};

/// A key with a fixed value that another branch takes, as in `kind: s3`, tells branches apart best.
const Faults* nearest_of(const Fault& choice, const std::vector<NearBranch>& branches) {
  std::unordered_set<const Node*> taken;
  for (const NearBranch& branch : branches) {
    std::unordered_set<const Node*> own = branch.declared;
    for (const Fault& fault : *branch.faults) own.erase(fault.value);
    taken.merge(own);
  }
  const auto is_wrong_tag = [&](const Fault& fault) {
    return fault.path.size() == choice.path.size() + 1 && wants_certain_values(fault) &&
           (choice.value->is_list() || taken.contains(fault.value));
  };
  const auto distance = [&](const NearBranch& branch) {
    const Faults& faults = *branch.faults;
    return std::tuple(std::ranges::count_if(faults, is_wrong_tag), -std::ssize(branch.declared),
                      faults.size(), -std::ssize(faults.front().path));
  };
  return std::ranges::min_element(branches, {}, distance)->faults;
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
  std::vector<NearBranch> rivals;
  for (const Faults* of_branch : near) {
    NearBranch& rival = rivals.emplace_back(NearBranch{of_branch});
    for (const std::string_view key : declared_keys(*branches[of_branch - faults.data()])) {
      if (const Node* value = choice.value->find(key)) rival.declared.insert(value);
    }
  }
  const Faults* nearest = nearest_of(choice, rivals);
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
      for (const Entry& entry : properties->entries()) {
        if (keys.size() >= most_keys_searched) return keys;
        keys.push_back(entry.key->text());
      }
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
