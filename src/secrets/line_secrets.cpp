#include "secrets/line_secrets.hpp"

#include <algorithm>

#include "secrets/doubt.hpp"
#include "secrets/map.hpp"
#include "secrets/outline.hpp"
#include "value/build.hpp"

namespace lamina {
namespace {

using OutlineItem = Outline::Item;

constexpr std::size_t most_followed_aliases = 1000;
constexpr std::size_t work_of_a_step = 64;  ///< in bytes scanned, for Outlines::spend

/// Says how secret the items of one source are.
///
/// In a file that is a layer, a key path is the configuration's. In any other it is not known, and a key is
/// taken for secret if its name is the last of a tagged path.
class OutlineJudge {
 public:
  OutlineJudge(const Source& source, const Diagnostic& diagnostic, const Secrets& secrets)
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

  [[nodiscard]] const Outline& outline() const { return outline_; }
  [[nodiscard]] bool is_all_secret() const { return top_.is_secret(); }
  void make_all_secret() { top_.secrecy = Secrecy::tagged; }

  [[nodiscard]] bool is_tagged_name(std::string_view key) const {
    return map_.stray_names.contains(key) || (!is_placed_ && map_.tagged_names.contains(key)) ||
           std::any_of(unlearnt_.begin(), unlearnt_.end(),
                       [&](auto* other) { return other->tagged_names.contains(key); });
  }

  /// Where it is written, or where an alias puts it.
  Cursor judge(std::size_t id) {
    std::vector<std::size_t> below;
    followed_ = 0;
    return judge(id, below);
  }

 private:
  /// `below` leads on from the item, innermost first.
  Cursor judge(std::size_t id, std::vector<std::size_t>& below) {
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
    std::for_each(below.rbegin(), below.rend(),
                  [&](std::size_t at) { own = enter(own, outline_.items[at]); });
    below.resize(size);
    cursor.join(own);
    return cursor;
  }

  Cursor enter(const Cursor& outer, const OutlineItem& item) {
    Cursor cursor = outer;
    if (item.key != Outline::none) {
      const OutlineItem& key = outline_.items[item.key];
      if (key.text != "<<") cursor = outer.at_key(key.text, pair_name_in(outline_.items[item.parent]));
      if (is_tagged_name(key.text)) cursor.secrecy = Secrecy::tagged;
    } else if (item.parent != Outline::none && !item.is_key && !is_merge_list(item.parent)) {
      cursor = item.form == Outline::Form::scalar ? outer.at_item(item.index, make_string(arena_, item.text))
                                                  : outer.at_item(std::nullopt, nullptr);
    }
    if (item.tag == Outline::Tag::secret) cursor.secrecy = Secrecy::tagged;
    return cursor;
  }

  /// If a file did not load, what it includes or what includes it may hold the `name` for a `value`.
  [[nodiscard]] PairName pair_name_in(const OutlineItem& mapping) const {
    return mapping.name == PairName::absent && !is_loaded_ ? PairName::computed : mapping.name;
  }

  [[nodiscard]] bool is_merge_list(std::size_t id) const {
    const std::size_t key = outline_.items[id].key;
    return key != Outline::none && outline_.items[key].text == "<<";
  }

