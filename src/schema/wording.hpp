#pragma once

#include "schema/fault.hpp"
#include "schema/schema.hpp"

namespace lamina::schema {

/// `at` leads to the value that was validated.
Violation put_in_words(const Fault& fault, const KeyPath& at, Schema::Data data);

/// What the keyword wants, to follow "must": "be an integer", "have at most 3 items". It quotes the schema,
/// and never the value. In demands.cpp.
std::string demand_of(const Fault& fault);

}  // namespace lamina::schema
