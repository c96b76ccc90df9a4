#include "secrets/outline_judge.hpp"

#include <algorithm>

#include "value/build.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_followed_aliases = 1000;
constexpr std::size_t work_of_a_step = 64;  ///< in bytes scanned, for Outlines::spend

}  // namespace

OutlineJudge::OutlineJudge(const Source& source, const Diagnostic& diagnostic, const Secrets& secrets)
    : map_(*secrets.map()), outlines_(secrets.outlines()), outline_(secrets.outlines().of(source)) {
  const bool is_option = source.value_offset > 0;
  is_placed_ = is_option || map_.is_placed(source.name);
  is_loaded_ = is_placed_ || map_.moved_files.contains(source.name);
  top_ = is_option ? map_.locate(outline_.prefix, source.name == "--fact", nullptr)
                   : outlines_.top_of(source.name, map_);
  if (source.is_secret) make_all_secret();
  // An option is read before the layers, which may tag its key.
  if (is_option && map_.root_files.empty() && map_.moved_files.empty()) make_all_secret();
  for (const auto* places : {&diagnostic.places, &diagnostic.included_from}) {
    for (const Place& place : *places) {
      // The tags of a file that could not be loaded have not been learnt.
      const bool is_unknown = place.source != nullptr && !map_.root_files.contains(place.source->name);
      if (is_unknown) unlearnt_.insert(&secrets.outlines().of(*place.source));
    }
  }
}

bool OutlineJudge::is_tagged_name(std::string_view key) const {
  return map_.stray_names.contains(key) || (!is_placed_ && map_.tagged_names.contains(key)) ||
         std::any_of(unlearnt_.begin(), unlearnt_.end(),
                     [&](auto* other) { return other->tagged_names.contains(key); });
}

Cursor OutlineJudge::judge(std::size_t id) {
  std::vector<std::size_t> below;
  followed_ = 0;
  return judge(id, below);
}

Cursor OutlineJudge::judge(std::size_t id, std::vector<std::size_t>& below) {
  Cursor cursor;
  const std::size_t size = below.size();
  for (std::size_t at = id; at != Outline::none; at = outline_.items[at].parent) {
    const auto [first, last] = outline_.aliases.equal_range(at);
    for (auto alias = first; alias != last && !cursor.is_secret(); ++alias) {
      const bool is_endless = ++followed_ > most_followed_aliases || below.size() > limits::nesting ||
                              !outlines_.spend(work_of_a_step * (below.size() + 1));
      cursor.join(is_endless ? Cursor{Secrecy::named} : judge(alias->second, below));
    }
    below.push_back(at);
  }
  Cursor own = top_;
  std::for_each(below.rbegin(), below.rend(), [&](std::size_t at) { own = enter(own, outline_.items[at]); });
  below.resize(size);
  cursor.join(own);
  return cursor;
}

Cursor OutlineJudge::enter(const Cursor& outer, const Outline::Item& item) {
  Cursor cursor = outer;
  if (item.key != Outline::none) {
    const Outline::Item& key = outline_.items[item.key];
    if (key.text != "<<") cursor = outer.at_key(key.text, pair_name_in(outline_.items[item.parent]));
    if (is_tagged_name(key.text)) cursor.secrecy = Secrecy::tagged;
  } else if (item.parent != Outline::none && !item.is_key && !is_merge_list(item.parent)) {
    cursor = item.form == Outline::Form::scalar ? outer.at_item(item.index, make_string(arena_, item.text))
                                                : outer.at_item(std::nullopt, nullptr);
  }
  if (item.tag == Outline::Tag::secret) cursor.secrecy = Secrecy::tagged;
  return cursor;
}

// If a file did not load, what it includes or what includes it may hold the `name` for a `value`.
PairName OutlineJudge::pair_name_in(const Outline::Item& mapping) const {
  return mapping.name == PairName::absent && !is_loaded_ ? PairName::computed : mapping.name;
}

bool OutlineJudge::is_merge_list(std::size_t id) const {
  const std::size_t key = outline_.items[id].key;
  return key != Outline::none && outline_.items[key].text == "<<";
}

}  // namespace lamina
