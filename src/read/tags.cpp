#include "read/tags.hpp"

#include <algorithm>
#include <array>

#include "read/ansible_tags.hpp"
#include "read/scalar.hpp"
#include "read/yaml_hints.hpp"
#include "value/build.hpp"
#include "value/expression.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/steering.hpp"
#include "value/suggest.hpp"

namespace lamina {
namespace {

constexpr std::string_view standard_prefix = "tag:yaml.org,2002:";
constexpr std::string_view merge_prefix = "!merge:";
constexpr auto own_tags =
    std::to_array<std::string_view>({"!include", "!text", "!secret:text", "!retain", "!append", "!prepend",
                                     "!omit", "!delete", "!ref", "!format", "!required", "!secret"});

void steer(Arena& arena, Node& node, const Directive& directive, const Origin& at) {
  edit_extra(arena, node).steering =
      arena.make(Steering{.unspent = directive, .all = directive, .origin = at});
  node.flags |= holds_steering;
}

/// A file that is secret as a whole must be read as any other is.
bool is_tagged_secret(const Node& node) { return node.has(secret) && !node.origin.source->is_secret; }

void read_as_bare(Node& scalar, Dialect dialect) {
  const Kind kind = scalar.size == 0 ? Kind::string : classify_plain(scalar.text(), dialect);
  if (kind != scalar.kind) scalar.style = kind == Kind::string ? Style::made : Style::plain;
  scalar.kind = kind;
  scalar.flags = (scalar.flags & ~holds_null) | (kind == Kind::null ? holds_null : 0);
}

/// One tag on one node. `standard` and `own` say whether the tag is of their family, and then apply it.
class Tagging {
 public:
  Tagging(Arena& arena, Node& node, std::string_view tag, const Origin& at)
      : arena_(arena), node_(node), tag_(tag), at_(at) {}

  bool standard() {
    const std::string_view name = tag_.substr(2);
    if (name == "map" || name == "set") {
      expect(node_.is_mapping(), "a mapping");
    } else if (name == "seq" || name == "omap" || name == "pairs") {
      expect(node_.is_list(), "a list");
    } else if (name == "str" || name == "binary" || name == "timestamp" || name == "merge") {
      expect(node_.is_scalar(), "a string");
      become(Kind::string);
    } else if (name == "int" || name == "float" || name == "bool" || name == "null") {
      typed_scalar(name);
    } else {
      return false;
    }
    keep();
    return true;
  }

  bool own() { return merge_tag() || include_tag() || value_tag(); }

  bool ansible() {
    if (tag_ == vault_tag || tag_ == "!vault-encrypted") {
      tag_ = vault_tag;
      expect(node_.is_scalar(), "encrypted text");
      become(Kind::string, secret | holds_marks);
      keep();
    } else if (tag_ == unsafe_tag) {
      // Ansible reads the text as if it were bare, even in quotes.
      if (node_.dialect == Dialect::ansible && node_.is_scalar()) read_as_bare(node_, Dialect::ansible);
      mark_unsafe(arena_, node_);
    } else {
      return false;
    }
    return true;
  }

  /// Psych holds no node to its tag, and reads a tagged scalar as if it were bare.
  void foreign() {
    if (node_.is_scalar())
      become(tag_ == "!!str" ? Kind::string : classify_plain(node_.text(), node_.dialect));
    keep();
  }

  void keep() { edit_extra(arena_, node_).tag = arena_.copy(tag_); }

  // The tag is left to the excerpt: it may be an unquoted password.
  [[noreturn]] void unknown() const {
    std::string hint = did_you_mean(tag_, own_tags);
    if (tag_ == "!merge") hint = "name the field to merge by, as in `!merge:name`";
    if (tag_ == "!reset") hint = "for Compose's !reset, write `key: !delete`";
    if (tag_ == "!override") hint = "for Compose's !override, write `!retain`; a scalar needs no tag";
    if (hint.empty())
      hint =
          "quote a value that starts with `!`; lamina's tags are !include, !text, !retain, !append, "
          "!prepend, !merge:FIELD, !omit, !delete, !ref, !format, !required and !secret";
    fail("unknown tag", {at_}, hint);
  }

 private:
  void expect(bool fits, std::string_view wanted, std::string hint = {}) const {
    if (!fits)
      fail(format("{} expects {}, but saw {}", tag_, wanted, describe(node_)), {at_}, std::move(hint));
  }

  void become(Kind kind, unsigned flags = 0) {
    node_.kind = kind;
    node_.flags = (node_.flags & ~holds_null) | flags;
  }

  void typed_scalar(std::string_view name) {
    expect(node_.is_scalar(), "a scalar");
    const Kind kind = name == "int"     ? Kind::integer
                      : name == "float" ? Kind::real
                      : name == "bool"  ? Kind::boolean
                                        : Kind::null;
    if (!can_read_as(kind, node_.text(), node_.dialect)) {
      fail(format("the value is not a valid {}", tag_), {at_});
    }
    become(kind);
  }

  bool merge_tag() {
    if (tag_ == "!retain") {
      expect(node_.is_list() || node_.is_mapping(), "a mapping or a list",
             "a scalar always replaces the one below; remove the tag");
      steer(arena_, node_, {.retain = true}, at_);
    } else if (tag_ == "!append" || tag_ == "!prepend") {
      expect(node_.is_list(), "a list", format("write `{} [item]`", tag_));
      steer(arena_, node_, {.list_tag = tag_ == "!append" ? ListTag::append : ListTag::prepend}, at_);
    } else if (tag_.starts_with(merge_prefix) && tag_ != merge_prefix) {
      expect(node_.is_list(), "a list of mappings");
      steer(arena_, node_,
            {.list_tag = ListTag::merge, .field = arena_.copy(tag_.substr(merge_prefix.size()))}, at_);
      node_.flags |= holds_uncomposed;  // Its items are checked once their includes are in.
    } else if (tag_ == "!omit") {
      node_.flags |= omitted;
    } else if (tag_ == "!delete") {
      expect(node_.is_blank(), "no value",
             "write `key: !delete` to remove a key, or `- !omit item` to remove a list's item");
      become(Kind::deletion, holds_steering);
    } else {
      return false;
    }
    return true;
  }

