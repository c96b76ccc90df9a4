#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lamina/dialect.hpp"

namespace lamina {

/// A place in a file. Lines and columns count from 1, and 0 means the file as a whole.
struct Location {
  std::string file;  ///< empty for what nobody wrote
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

/// A configuration, or a part of one. It never changes, is cheap to copy, and keeps its memory alive.
///
///     const lamina::Value db = lamina::load({"app.yaml"}).at("db");  // db: {port: 0x10, hosts: [a, b]}
///     db.at("port").as_int();         // 16
///     db.at("port").text();           // "0x10"
///     db.at("hosts[1]").as_string();  // "b"
///     db.find("user").has_value();    // false
///
/// Asking for the wrong type throws an Error such as "expected a string, saw a list", with the value's place.
class Value {
 public:
  enum class Type : std::uint8_t { null, boolean, integer, real, string, list, mapping };

  /// Null.
  Value();

  [[nodiscard]] Type type() const;
  /// Where the value that won was written.
  [[nodiscard]] Location origin() const;

  [[nodiscard]] bool as_bool() const;
  /// Throws if the integer does not fit; text() has all its digits.
  [[nodiscard]] std::int64_t as_int() const;
  /// Takes an integer too.
  [[nodiscard]] double as_double() const;
  [[nodiscard]] std::string as_string() const;
  /// Any scalar as it was typed, without quotes: `1.10`, `0644`, `no`.
  [[nodiscard]] std::string text() const;

  /// Of a list.
  [[nodiscard]] std::vector<Value> items() const;
  /// Of a mapping, in order, with the text of each key.
  [[nodiscard]] std::vector<std::pair<std::string, Value>> entries() const;

  /// The value at a key path: `a.b[0].c`, with `."x.y"` for a key that holds a dot.
  [[nodiscard]] std::optional<Value> find(std::string_view key_path) const;
  /// The same, but a missing key throws, with a suggestion.
  [[nodiscard]] Value at(std::string_view key_path) const;

  /// What `lamina render` prints, secrets included.
  [[nodiscard]] std::string to_yaml() const;
  [[nodiscard]] std::string to_json() const;

 private:
  friend struct ValueAccess;

  std::shared_ptr<const void> node_;
  Dialect dialect_ = Dialect::yaml;
};

}  // namespace lamina
