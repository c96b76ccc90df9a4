#include "read/yaml.hpp"

#include <algorithm>

#include "read/ansible_tags.hpp"
#include "read/helm_yaml.hpp"
#include "read/scalar.hpp"
#include "read/tags.hpp"
#include "read/tree_builder.hpp"
#include "read/yaml_events.hpp"
#include "read/yaml_hints.hpp"
#include "value/build.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/key_table.hpp"
#include "value/utf8.hpp"

namespace lamina {
namespace {

Style style_of(yaml_scalar_style_t style) {
  switch (style) {
    case YAML_SINGLE_QUOTED_SCALAR_STYLE:
      return Style::single_quoted;
    case YAML_DOUBLE_QUOTED_SCALAR_STYLE:
      return Style::double_quoted;
    case YAML_LITERAL_SCALAR_STYLE:
      return Style::literal;
    case YAML_FOLDED_SCALAR_STYLE:
      return Style::folded;
    default:
      return Style::plain;
  }
}

/// A file's anchors. A name that is defined again takes its new meaning.
class Anchors {
 public:
  void define(std::string_view name, const Node& node) {
    by_name_[*make_key(arena_, name)] = {document_, &node};
  }
  void forget() { ++document_; }
  /// For a list or mapping that is still being read.
  void open(std::string_view name) { define(name, unfinished_); }
  [[nodiscard]] bool is_open(std::string_view name) const { return find(name) == &unfinished_; }
  [[nodiscard]] const Node* find(std::string_view name) const {
    const auto* anchor = by_name_.find(name);
    return anchor != nullptr && anchor->first == document_ ? anchor->second : nullptr;
  }

 private:
  Arena arena_;
  KeyTable<std::pair<std::size_t, const Node*>> by_name_{arena_};
  std::size_t document_ = 0;
  Node unfinished_;
};

class YamlReader {
 public:
  YamlReader(Arena& arena, const Source& source, const Syntax& syntax, const SourcePart& part)
      : arena_(arena), source_(source), syntax_(syntax), events_(source, part), tree_(arena, syntax) {}

  const Node* stream() {
    events_.next();
    if (const Node* root = is_helm_ ? all_documents() : only_document()) return root;
    Node* nothing = make_scalar(arena_, Kind::null, "", {&source_, 1, 1});
    nothing->style = Style::plain;
    nothing->dialect = syntax_.dialect;
    return nothing;
  }

 private:
  const Node* only_document() {
    const Node* root = nullptr;
    while (events_.next() == YAML_DOCUMENT_START_EVENT) {
      const Origin start = events_.origin();
      const yaml_version_directive_t* version = events_->data.document_start.version_directive;
      asks_for_old_yaml_ = syntax_.dialect == Dialect::borgmatic && version != nullptr && version->minor == 1;
      events_.next();
      if (root != nullptr && events_.is_at_empty_scalar() && events_->data.scalar.tag == nullptr) {
        events_.next();
        continue;
      }
      const Node* content =
          node(source_.value_offset > 0 ? Standing::value : Standing::root, events_.origin());
      if (root == nullptr || root->is_blank()) {
        root = content;
      } else if (!content->is_blank()) {
        fail("expected one YAML document, but a second starts here", {start},
             "put each document in a file of its own");
      }
      events_.next();
      if (syntax_.is_psych()) break;
    }
    return root;
  }

  /// Helm cuts the text at each `---` line before it parses.
  const Node* all_documents() {
    std::vector<const Node*> documents;
    for (; events_.next() == YAML_DOCUMENT_START_EVENT; events_.next()) {
      const bool is_marked = events_->data.document_start.implicit == 0;
      const std::size_t marker_line = events_->end_mark.line;
      events_.next();
      if (is_marked && events_->start_mark.line == marker_line && !events_.is_at_empty_scalar())
        fail("Helm takes only a comment on the line of a `---`", {events_.origin()}, "start a new line");
      anchors_.forget();
      documents.push_back(node(Standing::root, events_.origin()));
    }
    return join_documents(arena_, documents);
  }

