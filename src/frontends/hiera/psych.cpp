#include "frontends/hiera/psych.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "frontends/hiera/rebuild.hpp"
#include "frontends/hiera/ruby_text.hpp"
#include "merge/fold.hpp"
#include "read/binary.hpp"
#include "read/scalar.hpp"
#include "value/format.hpp"

namespace lamina::hiera {
namespace {

/// `str` for `!!str` and `!str`, which Psych takes alike.
std::string_view tag_name(const Node& node) {
  const std::string_view tag = node.tag();
  return tag.substr(std::min(tag.find_first_not_of('!'), tag.size()));
}

/// Whether Psych decides the scalar's type from its text. Under most tags it does, quoted or not.
bool is_tokenized(const Node& scalar) {
  if (scalar.tag().empty()) return scalar.style == Style::plain;
  const std::string_view tag = tag_name(scalar);
  return tag != "str" && tag != "binary" && !tag.starts_with("ruby/s");
}

bool is_symbol(const Node& scalar) {
  return tag_name(scalar).starts_with("ruby/sym") ||
         (scalar.text().starts_with(':') && is_tokenized(scalar) && is_ruby_symbol(scalar.text()));
}

std::string_view symbol_name(const Node& symbol) {
  std::string_view name = symbol.text();
  if (tag_name(symbol).starts_with("ruby/sym")) return name;
  name.remove_prefix(1);
  if ((name[0] != '"' && name[0] != '\'') || name.rfind(name[0]) == 0) return name;
  name = name.substr(1, name.rfind(name[0]) - 1);
  return name.substr(name.starts_with(':') ? 1 : 0);
}

bool is_encrypted(std::string_view text) {
  const std::size_t start = text.find("ENC[");
  return start != std::string_view::npos && text.find(']', start) != std::string_view::npos;
}

/// Whether Ruby's `Float()` takes it. That reads `1e3`, though Psych alone does not.
bool is_float(const Node& scalar) {
  return scalar.is_number() || classify_plain(scalar.text(), Dialect::yaml) == Kind::real;
}

void check_tag(const Node& node) {
  const std::string_view tag = tag_name(node);
  const bool is_class = tag.starts_with("ruby/") && tag != "ruby/string" && !tag.starts_with("ruby/sym");
  if (is_class || tag.starts_with("str:") || tag.starts_with("seq:") || tag.starts_with("map:") ||
      (tag == "float" && node.is_scalar() && !is_float(node)) ||
      (node.is_mapping() && (tag == "set" || tag == "omap" || tag == "str"))) {
    fail(format("Puppet refuses the tag `{}` here", node.tag()), {node.origin}, "remove the tag");
  }
}

/// Rebuilds only the parts of a tree that Ruby sees differently.
class RubyView {
 public:
  explicit RubyView(Arena& arena) : arena_(arena) {}

  /// Aliases may stand for millions of values, so what is large is looked at only once.
  const Node* value(const Node& node) {
    constexpr std::uint32_t many_values = 32;
    constexpr std::uint32_t many_bytes = 1024;
    if (node.values < many_values && node.bytes < many_bytes) return convert(node);
    auto known = seen_.find(node.data);
    if (known == seen_.end()) {
      const DataFile::Traits outer = std::exchange(traits_, {});
      const Node* result = convert(node);
      known =
          seen_.emplace(node.data, Seen{result != &node ? result : nullptr, std::exchange(traits_, outer)})
              .first;
    }
    const auto& [changed, traits] = known->second;
    traits_.interpolates |= traits.interpolates;
    if (traits_.fault == nullptr) traits_.fault = traits.fault;
    if (changed == nullptr) return &node;
    Node* placed = shallow_copy(arena_, *changed);
    placed->origin = node.origin;
    placed->flags |= node.flags & (Flag::anchored | Flag::aliased | Flag::holds_marks);
    return placed;
  }

  /// The root's values are left for `value`, so that each has traits of its own.
  const Node* root(const Node& node, std::vector<DataFile::Traits>& traits) {
    const Node* keyed = mapping(node, [](const Node& child) { return &child; });
    return map_entries(arena_, *keyed, [&](const Entry& entry) {
      traits_ = {};
      Entry seen = entry;
      try {
        seen.value = value(*entry.value);
      } catch (const Failure& failure) {
        note_fault(failure.diagnostics.front());
      }
      traits.push_back(traits_);
      return seen;
    });
  }

 private:
  struct Seen {
    const Node* changed;  ///< null if Ruby sees it as it is
    DataFile::Traits traits;
  };

