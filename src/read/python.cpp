#include "read/python.hpp"

#include <algorithm>
#include <vector>

#include "read/equality.hpp"
#include "read/scalar.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_int_digits = 4300;

std::string string_repr(std::string_view text) {
  const bool has_only_single =
      text.find('\'') != std::string_view::npos && text.find('"') == std::string_view::npos;
  const char quote = has_only_single ? '"' : '\'';
  std::string repr(1, quote);
  for (const char c : text) {
    if (const std::size_t named = std::string_view("\t\n\r").find(c); named != std::string_view::npos) {
      repr += {'\\', "tnr"[named]};
    } else if (static_cast<unsigned char>(c) < ' ' || c == '\x7f') {
      repr += format("\\x{:02x}", static_cast<int>(c));
    } else {
      repr.append(c == quote || c == '\\' ? 1 : 0, '\\') += c;
    }
  }
  return repr + quote;
}

std::string python_repr(const Node& value) {
  return value.kind == Kind::string ? string_repr(value.text()) : python_str(value);
}

std::string collection_repr(const Node& value) {
  std::string inside;
  if (value.is_list()) {
    for (const Node* item : value.items()) add_listed(inside, python_repr(*item));
    return format("[{}]", inside);
  }
  std::vector<Entry> entries(value.entries().begin(), value.entries().end());
  std::ranges::sort(entries, {}, [](const Entry& entry) { return entry.key->text(); });
  for (const auto& [key, inner] : entries)
    add_listed(inside, format("{}: {}", python_repr(*key), python_repr(*inner)));
  return format("{{{}}}", inside);
}

}  // namespace

std::string python_str(const Node& value) {
  if (value.is_collection()) return collection_repr(value);
  if (value.is_null()) return "None";
  if (value.kind == Kind::boolean) return is_true(value) ? "True" : "False";
  if (value.kind == Kind::integer) return json_number(value).value_or("");
  if (value.kind == Kind::real) {
    const std::string shortest = format("{}", to_double(value));
    return shortest.find_first_of(".en") == std::string::npos ? shortest + ".0" : shortest;
  }
  const bool is_time =
      value.style == Style::plain && value.tag().empty() && is_timestamp(value.text(), value.dialect);
  std::string text(value.text());
  if (is_time) text = iso_timestamp(text).value_or(text);
  if (is_time) std::ranges::replace(text, 'T', ' ');
  return text;
}

std::optional<std::string> python_int(std::string_view text) {
  constexpr std::string_view spaces = " \t\n\v\f\r";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(spaces)));
  text = text.substr(0, text.find_last_not_of(spaces) + 1);
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || text.find_first_not_of("0123456789_") != std::string_view::npos ||
      text.starts_with('_') || text.ends_with('_') || text.find("__") != std::string_view::npos)
    return std::nullopt;
  std::string digits(text);
  std::erase(digits, '_');
  if (digits.size() > most_int_digits) return std::nullopt;
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) return "0";
  return is_negative ? '-' + digits : digits;
}

bool is_truthy(const Node* value) {
  if (value == nullptr || value->is_null()) return false;
  if (value->kind == Kind::boolean) return is_true(*value);
  return value->is_number() ? to_double(*value) != 0 : value->size > 0;
}

std::string python_key(const Node& node) {
  if (node.kind == Kind::boolean) {
    return value_key({.kind = Kind::integer, .size = 1, .data = is_true(node) ? "1" : "0"});
  }
  if (!node.is_collection()) return value_key(node);
  const auto counted_key = [](const Node& part) {
    const std::string key = python_key(part);
    return std::to_string(key.size()) + ':' + key;
  };
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < node.size; ++at)
    parts.push_back((node.is_list() ? "" : counted_key(*node.entries()[at].key)) +
                    counted_key(*node.child(at)));
  if (node.is_mapping()) std::sort(parts.begin(), parts.end());
  std::string key = node.is_list() ? "[" : "{";
  for (const std::string& part : parts) key += part;
  return key;
}

}  // namespace lamina