  /// Reads the node that starts at the current event, and stops at its last event.
  Node* node(Standing standing, const Origin& origin) {
    const Origin at = events_.origin();
    Node* result = events_->type == YAML_ALIAS_EVENT    ? alias(origin)
                   : events_->type == YAML_SCALAR_EVENT ? scalar(origin)
                                                        : collection(origin);
    if (result->has(omitted | holds_steering | secret)) check_standing(*result, standing, at);
    if (standing != Standing::key) inherit_secrecy(*result);
    return result;
  }

  Node* scalar(const Origin& origin) {
    const auto& data = events_->data.scalar;
    const std::string_view text(reinterpret_cast<const char*>(data.value), data.length);
    const Style style = style_of(data.style);
    Node* node = make_scalar(
        arena_, style == Style::plain ? classify_plain(text, syntax_.dialect) : Kind::string, text, origin);
    node->style = style;
    node->dialect = syntax_.dialect;
    if (style == Style::double_quoted) keep_escapes(*node);
    if (asks_for_old_yaml_ && style == Style::plain) reject_if_version_matters(text);
    if (data.tag != nullptr || data.anchor != nullptr) events_.check_properties();
    if (is_helm_) {
      read_scalar_as_helm(arena_, *node, yaml_text(data.tag), events_.origin());
    } else if (data.tag != nullptr) {
      apply_tag(arena_, *node, yaml_text(data.tag), events_.origin(), syntax_);
    }
    if (syntax_.dialect == Dialect::ansible) write_time_as_ansible(*node);
    if (node->kind == Kind::integer && syntax_.assumes_dialect && has_leading_zero(text) &&
        dialects_disagree(text))
      node->flags |= unsettled;
    if (data.anchor != nullptr) define_anchor(yaml_text(data.anchor), *node);
    return node;
  }

  void write_time_as_ansible(Node& scalar) {
    const bool is_bare = scalar.style == Style::plain && scalar.tag().empty();
    if (!(is_bare || scalar.tag() == "!!timestamp") || !is_timestamp(scalar.text(), Dialect::ansible)) return;
    const std::optional<std::string> iso = iso_timestamp(scalar.text());
    if (!iso)
      fail("Ansible takes this for a date, but there is no such date or time", {events_.origin()},
           "quote it to make it a string");
    respell(scalar, *iso);
  }

  void respell(Node& scalar, std::string_view text) {
    scalar.data = arena_.copy(text).data();
    scalar.bytes = scalar.size = static_cast<std::uint32_t>(text.size());
  }

  // borgmatic's reader obeys a `%YAML 1.1` line, and no dialect reads as it then does.
  void reject_if_version_matters(std::string_view text) const {
    if (!dialects_disagree(text) && text != "y" && text != "Y" && text != "n" && text != "N") return;
    fail("YAML 1.1, which this file asks for, reads this scalar differently", {events_.origin()},
         "remove the `%YAML 1.1` line, or write the value so that it is not in doubt: true, 420 or 'yes'");
  }

  void keep_escapes(Node& node) {
    const yaml_mark_t& start = events_->start_mark;
    const yaml_mark_t& end = events_->end_mark;
    if (start.line != end.line || end.index - start.index == count_characters(node.text()) + 2) return;
    const std::string_view typed = events_.typed();
    if (typed.find('\\') != std::string_view::npos)
      edit_extra(arena_, node).typed = typed.substr(typed.find('"'));
  }

  Node* collection(const Origin& origin) {
    const bool is_list = events_->type == YAML_SEQUENCE_START_EVENT;
    const auto& data = events_->data;
    const std::string tag(yaml_text(is_list ? data.sequence_start.tag : data.mapping_start.tag));
    const std::string anchor(yaml_text(is_list ? data.sequence_start.anchor : data.mapping_start.anchor));
    const Origin at = events_.origin();
    if (!anchor.empty()) anchors_.open(anchor);

    std::vector<const Node*> omits;
    tree_.open(at);
    Node* node = is_list ? list(origin, omits) : mapping(origin);
    if (!tag.empty() && !is_helm_) apply_tag(arena_, *node, tag, at, syntax_);
    if (!omits.empty()) steer_by_omits(arena_, *node, omits);
    // An anchor that was defined again inside this node keeps that later meaning.
    if (!anchor.empty() && anchors_.is_open(anchor)) define_anchor(anchor, *node);
    return node;
  }

