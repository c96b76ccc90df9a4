// JSON. RapidJSON's writer keeps its own count of commas and indents, so remembered text cannot be
// spliced into it at the speed of a copy.
#include <utility>

#include "read/ansible_tags.hpp"
#include "read/scalar.hpp"
#include "write/escape.hpp"
#include "write/tree_writer.hpp"

namespace lamina {
namespace {

/// `12` or `1.50`, which mean the same in JSON and in every dialect.
bool is_simple_number(const Node& number) {
  const std::string_view text = number.text();
  std::size_t points = 0;
  for (const char c : text) {
    if (c == '.') {
      ++points;
    } else if (c < '0' || c > '9') {
      return false;
    }
  }
  if (points != (number.kind == Kind::real ? 1 : 0) || text.empty()) return false;
  return text[0] != '.' && text.back() != '.' && (text[0] != '0' || text.size() == 1 || text[1] == '.');
}

template <bool indented>
class JsonWriter final : public TreeWriter {
 public:
  using TreeWriter::TreeWriter;

 private:
  static constexpr std::size_t step = indented ? 2 : 0;

  void put_document(const Node& root) override {
    put_value(root, 0);
    out_.put('\n');
  }

  void put_host(std::string_view name, const Node& root) override {
    out_.put(indented ? "  " : "{\"host\":");
    put_double_quoted(out_, name);
    out_.put(indented ? ": " : ",\"config\":");
    put_value(root, step);
    if (!indented) out_.put("}\n");
  }

  [[gnu::always_inline]] void put_value(const Node& value, std::size_t indent) {
    if (value.kind == Kind::string && value.extra == nullptr) {
      put_string(value.text());
    } else if (value.is_list() || value.is_mapping()) {
      put_collection(value, indent);
    } else {
      put_other(value, indent);
    }
  }

  [[gnu::always_inline]] void put_string(std::string_view text) {
    if (char* end = copy_quoted<Within::double_quotes>(out_.room(text.size() + 2), text)) {
      out_.commit(end);
    } else {
      put_double_quoted(out_, text);
    }
  }

  void put_collection(const Node& node, std::size_t indent) {
    if (node.size == 0) {
      out_.put(node.is_list() ? "[]" : "{}");
      return;
    }
    cache_.put(out_, node, indent,
               [&] { node.is_list() ? put_items(node, indent) : put_entries(node, indent); });
  }

  void put_items(const Node& list, std::size_t indent) {
    char before = '[';
    for (const Node* item : list.items()) {
      out_.put(std::exchange(before, ','));
      put_line_break(indent + step);
      put_value(*item, indent + step);
    }
    put_line_break(indent);
    out_.put(']');
  }

  void put_entries(const Node& mapping, std::size_t indent) {
    char before = '{';
    for (const auto& [key, value] : mapping.entries()) {
      out_.put(std::exchange(before, ','));
      put_line_break(indent + step);
      put_string(key->text());
      out_.put(indented ? ": " : ":");
      put_value(*value, indent + step);
    }
    put_line_break(indent);
    out_.put('}');
  }

  void put_line_break(std::size_t indent) {
    if (!indented) return;
    out_.put('\n');
    out_.put_spaces(indent);
  }

  void put_tagged_string(const Node& string, std::size_t indent) {
    const std::string_view key = ansible_json_key(string);
    if (key.empty()) return put_string(string.text());
    out_.put('{');
    put_line_break(indent + step);
    put_string(key);
    out_.put(indented ? ": " : ":");
    put_string(string.text());
    put_line_break(indent);
    out_.put('}');
  }

  void put_other(const Node& leaf, std::size_t indent) {
    if (leaf.kind == Kind::string) {
      put_tagged_string(leaf, indent);
    } else if (leaf.is_number()) {
      put_number(leaf);
    } else if (leaf.kind == Kind::boolean) {
      is_true(leaf) ? out_.put("true") : out_.put("false");
    } else if (leaf.is_null()) {
      out_.put("null");
    } else {
      put_double_quoted(out_, to_flow(leaf, options_.dialect));  // a layer's `!ref`, in a report
    }
  }

  void put_number(const Node& number) {
    if (is_simple_number(number)) {
      char* at = out_.room(number.size);
      copy_ordinary<Within::nothing>(at, number.text());
      out_.commit(at + number.size);
      return;
    }
    require_settled(number);
    const std::optional<std::string> text = json_number(number);
    if (!text) {
      fail("JSON has no infinity and no NaN", {number.origin},
           "quote it to make it a string, or use `-o yaml`");
    }
    out_.put(*text);
  }
};

}  // namespace

std::unique_ptr<Writer> make_json_writer(const WriteOptions& options) {
  if (options.format == Format::json) return std::make_unique<JsonWriter<true>>(options);
  return std::make_unique<JsonWriter<false>>(options);
}

}  // namespace lamina
