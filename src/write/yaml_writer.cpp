// Block-style YAML. Each `put_` of a value starts in the middle of a line and ends its last line, so the
// text of a list or mapping is the same after `- ` as on a line of its own.
#include "read/yaml.hpp"
#include "write/escape.hpp"
#include "write/tree_writer.hpp"
#include "write/yaml_scalar.hpp"

namespace lamina {
namespace {

constexpr std::size_t yaml_step = 2;

/// Writes into room a scalar that needs no thought, and returns the end; or null for any other node.
[[gnu::always_inline]] inline char* copy_as_typed(char* to, const Node& node, Dialect dialect) {
  const std::string_view text = node.text();
  if (node.extra != nullptr) return nullptr;
  if (node.style == Style::plain) {
    if (node.dialect != dialect || text.empty()) return nullptr;
    // Valid where they were typed, but not everywhere: `a:`, `-`, `?` and `<<`.
    const char last = text.back();
    if (last == ':' || last == '-' || last == '?' || last == '<') return nullptr;
    return copy_ordinary<Within::nothing>(to, text) ? to + text.size() : nullptr;
  }
  if (text == "<<") return nullptr;
  if (node.style == Style::double_quoted) return copy_quoted<Within::double_quotes>(to, text);
  return node.style == Style::single_quoted ? copy_quoted<Within::single_quotes>(to, text) : nullptr;
}

bool is_filled_collection(const Node& node) {
  return (node.is_list() || node.is_mapping()) && node.size != 0;
}

class YamlWriter final : public TreeWriter {
 public:
  using TreeWriter::TreeWriter;

 private:
  void put_document(const Node& root) override {
    if (!is_filled_collection(root)) {
      put_leaf(root, yaml_step, ScalarContext::root);
      return;
    }
    if (const std::string_view tag = written_tag(root); !tag.empty()) {
      out_.put(tag);
      out_.put('\n');
    }
    put_collection(root, 0);
  }

  void put_host(std::string_view name, const Node& root) override {
    put_key({.kind = Kind::string, .size = static_cast<std::uint32_t>(name.size()), .data = name.data()}, 0);
    put_value(root, yaml_step, false);
  }

  void put_collection(const Node& node, std::size_t indent) {
    cache_.put(out_, node, indent,
               [&] { node.is_list() ? put_items(node, indent) : put_entries(node, indent); });
  }

  void put_items(const Node& list, std::size_t indent) {
    std::size_t margin = 0;
    for (const Node* item : list.items()) {
      char* at = Buffer::fill_spaces(out_.room(margin + 1), margin);
      *at = '-';
      out_.commit(at + 1);
      put_value(*item, indent + yaml_step, true);
      margin = indent;
    }
  }

  void put_entries(const Node& mapping, std::size_t indent) {
    std::size_t margin = 0;
    for (const auto& [key, value] : mapping.entries()) {
      char* start = Buffer::fill_spaces(out_.room(margin + key->size + 3), margin);
      char* end =
          key->size + 2 <= longest_simple_key ? copy_as_typed(start, *key, options_.dialect) : nullptr;
      const bool may_be_document_marker = indent == 0 && (*start == '-' || *start == '.');
      if (end != nullptr && !may_be_document_marker) {
        *end = ':';
        out_.commit(end + 1);
      } else {
        out_.commit(start);
        put_key(*key, indent);
      }
      put_value(*value, indent + yaml_step, false);
      margin = indent;
    }
  }

  /// With its colon.
  void put_key(const Node& key, std::size_t indent) {
    const std::size_t start = out_.size();
    put_yaml_scalar(out_, key, options_.dialect, ScalarContext::key);
    if (out_.size() - start > longest_simple_key) {
      out_.truncate(start);
      out_.put("? ");
      put_yaml_scalar(out_, key, options_.dialect, ScalarContext::value);
      out_.put('\n');
      out_.put_spaces(indent);
    }
    out_.put(':');
  }

  /// What follows a colon or a dash. Its further lines have this indent.
  [[gnu::always_inline]] void put_value(const Node& value, std::size_t indent, bool after_dash) {
    if (value.is_scalar() && !options_.annotate) {
      char* at = out_.room(value.size + 4);
      *at = ' ';
      if (char* end = copy_as_typed(at + 1, value, options_.dialect)) {
        *end = '\n';
        out_.commit(end + 1);
        return;
      }
    }
    if (is_filled_collection(value)) {
      put_nested(value, indent, after_dash);
    } else {
      if (!value.is_null() || value.size != 0 || !written_tag(value).empty()) out_.put(' ');
      put_leaf(value, indent, ScalarContext::value);
    }
  }

  void put_nested(const Node& collection, std::size_t indent, bool after_dash) {
    const std::string_view tag = collection.extra != nullptr ? written_tag(collection) : std::string_view{};
    if (!tag.empty() || after_dash) out_.put(' ');
    out_.put(tag);
    if (!tag.empty() || !after_dash) {
      out_.put('\n');
      out_.put_spaces(indent);
    }
    put_collection(collection, indent);
  }

  void put_leaf(const Node& leaf, std::size_t indent, ScalarContext context) {
    const bool is_empty_collection = leaf.is_list() || leaf.is_mapping();
    const bool is_block = !is_empty_collection && suits_block(leaf);
    if (is_empty_collection) {
      out_.put(to_flow(leaf, options_.dialect));
    } else if (is_block) {
      put_block_header(out_, leaf);
    } else {
      put_yaml_scalar(out_, leaf, options_.dialect, context);
    }
    if (options_.annotate && leaf.origin.source != nullptr) put_annotation(leaf.origin);
    out_.put('\n');
    if (is_block) put_block_lines(out_, leaf.text(), indent);
  }

  void put_annotation(const Origin& origin) {
    out_.put("  # ");
    const std::string place = to_string(origin);
    if (is_printable(place)) {
      out_.put(place);
    } else {
      put_double_quoted(out_, place);
    }
  }
};

}  // namespace

std::unique_ptr<Writer> make_yaml_writer(const WriteOptions& options) {
  return std::make_unique<YamlWriter>(options);
}

}  // namespace lamina
