#pragma once

#include "schema/compiler.hpp"

namespace lamina::schema {

/// One keyword of a subschema, being read. Each reader fails, at its line, if the value has another shape.
struct KeywordValue {
  std::string_view name;
  const Node& node;
  Subschema& schema;
  Compiler& compiler;

  [[nodiscard]] Edition edition() const { return schema.resource->edition; }
  /// The same keyword, for a part of its value.
  [[nodiscard]] KeywordValue part(const Node& inner) const { return {name, inner, schema, compiler}; }

  void expect(bool fits, std::string_view wanted, std::string hint = {}) const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::size_t count() const;
  [[nodiscard]] Number number() const;
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::span<const Entry> entries() const;
  [[nodiscard]] std::span<const Node* const> key_names() const;
  [[nodiscard]] Kinds kinds() const;
  [[nodiscard]] const Subschema* subschema() const { return compiler.nested(node, schema); }
  [[nodiscard]] Subschemas subschemas() const;

  // The subschema's rules, made when they are first needed.
  [[nodiscard]] ScalarRules& scalar() const { return made(schema.scalar); }
  [[nodiscard]] ListRules& list() const { return made(schema.list); }
  [[nodiscard]] MappingRules& mapping() const { return made(schema.mapping); }
  [[nodiscard]] InPlaceRules& in_place() const { return made(schema.in_place); }

 private:
  template <typename Rules>
  static Rules& made(std::unique_ptr<Rules>& rules) {
    if (rules == nullptr) rules = std::make_unique<Rules>();
    return *rules;
  }
};

}  // namespace lamina::schema
