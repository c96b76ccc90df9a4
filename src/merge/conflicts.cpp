#include "merge/conflicts.hpp"

#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

std::string conflict_place(MergeObserver::Path path) {
  std::string text;
  for (const Node* key : path) {
    text +=
        key == nullptr ? "[]" : (text.empty() ? "" : ".") + to_string(KeyPath{{std::string(name_of(*key))}});
  }
  return text.empty() ? "the top" : format("`{}`", text);
}

bool is_from_option(const Node& node) {
  return node.origin.source != nullptr && node.origin.source->value_offset > 0;
}

}  // namespace

void reject_different_kinds(MergeObserver::Path path, const Node& lower, const Node& higher) {
  fail(format("cannot merge {} over {} at {}", describe(higher), describe(lower), conflict_place(path)),
       {{higher.origin, std::string(describe(higher))},
        {lower.origin, format("{} below it", describe(lower))}},
       higher.is_collection() ? "tag the higher value !retain to replace the one below"
                              : "give both the same kind, or write `!delete` to remove the key");
}

void reject_over_ref(MergeObserver::Path path, const Node& lower, const Node& higher) {
  fail(format("cannot merge {} over a !ref at {}", describe(higher), conflict_place(path)),
       {{higher.origin, std::string(describe(higher))}, {lower.origin, "resolved only after the last layer"}},
       "tag the higher value !retain to replace the reference");
}

void reject_blank(MergeObserver::Path path, const Node& lower, const Node& higher) {
  fail(format("{} is empty, over {} in a lower layer", conflict_place(path), describe(lower)),
       {{higher.origin, "nothing follows this key"}, {lower.origin, "the value below it"}},
       is_from_option(higher) ? "write `null` to delete the key, or use --set-string for empty text"
                              : "write `null` to delete the key, or remove the line to keep the value");
}

void reject_untagged_list(MergeObserver::Path path, const Node& lower, const Node& higher) {
  fail(format("a list over a list at {} must say whether it adds to it or replaces it", conflict_place(path)),
       {{higher.origin, "this list has no tag"}, {lower.origin, "the list below it"}},
       "tag it !append, as borgmatic's includes would have it, or !retain; or choose for all lists with "
       "`lists: append` or `lists: replace` (--lists)");
}

void reject_list_by_ref(const Node& lower, const Node& ref) {
  fail("this !ref gives a list over a list, and cannot say whether it adds to it or replaces it",
       {{ref.origin, "a reference takes no tag"},
        {lower.origin, lower.is_list() ? "the list below it" : "the reference below it"}},
       "write the items here, tagged !append or !retain; or, to replace the list by the reference, put "
       "`<<: {KEY: !delete }` beside the key");
}

void check_for_dotted_index(MergeObserver::Path path, const Node& lower, const Node& higher) {
  if (higher.size != 1 || !is_from_option(higher)) return;
  const Node& key = *higher.entries().front().key;
  // A key in the option's value has a place of its own.
  if (key.origin != higher.origin || key.text().empty() ||
      key.text().find_first_not_of("0123456789") != std::string_view::npos)
    return;
  const std::string list =
      path.back() != nullptr ? to_string(KeyPath{{std::string(name_of(*path.back()))}}) : "";
  fail(format("{} is a list, which `.{}` would replace by a mapping", conflict_place(path), key.text()),
       {higher.origin, {lower.origin, "the list"}},
       format("--set and --set-string name an item as `{}[{}]`", list, key.text()));
}

void reject_missing_item(MergeObserver::Path path, const Node* lower, const Node& higher) {
  const std::string why = lower == nullptr   ? "no layer sets it"
                          : lower->is_list() ? format("it has {}", counted(lower->size, "item"))
                                             : format("it is {}", describe(*lower));
  Diagnostic error{
      format("{} has no item [{}]: {}", conflict_place(path), steering_of(higher).all.index, why),
      {higher.origin},
      "--set and --set-string count items from [0], and the index after the last adds one"};
  if (lower != nullptr) error.places.emplace_back(lower->origin, "the value below it");
  fail(std::move(error));
}

}  // namespace lamina
