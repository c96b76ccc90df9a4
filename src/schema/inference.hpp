#pragma once

#include <memory>

#include "schema/schema.hpp"

namespace lamina {

/// Works out a strict schema that all the values it is shown would pass: their keys and kinds, and no value.
class SchemaInference {
 public:
  /// Nothing is said of a place that holds an unknown value.
  explicit SchemaInference(Schema::IsUnknown is_unknown);
  SchemaInference(const SchemaInference&) = delete;
  SchemaInference& operator=(const SchemaInference&) = delete;
  ~SchemaInference();

  void add(const Node& value);
  /// Keys come in the order in which they were first seen.
  [[nodiscard]] Tree schema() const;

 private:
  struct Shape;

  std::unique_ptr<Shape> root_;
  Schema::IsUnknown is_unknown_;
};

}  // namespace lamina
