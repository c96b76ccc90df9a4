#include "secrets/line_secrets.hpp"

#include <algorithm>

#include "secrets/doubt.hpp"
#include "secrets/outline_judge.hpp"

namespace lamina {
namespace {

using OutlineItem = Outline::Item;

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