  const Node* convert(const Node& node) {
    if (node.is_list() && tag_name(node) == "omap") {
      Draft pairs(arena_, Kind::mapping, node.origin);
      for (const Node* item : node.items()) {
        if (!item->is_mapping() || item->size != 1)
          fail("an item of an `!!omap` must be a mapping with one key", {item->origin});
        store(pairs, item->entries().front());
      }
      return value(*pairs.seal());
    }
    if (node.is_list())
      return untagged(map_items(arena_, node, [&](const Node& item) { return value(item); }));
    if (node.is_mapping()) return mapping(node, [&](const Node& child) { return value(child); });
    if (is_symbol(node)) {
      // These two are Puppet's own `undef` and `default`.
      const std::string_view name = symbol_name(node);
      if (name == "undef" || name == "default") return make_string(arena_, name, node.origin);
      note_fault(
          {"Puppet refuses a Ruby symbol as a value", {node.origin}, "quote a string that starts with `:`"});
      return &node;
    }
    const Node* result = scalar(node);
    if (result->kind != Kind::string || !is_encrypted(result->text())) return result;
    Node* marked = shallow_copy(arena_, *result);
    marked->flags |= Flag::secret | Flag::holds_marks;
    return marked;
  }

  template <typename Change>
  const Node* mapping(const Node& node, const Change& change) {
    check_merged_keys(node);
    return untagged(map_entries(arena_, node, [&](const Entry& entry) {
      return Entry{key(*entry.key), change(*entry.value)};
    }));
  }

  const Node* key(const Node& node) {
    const Node* result =
        scalar(is_symbol(node) ? *make_string(arena_, symbol_name(node), node.origin) : node);
    if (result->is_null() || result->kind == Kind::boolean) {
      note_fault({format("Puppet refuses a key that reads as {}", describe(*result)),
                  {node.origin},
                  "put the key in quotes"});
    }
    return result == &node && node.kind == Kind::string ? result : as_key(arena_, *result);
  }

  const Node* scalar(const Node& node) {
    if (node.text().find("%{") != std::string_view::npos) traits_.interpolates = true;
    if (!node.tag().empty()) return tagged_scalar(node);
    // JSON's `1e3` would be a string in YAML.
    return node.kind == Kind::real && node.style == Style::made ? as_float(node) : &node;
  }

  const Node* binary(const Node& node) {
    try {
      return scalar(*decode_binary(arena_, node));
    } catch (const Failure& failure) {
      note_fault(failure.diagnostics.front());
      return &node;
    }
  }

  const Node* tagged_scalar(const Node& node) {
    if (tag_name(node) == "binary") return binary(node);
    const Kind kind = is_tokenized(node) ? classify_plain(node.text(), Dialect::puppet) : Kind::string;
    Node* result = make_scalar(arena_, kind, node.text(), node.origin);
    result->dialect = Dialect::puppet;
    if (kind != Kind::string) result->style = Style::plain;
    if (tag_name(node) != "float" || kind == Kind::real) return result;
    if (kind == Kind::integer) return as_float(*result);
    if (!is_float(node)) return result;  // the file fails
    result->kind = Kind::real;
    result->dialect = Dialect::yaml;
    return as_float(*result);
  }

  const Node* as_float(const Node& number) {
    const double real = to_double(number);
    if (!std::isfinite(real)) return &number;
    return make_scalar(arena_, Kind::real, float_text(real), number.origin);
  }

  const Node* untagged(const Node* node) {
    if (node->tag().empty()) return node;
    Node* copy = shallow_copy(arena_, *node);
    edit_extra(arena_, *copy).tag = {};
    return copy;
  }

  void note_fault(Diagnostic fault) {
    if (traits_.fault == nullptr) traits_.fault = arena_.make(Failure({std::move(fault)}));
  }

  /// Repeated keys and `<<` were merged by the keys' text.
  void check_merged_keys(const Node& mapping) {
    const Sources* sources = mapping.sources();
    if (sources == nullptr || checked_.contains(sources)) return;
    for (const Operand& operand : sources->operands) {
      for (const Entry& entry : operand.value->entries())
        check_same_key(*find_entry(mapping, *entry.key)->key, *entry.key);
    }
    checked_.insert(sources);
  }

  Arena& arena_;
  DataFile::Traits traits_;
  std::unordered_map<const void*, Seen> seen_;  ///< by Node::data, which an anchor shares with its aliases
  std::unordered_set<const Sources*> checked_;
};

}  // namespace

const Node* decode_binary(Arena& arena, const Node& scalar) {
  return tag_name(scalar) == "binary" ? make_string(arena, decoded_text(scalar), scalar.origin) : &scalar;
}

void check_loadable(const Node& node) {
  if (node.has(Flag::aliased)) return;  // its anchor has been checked
  if (!node.tag().empty()) check_tag(node);
  if (node.is_list()) {
    for (const Node* item : node.items()) check_loadable(*item);
  } else if (node.is_mapping()) {
    for (const auto& [key, value] : node.entries()) {
      check_loadable(*key);
      check_loadable(*value);
    }
  } else if (is_tokenized(node) && is_timestamp(node.text(), Dialect::puppet)) {
    fail("Puppet refuses a file that holds an unquoted date or time", {node.origin}, "put it in quotes");
  }
}

const Node* as_ruby_reads(Arena& arena, const Node& root, std::vector<DataFile::Traits>& traits) {
  return RubyView(arena).root(root, traits);
}

}  // namespace lamina::hiera
