#include "report/lint/overrides.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <unordered_map>

#include "read/equality.hpp"
#include "report/lint/rules.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

namespace lamina::audit {
namespace {

/// Each new key is tried against each key below. Mappings this wide are tables of names, not settings.
constexpr std::size_t most_key_pairs = 1'000'000;

/// `maxRetries` as `max_retries`.
std::string as_words(std::string_view name) {
  std::string words;
  char before = ' ';
  for (const char c : name) {
    if (c >= 'A' && c <= 'Z' && before >= 'a' && before <= 'z') words += '_';
    words += c == ':' ? '_' : c;
    before = c;
  }
  return in_lower_case(words);
}

/// A quick test that any slip passes: the names differ in a short run, which holds no digit.
bool could_be_slip(std::string_view one, std::string_view other) {
  if (std::max(one.size(), other.size()) - std::min(one.size(), other.size()) > 2) return false;
  const auto is_separator = [](char c) { return c == '_' || c == '-'; };
  std::array<std::uint64_t, 2> letters{};
  std::array<std::uint64_t, 2> digits{};
  for (std::size_t side = 0; side < 2; ++side) {
    for (const char c : side == 0 ? one : other) {
      if (c >= '0' && c <= '9') {
        digits[side] = digits[side] * 11 + static_cast<unsigned>(c - '0' + 1);
      } else if (!is_separator(c)) {
        letters[side] |= std::uint64_t{1} << (static_cast<unsigned>(c) & 31U);
      }
    }
  }
  return digits[0] == digits[1] && std::popcount(letters[0] ^ letters[1]) <= 2;
}

bool resembles(std::string_view typed, std::string_view meant) {
  return could_be_slip(typed, meant) &&
         (in_lower_case(typed) == in_lower_case(meant) || as_words(typed) == as_words(meant) ||
          is_likely_slip(as_words(typed), as_words(meant)));
}

bool have_one_shape(const Node& one, const Node& other) {
  return one.is_null() || other.is_null() || one.is_deferred() || other.is_deferred() ||
         one.kind == other.kind || (one.is_scalar() && other.is_scalar());
}

std::string key_text(MergeObserver::Path path) {
  std::string text;
  for (const Node* key : path) {
    if (key == nullptr) {
      text += "[*]";
    } else {
      add_listed(text, to_string(KeyPath{{std::string(name_of(*key))}}), ".");
    }
  }
  return text.empty() ? "." : text;
}

void remark_on_new_key(const Entry& entry, const Node& mapping, std::span<const Entry> below,
                       std::uint64_t uses, Ledger& ledger) {
  if (is_copied_key(*entry.key) || entry.value->kind == Kind::deletion) return;
  for (const auto& [key, value] : below) {
    // Whoever writes both means two keys.
    if (value == nullptr || !resembles(entry.key->text(), key->text()) || mapping.find(*key) != nullptr ||
        !have_one_shape(*entry.value, *value))
      continue;
    return ledger.remark(
        entry.key->origin, rule::misspelt_key, uses,
        format("`{}` is a new key, which leaves `{}` at {} as it is; correct it if you meant that one",
               name_of(*entry.key), name_of(*key), to_string(key->origin)));
  }
}

/// In a command's arguments an item may well come twice.
bool is_argument(const Node* item) {
  return item != nullptr && item->kind == Kind::string && item->text().starts_with('-');
}

}  // namespace

void remark_on_new_keys(const Meeting& mappings, Ledger& ledger) {
  const auto& [path, lower, higher, rules, uses] = mappings;
  const bool is_narrow = std::size_t{lower.size} * higher.size <= most_key_pairs;
  for (const Entry& entry : higher.entries()) {
    if (lower.find(*entry.key) != nullptr) continue;
    if (std::string message = path_as_key_message(*entry.key, lower, rules < Rules::merging);
        !message.empty())
      ledger.remark(entry.key->origin, rule::path_as_key, uses, std::move(message));
    if (is_narrow) remark_on_new_key(entry, higher, lower.entries(), uses, ledger);
  }
}

void remark_on_empty_mapping(const Meeting& mappings, Ledger& ledger) {
  const auto& [path, lower, higher, rules, uses] = mappings;
  if (higher.size > 0 || higher.has(holds_steering) || measure(lower).values == 1) return;
  ledger.remark(higher.origin, rule::empty_override, uses,
                empty_override_message(key_text(path), lower, rules < Rules::merging));
}

void remark_on_repeated_items(const Meeting& lists, Ledger& ledger) {
  const auto& [path, lower, higher, rules, uses] = lists;
  const Directive& tags = steering_of(higher).all;
  if (rules == Rules::merging_union || !tags.omits.empty() ||
      std::ranges::any_of(higher.items(), is_argument) || std::ranges::any_of(lower.items(), is_argument))
    return;
  constexpr std::size_t most_tried_in_turn = 8;
  std::unordered_multimap<std::string_view, const Node*> by_text;
  const bool is_indexed = higher.size > most_tried_in_turn;
  for (const Node* item : is_indexed ? lower.items() : std::span<const Node* const>{}) {
    if (item != nullptr && item->is_scalar()) by_text.emplace(item->text(), item);
  }
  for (const Node* item : higher.items()) {
    if (!item->is_scalar() || item->size == 0 || item->kind == Kind::boolean) continue;
    const Node* twin = nullptr;
    const auto offer = [&](const Node* other) {
      // A file that is included twice has a rule of its own.
      if (other != nullptr && other->is_scalar() && other->text() == item->text() &&
          other->origin != item->origin && equivalent(*other, *item))
        twin = other;
    };
    if (!is_indexed) std::ranges::for_each(lower.items(), offer);
    if (const auto found = by_text.find(item->text()); found != by_text.end()) offer(found->second);
    if (twin == nullptr) continue;
    ledger.remark(item->origin, rule::repeated_item, uses,
                  format("`{}` has this item already, from {}, and so gets it twice; delete it",
                         key_text(path), to_string(twin->origin)),
                  higher.origin);
  }
}

}  // namespace lamina::audit
