#pragma once

#include <span>

#include "value/node.hpp"

// Helm reads YAML 1.1 and turns it into JSON: tags are lost, keys become strings, and numbers doubles.
namespace lamina {

/// Of the list that stands for a file of several documents, until compose merges them.
inline constexpr std::string_view documents_tag = "---";

/// For a scalar that has just been read. `tag` is empty if it has none.
void read_scalar_as_helm(Arena& arena, Node& scalar, std::string_view tag, const Origin& at);
void read_key_as_helm(Arena& arena, Node& key);
/// A number that read_scalar_as_helm left uncomposed, as Helm holds it: `1.1` for `1.10`.
const Node* number_as_helm(Arena& arena, const Node& number);
/// The root of a file with these documents, or null if none holds anything.
const Node* join_documents(Arena& arena, std::span<const Node* const> documents);

}  // namespace lamina
