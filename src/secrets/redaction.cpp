#include "secrets/redaction.hpp"

#include <algorithm>

#include "secrets/text.hpp"
#include "value/build.hpp"
#include "value/format.hpp"
#include "value/steering.hpp"
#include "write/writer.hpp"

namespace lamina {
namespace {

constexpr std::string_view spelled_tag = "!";

class Redaction {
 public:
  Redaction(Arena& arena, const SecretMap* map, const Node* root) : arena_(arena), map_(map), root_(root) {}

  const Node* redact(const Node& value, const Cursor& cursor) {
    top_ = &value;
    return visit(value, cursor);
  }

  /// A key may be an alias of a secret, or be interpolated from one. Its position keeps it distinct.
  const Node* visit_key(const Node& key, std::size_t index) {
    if (!is_copied_key(key) || visit(key, {}) == &key) return &key;
    return make_key(arena_, format("{} {}", hidden_text, index + 1), key.origin);
  }

 private:
  const Node* visit(const Node& node, Cursor cursor) {
    if (map_ != nullptr) map_->notice(cursor, node);
    if (!node.is_scalar() && !node.is_collection()) return spell_tag(node, cursor);
    if (map_ != nullptr) follow_sources(node, cursor);
    if (cursor.secrecy == Secrecy::tagged) return text_in_place(node, hidden_text);
    if (node.is_list()) return visit_list(node, cursor);
    if (node.is_mapping()) return visit_mapping(node, cursor);
    if (map_ == nullptr || !(node.kind == Kind::string || node.is_number())) return &node;
    if (cursor.is_secret()) return text_in_place(node, hidden_text);
    std::vector<TextSpan> spans = find_secrets(node.text());
    return spans.empty() ? &node : text_in_place(node, hide_spans(node.text(), std::move(spans)));
  }

  /// A copy is secret where its source is. A string that was put together is secret if any part is.
  void follow_sources(const Node& result, Cursor& cursor) {
    if (!result.is_computed()) return;
    // The aliases of a `!format` share their inputs.
    const std::span<const Node* const> inputs = result.extra->made_from;
    const auto [known, is_new] =
        sources_.try_emplace(inputs.empty() ? static_cast<const void*>(&result) : inputs.data());
    if (is_new) known->second = cursor_of_sources(result);
    cursor.join(known->second);
  }

  Cursor cursor_of_sources(const Node& result) {
    const std::span<const Node* const> inputs = result.extra->made_from;
    if (const auto copied = copied_reference(result); copied && inputs.size() == 1) {
      Cursor cursor = map_->locate(copied->path, copied->is_fact, root_);
      map_->notice(cursor, *inputs.front());
      follow_sources(*inputs.front(), cursor);
      if (result.kind == inputs.front()->kind) return cursor;
    }
    std::vector<Cursor> cursors;
    for (const Expression::Part& part : expression_of(result).parts) {
      if (part.reference)
        cursors.push_back(map_->locate(part.reference->path, part.reference->is_fact, root_));
    }
    bool is_secret = false;
    if (cursors.size() != inputs.size()) {
      is_secret = std::any_of(cursors.begin(), cursors.end(), [](auto& read) { return read.is_secret(); });
      cursors.assign(inputs.size(), {});
    }
    for (std::size_t at = 0; at < inputs.size() && !is_secret; ++at) {
      is_secret = visit(*inputs[at], cursors[at]) != inputs[at];
    }
    return {is_secret ? Secrecy::tagged : Secrecy::none};
  }

  const Node* visit_list(const Node& list, const Cursor& cursor) {
    std::vector<const Node*> items(list.items().begin(), list.items().end());
    for (std::size_t index = 0; index < items.size(); ++index) {
      items[index] = visit(*items[index], cursor.at_item(index, items[index]));
    }
    // Inside a value that is shown as it was written, a list would mislead without its `!omit`s.
    // Those inside an `!omit` match nothing, and would double its quotes at each level.
    if (&list != top_ && !is_in_omit_) {
      for (const Node* omit : steering_of(list).all.omits) {
        is_in_omit_ = true;
        const Node* shown = visit(*omit, cursor.at_item(std::nullopt, omit));
        is_in_omit_ = false;
        items.push_back(tag_in_place(*omit, format("!omit {}", to_flow(*shown, omit->dialect))));
      }
    }
    if (std::equal(items.begin(), items.end(), list.items().begin(), list.items().end())) return &list;
    return make_list(arena_, items, list.origin);
  }

  const Node* visit_mapping(const Node& mapping, const Cursor& cursor) {
    std::vector<Entry> entries;
    for (std::size_t index = 0; index < mapping.size; ++index) {
      const Entry& entry = mapping.entries()[index];
      const Node* value =
          visit(*entry.value, map_ != nullptr ? map_->at_key(cursor, entry.key->text(), &mapping) : cursor);
      const Node* key = visit_key(*entry.key, index);
      if (key == entry.key && value == entry.value) continue;
      if (entries.empty()) entries.assign(mapping.entries().begin(), mapping.entries().end());
      entries[index] = {key, value};
    }
    return entries.empty() ? &mapping : make_mapping(arena_, entries, mapping.origin);
  }

  /// Of the tags' arguments only a `!format`'s is data: the others name keys, files and reasons.
  const Node* spell_tag(const Node& node, const Cursor& cursor) {
    switch (node.kind) {
      case Kind::deletion:
        return tag_in_place(node, "!delete");
      case Kind::ref:
        return tag_in_place(node, format("!ref {}", node.text()));
      case Kind::required:
        return tag_in_place(node, node.size == 0 ? "!required" : format("!required \"{}\"", node.text()));
      case Kind::format:
        if (cursor.is_secret()) return tag_in_place(node, format("!format {}", hidden_text));
        return tag_in_place(node, format("!format \"{}\"", hide_in_template(node.text())));
      default:
        return tag_in_place(node, node.kind == Kind::include_text ? "!text" : "!include");
    }
  }

  [[nodiscard]] std::string hide_in_template(std::string_view text) const {
    return hide_spans(text, map_ != nullptr ? find_secrets_in_template(text) : std::vector<TextSpan>{});
  }

  const Node* text_in_place(const Node& node, std::string_view text) {
    return make_string(arena_, text, node.origin);
  }

  const Node* tag_in_place(const Node& node, std::string_view text) {
    Node* string = make_string(arena_, text, node.origin);
    edit_extra(arena_, *string).tag = spelled_tag;
    return string;
  }

  Arena& arena_;
  const SecretMap* map_;
  const Node* root_;
  const Node* top_ = nullptr;
  bool is_in_omit_ = false;
  std::map<const void*, Cursor> sources_;
};

}  // namespace

const Node* redact_value(Arena& arena, const SecretMap* map, const Node* root, const Cursor& cursor,
                         const Node& value) {
  return Redaction(arena, map, root).redact(value, cursor);
}

const Node* redact_key(Arena& arena, const SecretMap* map, const Node* root, const Node& key,
                       std::size_t position) {
  return Redaction(arena, map, root).visit_key(key, position);
}

bool is_spelled_tag(const Node& node) { return node.tag() == spelled_tag; }

}  // namespace lamina
