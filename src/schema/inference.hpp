#pragma once

#include <memory>

#include "value/node.hpp"

namespace lamina {

/// Works out a strict schema that all the values it is shown would pass: their keys and kinds, and no value.
class SchemaInference {
 public:
  SchemaInference();
  SchemaInference(const SchemaInference&) = delete;
  SchemaInference& operator=(const SchemaInference&) = delete;
  ~SchemaInference();

  void add(const Node& value);
  /// Keys come in the order in which they were first seen.
  [[nodiscard]] Tree schema() const;

 private:
  struct Shape;

  std::unique_ptr<Shape> root_;
};

}  // namespace lamina