  bool include_tag() {
    const auto is_name = [](const Node* name) { return name->is_scalar() && name->size > 0; };
    if (tag_ == "!include" && node_.is_list()) {
      if (node_.size == 0) fail("!include expects at least one file, but its list is empty", {at_});
      const auto items = node_.items();
      if (const auto bad = std::find_if_not(items.begin(), items.end(), is_name); bad != items.end()) {
        fail(format("!include expects a file name, but saw {}", describe(**bad)), {(*bad)->origin});
      }
      for (const Node* name : items) {
        if (is_tagged_secret(*name))
          fail("a file's name cannot be !secret", {name->origin}, "tag the values inside the file");
      }
      become(Kind::include_list, holds_uncomposed);
    } else if (tag_ == "!include") {
      expect(is_name(&node_), "a file name or a list of them");
      // YAML joins the lines into one name.
      if (node_.text().find(" !include ") != std::string_view::npos)
        fail("several !include tags stand where one value should", {at_}, std::string(lone_include_hint));
      become(Kind::include, holds_uncomposed);
    } else if (tag_ == "!text" || tag_ == "!secret:text") {
      expect(is_name(&node_), "a file name");
      become(Kind::include_text, holds_uncomposed | (tag_ == "!text" ? 0 : secret | holds_marks));
    } else {
      return false;
    }
    if (at_.line != node_.origin.line) edit_extra(arena_, node_).tagged_at = arena_.make(at_);
    return true;
  }

  bool value_tag() {
    if (tag_ == "!secret") {
      node_.flags |= secret | holds_marks;
    } else if (tag_ == "!required") {
      expect(node_.is_scalar(), "a string that says why");
      become(Kind::required, holds_deferred);
    } else if (tag_ == "!ref" || tag_ == "!format") {
      const bool is_ref = tag_ == "!ref";
      expect(node_.is_scalar(), is_ref ? "a key path" : "a string", "quote text that starts with `{` or `[`");
      become(is_ref ? Kind::ref : Kind::format, holds_deferred | holds_marks);
      check_expression(node_.kind, node_.text(), at_);
    } else {
      return false;
    }
    return true;
  }

  Arena& arena_;
  Node& node_;
  std::string_view tag_;
  Origin at_;
};

}  // namespace

void apply_tag(Arena& arena, Node& node, std::string_view tag, const Origin& at, const Syntax& syntax) {
  if (tag == "!" && (!syntax.foreign_tags || syntax.is_pillar())) {
    // To YAML this makes a string. But each dialect's reader takes the text as if it were bare, even in
    // quotes.
    if (node.is_scalar()) read_as_bare(node, syntax.dialect);
    return;
  }
  const bool is_standard = tag.starts_with(standard_prefix);
  const std::string name =
      is_standard ? format("!!{}", tag.substr(standard_prefix.size())) : std::string(tag);
  Tagging tagging(arena, node, name, at);
  if (syntax.is_pillar()) {
    if (!is_standard || !tagging.standard())
      fail("Salt has no such tag", {at},
           "quote a value that starts with `!`; lamina's tags are for settings files");
  } else if (syntax.foreign_tags) {
    if (syntax.dialect != Dialect::ansible || !tagging.ansible()) tagging.foreign();
  } else if (syntax.dialect == Dialect::ansible) {
    if (!(is_standard && tagging.standard()) && !tagging.ansible())
      fail("Ansible has no such tag", {at},
           "quote a value that starts with `!`; its tags are !vault and !unsafe");
  } else if (!(is_standard && tagging.standard()) && !tagging.own() && !tagging.ansible()) {
    tagging.unknown();
  }
}

void check_standing(const Node& node, Standing standing, const Origin& at) {
  if (node.has(omitted) && standing != Standing::item) {
    fail("!omit belongs on a list's item", {at},
         "write `key: !delete` to remove a key, or `key: [!omit item]` to remove an item");
  }
  if (node.kind == Kind::deletion && standing != Standing::value) {
    fail("!delete belongs on a mapping's value", {at},
         "write `key: !delete` to remove a key, or `- !omit item` to remove an item");
  }
  if (standing == Standing::key && is_tagged_secret(node))
    fail("a key cannot be !secret", {at}, "write `key: !secret value`");
}

void steer_by_omits(Arena& arena, Node& list, std::span<const Node* const> omits) {
  if (list.kind == Kind::include_list) fail("a list of files cannot hold an !omit", {omits.front()->origin});
  const Steering* tagged = list.steering();
  Directive directive = tagged != nullptr ? tagged->all : Directive{};
  directive.omits = arena.copy(omits);
  steer(arena, list, directive, tagged != nullptr ? tagged->origin : omits.front()->origin);
  for (const Node* omit : omits) {
    list.flags |= omit->flags & (holds_uncomposed | holds_marks);
    list.depth = std::max(list.depth, static_cast<std::uint16_t>(omit->depth + 1));
    check_limits(list.values += omit->values, list.bytes += omit->bytes, list.depth, omit->origin);
  }
}

}  // namespace lamina