  const SecretMap& map_;
  Outlines& outlines_;
  const Outline& outline_;
  bool is_placed_ = false;
  bool is_loaded_ = false;
  Cursor top_;
  std::set<const Outline*> unlearnt_;
  std::size_t followed_ = 0;
  Arena arena_;
};

TextSpan span_in(const Source& source, std::string_view part) {
  const auto begin = static_cast<std::size_t>(part.data() - source.text.data());
  return {begin, begin + part.size()};
}

/// The first item that does not end before an offset.
std::size_t first_item_from(const Outline& outline, std::size_t offset) {
  return std::partition_point(outline.items.begin(), outline.items.end(),
                              [&](const OutlineItem& item) { return item.whole.end < offset; }) -
         outline.items.begin();
}

/// The items on a place's line. The place is a key's, so its value counts too if that starts further down.
std::vector<std::size_t> items_at(const Outline& outline, const Source& source, std::string_view line) {
  const TextSpan span = span_in(source, line);
  std::vector<std::size_t> items;
  for (std::size_t id = first_item_from(outline, span.begin); id < outline.items.size(); ++id) {
    const bool is_past = outline.items[id].whole.begin > span.end;
    if (is_past && (id == 0 || !outline.items[id - 1].is_key)) break;
    items.push_back(id);
  }
  return items;
}

/// Whether the `!include` or `!text` at this place, or another of the same name, puts its file under a secret
/// key.
bool includes_secret(const Place& include, const Diagnostic& diagnostic, const Secrets& secrets) {
  const Source& source = *include.source;
  if (!secrets.outlines().spend(source.text.size())) return true;
  if (source.text.find('!') == std::string::npos) return false;
  OutlineJudge judge(source, diagnostic, secrets);
  const Outline& outline = judge.outline();
  const std::string_view line = source.line(include.origin.line);
  if (!outline.is_complete || line.empty()) return true;

  const auto names_file = [&](const OutlineItem& item) {
    return item.is_include || (item.parent != Outline::none && outline.items[item.parent].is_include);
  };
  std::set<std::string_view> names;
  for (const std::size_t id : items_at(outline, source, line)) {
    if (names_file(outline.items[id])) names.insert(outline.items[id].text);
  }
  names.erase("");  // of a list, whose items are the names
  for (std::size_t id = 0; id < outline.items.size(); ++id) {
    const OutlineItem& item = outline.items[id];
    if (!names_file(item) || !names.contains(item.text)) continue;
    const Cursor cursor = judge.judge(id);
    const bool has_items = std::any_of(cursor.spots.begin(), cursor.spots.end(),
                                       [](auto* spot) { return !spot->items.empty(); });
    if (cursor.is_secret() || has_items || source.text.substr(item.whole.begin, 12) == "!secret:text")
      return true;
  }
  return false;
}

/// The secrets in a scalar that is not under a secret key, as offsets in `typed`.
std::vector<TextSpan> find_scalar_secrets(const OutlineItem& item, std::string_view typed) {
  const auto find = item.tag == Outline::Tag::format ? find_secrets_in_template : find_secrets;
  std::vector<TextSpan> spans = find(item.text);
  // A key that was taken for text: a space is missing after its colon, or a quote above is not closed.
  for (std::size_t colon = item.text.find(':'), from = 0; colon != std::string::npos;
       colon = item.text.find(':', from)) {
    const std::string_view before = std::string_view(item.text).substr(from, colon - from);
    from = colon + 1;
    const bool is_key = !before.starts_with("//") && !item.text.substr(from, 1).starts_with(':') &&
                        is_secret_name(before.substr(before.find_last_of(" \n") + 1));
    if (is_key && item.tag != Outline::Tag::format) spans.push_back({from, item.text.size()});
  }
  if (spans.empty()) return spans;
  const std::size_t offset = typed.substr(0, item.text.size() + 1).find(item.text);
  if (offset == std::string_view::npos) return {{0, typed.size()}};
  for (TextSpan& span : spans) span = {offset + span.begin, offset + span.end};
  return spans;
}

class LineScan {
 public:
  LineScan(const Source& source, OutlineJudge& judge)
      : text_(source.text), judge_(judge), outline_(judge.outline()) {}

  std::vector<TextSpan> run(TextSpan line, TextSpan window) {
    std::size_t code_end = line.begin;
    std::size_t id = first_item_from(outline_, window.begin);
    if (id > 0) code_end = std::max(code_end, outline_.items[id - 1].whole.end);
    for (; id < outline_.items.size() && outline_.items[id].whole.begin < window.end; ++id) {
      const OutlineItem& item = outline_.items[id];
      scan_item(id, line);
      const bool opens_block = item.form == Outline::Form::scalar && content_of(item).begin > line.end;
      code_end = std::max(code_end, opens_block ? std::min(item.content, line.end) : item.whole.end);
    }
    // A comment may hold an old value.
    const std::size_t comment = text_.substr(0, line.end).find('#', code_end);
    if (comment != std::string_view::npos) {
      const std::string_view remark = text_.substr(comment, line.end - comment);
      if (is_near_secret_ || code_end == line.begin || is_secret_name(remark) ||
          !find_secrets(remark).empty()) {
        spans_.push_back({std::min(text_.find_first_not_of("# ", comment), line.end), line.end});
      }
    }
    return std::move(spans_);
  }

 private:
  /// Less the `|` line of a block.
  [[nodiscard]] TextSpan content_of(const OutlineItem& item) const {
    const bool is_block = !item.is_bare && item.content < item.whole.end &&
                          (text_[item.content] == '|' || text_[item.content] == '>') &&
                          outline_.prefix.empty();
    const std::size_t begin =
        is_block ? std::min(text_.find_first_of("\r\n", item.content), text_.size()) + 1 : item.content;
    return {std::min(begin, item.whole.end), item.whole.end};
  }