  Node* list(const Origin& origin, std::vector<const Node*>& omits) {
    while (events_.next() != YAML_SEQUENCE_END_EVENT) {
      const Node* item = node(Standing::item, events_.origin());
      if (item->has(omitted)) {
        check_limits(omits.size() + 1, 0, 0, item->origin);
        omits.push_back(item);
      } else {
        tree_.add_value(item);
      }
    }
    return tree_.close_list(origin);
  }

  Node* mapping(const Origin& origin) {
    while (events_.next() != YAML_MAPPING_END_EVENT) {
      Node* key = node(Standing::key, events_.origin());
      if (!key->is_scalar()) {
        fail(format("a key must be a scalar, but this is {}", describe(*key)), {key->origin},
             key->kind == Kind::include ? std::string(lone_include_hint) : jinja_hint(key->origin));
      }
      if (key->tag() == unsafe_tag) edit_extra(arena_, *key).tag = {};
      // Keys match by their text, and to Python `on` and `true` are one key.
      if ((syntax_.dialect == Dialect::ansible || syntax_.is_pillar()) && key->kind != Kind::string)
        respell(*key, json_key(*key));
      if (is_helm_) read_key_as_helm(arena_, *key);
      key->hash = hash_key(key->text());
      tree_.add_key(key);
      const bool is_alias = events_.next() == YAML_ALIAS_EVENT;
      const Node* value = node(Standing::value, key->origin);
      if (key->text() == "<<" && merges(*key, *value, is_alias)) key->flags |= has_merge_key;
      tree_.add_value(value);
    }
    return tree_.close_mapping(origin);
  }

  [[nodiscard]] bool merges(const Node& key, const Node& value, bool is_alias) const {
    if (!key.tag().empty()) return key.tag() == "!!merge";
    if (!syntax_.is_psych()) return key.style == Style::plain;
    // Psych merges under a quoted `<<` too, and keeps as an ordinary entry what it cannot merge.
    if (!value.is_list()) return value.is_mapping();
    const auto items = value.items();
    return !is_alias &&
           std::all_of(items.begin(), items.end(), [](const Node* item) { return item->is_mapping(); });
  }

  void define_anchor(std::string_view name, Node& node) {
    node.flags |= anchored | holds_marks;
    anchors_.define(name, node);
  }

  // The alias's name is left to the excerpt: it may be an unquoted password.
  Node* alias(const Origin& origin) {
    const std::string_view name = yaml_text(events_->data.alias.anchor);
    const Node* anchor = anchors_.find(name);
    if (anchor == nullptr) {
      fail("this alias has no anchor above it in this file", {events_.origin()},
           "anchors stay in their own file; quote a value that starts with `*`");
    }
    if (anchors_.is_open(name))
      fail("a recursive alias: it stands inside its own anchor", {events_.origin()});
    Node* copy = shallow_copy(arena_, *anchor);
    copy->origin = origin;
    copy->flags |= aliased;
    if (copy->is_scalar()) copy->flags &= ~has_merge_key;
    return copy;
  }

  Arena& arena_;
  const Source& source_;
  Syntax syntax_;
  YamlEvents events_;
  TreeBuilder tree_;
  bool asks_for_old_yaml_ = false;
  bool is_helm_ = syntax_.foreign_tags && syntax_.dialect == Dialect::helm;
  Anchors anchors_;
};

}  // namespace

const Node* parse_yaml(Arena& arena, const Source& source, const Syntax& syntax, const SourcePart& part) {
  return YamlReader(arena, source, syntax, part).stream();
}

}  // namespace lamina
