#pragma once

#include <optional>
#include <unordered_map>

#include "schema/subschema.hpp"

namespace lamina::schema {

/// A schema as it is written, and the resource that it stands in.
struct Target {
  const Node* node;
  Resource* resource;
};

/// Knows a schema's `$id`s and anchors, and finds where its references lead.
class Resolver {
 public:
  /// Adds the documents and resources that it meets to `compiled`.
  Resolver(const Loader& loader, Compiled& compiled) : loader_(loader), compiled_(compiled) {}

  /// `usual` applies if the document names no draft.
  Target add_document(const DocumentPtr& document, Edition usual);
  /// A schema that is written inside a resource, and may start one of its own.
  [[nodiscard]] Target enter(const Node& node, Resource& outer) const;
  /// Nothing if it is on the network. Fails if it leads nowhere.
  std::optional<Target> resolve(const Node& reference, Resource& from);

 private:
  Resource& add_resource(const Node& root, std::string uri, Edition edition);
  void index(const Node& node, Resource& outer);
  Resource& index_names(const Node& node, Resource& outer);
  Resource* find_resource(std::string_view address, const Node& reference, Resource& from);
  [[nodiscard]] Target follow_pointer(std::string_view pointer, const Node& reference, Resource& in) const;

  const Loader& loader_;
  Compiled& compiled_;
  std::unordered_map<std::string, Resource*> by_uri_;
  std::unordered_map<const Node*, Resource*> by_root_;
};

}  // namespace lamina::schema