  void scan_item(std::size_t id, TextSpan line) {
    const OutlineItem& item = outline_.items[id];
    const Cursor cursor = judge_.judge(id);
    is_near_secret_ |= cursor.is_secret();
    if (item.is_key && id + 1 < outline_.items.size()) is_near_secret_ |= judge_.judge(id + 1).is_secret();
    if (cursor.is_secret() && is_misread(id)) spans_.push_back(item.whole);
    if (item.form != Outline::Form::scalar || item.tag == Outline::Tag::names) return;
    if (item.parent != Outline::none && outline_.items[item.parent].is_include) return;

    TextSpan content = content_of(item);
    const std::string_view typed = text_.substr(content.begin, content.end - content.begin);
    if (hides_whole(id, cursor)) {
      content.begin = std::max(content.begin, std::min(text_.find_first_not_of(' ', line.begin), line.end));
      spans_.push_back(content);
      return;
    }
    for (const TextSpan span : find_scalar_secrets(item, typed)) {
      spans_.push_back({content.begin + span.begin, content.begin + span.end});
      is_near_secret_ = true;
    }
  }

  [[nodiscard]] bool hides_whole(std::size_t id, const Cursor& cursor) const {
    const OutlineItem& item = outline_.items[id];
    // A file that is one scalar has no key to go by: it may well be a token or a key.
    if (item.parent == Outline::none && outline_.prefix.empty()) return true;
    if (item.is_key) {
      // A bare `{hunter2}` is a mapping with one key.
      const OutlineItem& value = outline_.items[id + 1];
      const bool stands_alone = value.form == Outline::Form::scalar && value.whole.begin == value.whole.end;
      return cursor.is_secret() && (stands_alone || item.tag == Outline::Tag::secret);
    }
    if (cursor.secrecy != Secrecy::named) return cursor.is_secret();
    return !item.is_bare ||
           !(item.text == "true" || item.text == "false" || item.text == "null" || item.text == "~");
  }

  /// A bare password that starts with `!`, `&` or `*` is read as a tag, an anchor or an alias.
  [[nodiscard]] bool is_misread(std::size_t id) const {
    const OutlineItem& item = outline_.items[id];
    const bool is_lone_property = item.form == Outline::Form::scalar && item.content == item.whole.end &&
                                  !text_.substr(item.whole.begin).starts_with("!delete");
    const bool is_lost_alias = item.form == Outline::Form::alias && item.anchor == Outline::none;
    const bool is_lost_tag = item.tag == Outline::Tag::secret && item.key != Outline::none &&
                             is_secret_name(outline_.items[item.key].text) &&
                             text_.substr(item.whole.begin, item.content - item.whole.begin).find("!sec") ==
                                 std::string_view::npos;
    return is_lone_property || is_lost_alias || is_lost_tag;
  }

  std::string_view text_;
  OutlineJudge& judge_;
  const Outline& outline_;
  std::vector<TextSpan> spans_;
  bool is_near_secret_ = false;
};

}  // namespace

bool may_be_secret(const Place& value, const Secrets& secrets) {
  if (secrets.map() == nullptr) return false;
  const Source& source = *value.source;
  OutlineJudge judge(source, {}, secrets);
  const Outline& outline = judge.outline();
  if (!outline.is_complete) return true;
  const std::string_view line = source.line(value.origin.line);
  if (line.empty() || !secrets.outlines().spend(span_in(source, line).end)) return true;
  return std::ranges::any_of(items_at(outline, source, line), [&](std::size_t id) {
    return judge.judge(id).is_secret() || !find_secrets(outline.items[id].text).empty();
  });
}

std::vector<TextSpan> find_line_secrets(const Source& source, TextSpan line, TextSpan window,
                                        const Diagnostic& diagnostic, const Secrets& secrets) {
  if (secrets.map() == nullptr) return {};
  OutlineJudge judge(source, diagnostic, secrets);
  // The chain does not say which place each include leads to, and leaves out those that are places too.
  for (const auto* places : {&diagnostic.included_from, &diagnostic.places}) {
    for (const Place& include : *places) {
      if (include.source == nullptr || include.source.get() == &source || judge.is_all_secret()) continue;
      if (includes_secret(include, diagnostic, secrets)) judge.make_all_secret();
    }
  }
  const Outline& outline = judge.outline();
  if (outline.is_complete) return LineScan(source, judge).run(line, window);

  line.begin = std::clamp(source.value_offset, line.begin, line.end);
  const auto is_secret_key = [&](std::string_view key) {
    return is_secret_name(key) || judge.is_tagged_name(key) || secrets.map()->tagged_names.contains(key);
  };
  return hide_in_doubt(source.text, line, judge.is_all_secret(), is_secret_key);
}

}  // namespace lamina
