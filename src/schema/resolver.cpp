#include "schema/resolver.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "merge/required.hpp"
#include "read/scalar.hpp"
#include "schema/uri.hpp"
#include "value/format.hpp"
#include "value/key_path.hpp"

namespace lamina::schema {
namespace {

constexpr std::size_t most_documents = 10'000;

/// The keywords that hold a schema or a list of them. An `$id` anywhere else, as in `const`, is only data.
constexpr auto holding_schemas = std::to_array<std::string_view>(
    {"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties",
     "unevaluatedProperties", "propertyNames", "allOf", "anyOf", "oneOf", "not", "if", "then", "else"});
constexpr auto holding_named_schemas = std::to_array<std::string_view>(
    {"properties", "patternProperties", "$defs", "definitions", "dependencies", "dependentSchemas"});

std::optional<std::string_view> text_at(const Node& mapping, std::string_view key) {
  const Node* value = mapping.find(key);
  return value != nullptr && value->kind == Kind::string ? std::optional(value->text()) : std::nullopt;
}

/// Real schemas spell `$schema` in many ways, so only the draft's number counts.
Edition edition_of(const Node& schema, Edition usual) {
  constexpr auto names =
      std::to_array<std::string_view>({"draft-04", "draft-06", "draft-07", "2019-09", "2020-12"});
  const std::optional<std::string_view> uri = text_at(schema, "$schema");
  if (!uri) return usual;
  const auto* named =
      std::ranges::find_if(names, [&](auto name) { return uri->find(name) != std::string_view::npos; });
  return static_cast<Edition>(named - names.begin());
}

std::pair<std::string_view, std::string_view> split_fragment(std::string_view uri) {
  const std::size_t mark = uri.find('#');
  return {uri.substr(0, mark), mark == std::string_view::npos ? std::string_view{} : uri.substr(mark + 1)};
}

const Node* pointer_step(const Node& parent, std::string& token) {
  for (std::size_t at = token.find('~'); at != std::string::npos; at = token.find('~', at + 1))
    token.replace(at, 2, token[at + 1] == '1' ? "/" : "~");
  if (!parent.is_list()) return parent.find(token);
  std::size_t index = parent.size;
  const char* const end = token.data() + token.size();
  return std::from_chars(token.data(), end, index).ptr == end && index < parent.size ? parent.child(index)
                                                                                     : nullptr;
}

}  // namespace

Resource& Resolver::add_resource(const Node& root, std::string uri, Edition edition) {
  Resource& resource = compiled_.resources.emplace_back(Resource{std::move(uri), &root, edition});
  by_uri_.emplace(resource.uri, &resource);
  by_root_[&root] = &resource;
  return resource;
}

Target Resolver::add_document(const DocumentPtr& document, Edition usual) {
  const Node& root = *document->root;
  if (root.has(holds_deferred))
    fail("a schema cannot hold `!ref`, `!format` or `!required`", {first_deferred(root).origin},
         "use `$ref`");
  compiled_.documents.push_back(document);
  const std::string uri = "file://" + (document->source != nullptr ? document->source->path : "");
  index(root, add_resource(root, uri, edition_of(root, usual)));
  return {&root, by_uri_[uri] = by_root_[&root]};
}

Resource& Resolver::index_names(const Node& node, Resource& outer) {
  Resource* resource = &outer;
  const Edition edition = edition_of(node, outer.edition);
  const std::optional<std::string_view> id = text_at(node, edition == Edition::draft4 ? "id" : "$id");
  if (id && (edition > Edition::draft7 || node.find("$ref") == nullptr)) {
    const auto [address, anchor] = split_fragment(*id);
    if (!address.empty()) resource = &add_resource(node, resolve_uri(outer.uri, address), edition);
    if (!anchor.empty()) resource->anchors.emplace(anchor, &node);
  }
  if (const auto anchor = text_at(node, "$anchor")) resource->anchors.emplace(*anchor, &node);
  if (const auto anchor = text_at(node, "$dynamicAnchor")) {
    resource->anchors.emplace(*anchor, &node);
    resource->dynamic_anchors.emplace(*anchor, &node);
  }
  const Node* recursive = resource->root == &node ? node.find("$recursiveAnchor") : nullptr;
  if (recursive != nullptr && recursive->kind == Kind::boolean && is_true(*recursive))
    resource->dynamic_anchors.emplace("", &node);
  return *resource;
}

void Resolver::index(const Node& node, Resource& outer) {
  if (!node.is_mapping()) return;
  const auto is_name = [](const Entry& entry) {
    return entry.key->text().starts_with('$') || entry.key->text() == "id";
  };
  Resource& resource = std::ranges::any_of(node.entries(), is_name) ? index_names(node, outer) : outer;
  for (const auto& [key, value] : node.entries()) {
    if (!value->is_collection()) continue;
    const bool holds_schemas = std::ranges::count(holding_schemas, key->text()) != 0;
    if (holds_schemas && value->is_mapping()) {
      index(*value, resource);
    } else if (holds_schemas || std::ranges::count(holding_named_schemas, key->text()) != 0) {
      for (std::size_t at = 0; at < value->size; ++at) index(*value->child(at), resource);
    }
  }
}

Target Resolver::enter(const Node& node, Resource& outer) const {
  const auto own = by_root_.find(&node);
  return {&node, own != by_root_.end() ? own->second : &outer};
}

Resource* Resolver::find_resource(std::string_view address, const Node& reference, Resource& from) {
  if (address.empty()) return &from;
  if (const auto known = by_uri_.find(resolve_uri(from.uri, address)); known != by_uri_.end())
    return known->second;
  if (address.starts_with("file://")) address.remove_prefix(7);
  if (!scheme_of(address).empty() || address.starts_with("//")) return nullptr;

  // A schema's `$id` is often the address where it is published, while its neighbours are files beside it.
  const Workspace& workspace = loader_.workspace();
  const Source* source = reference.origin.source;
  const std::string name = percent_decoded(address);
  const FileName file = source == nullptr || source->path.empty()
                            ? workspace.locate(name)
                            : workspace.locate(name, {source->name, source->path});
  if (const auto known = by_uri_.find("file://" + file.path); known != by_uri_.end()) return known->second;
  if (compiled_.documents.size() == most_documents)
    fail(format("the schema has more than the limit of {} files", with_commas(most_documents)),
         {reference.origin});
  return add_document(loader_.require(file, {}, reference.origin), from.edition).resource;
}

Target Resolver::follow_pointer(std::string_view pointer, const Node& reference, Resource& in) const {
  Target target{in.root, &in};
  while (!pointer.empty()) {
    const std::size_t end = std::min(pointer.find('/', 1), pointer.size());
    std::string token(pointer.substr(1, end - 1));
    const Node* next = pointer_step(*target.node, token);
    if (next == nullptr) {
      fail(format("this reference leads nowhere: there is no `{}`", token), {reference.origin},
           missing_key_hint(*target.node, KeyPath{{token}}));
    }
    target = enter(*next, *target.resource);
    pointer.remove_prefix(end);
  }
  return target;
}

std::optional<Target> Resolver::resolve(const Node& reference, Resource& from) {
  const auto [address, written_fragment] = split_fragment(reference.text());
  Resource* resource = find_resource(address, reference, from);
  if (resource == nullptr) return std::nullopt;
  const std::string fragment = percent_decoded(written_fragment);
  if (fragment.empty() || fragment[0] == '/') return follow_pointer(fragment, reference, *resource);
  const auto anchor = resource->anchors.find(fragment);
  if (anchor != resource->anchors.end()) return Target{anchor->second, resource};
  fail(format("this reference leads nowhere: there is no anchor `{}`", fragment), {reference.origin},
       "a path to a part of the schema starts with `#/`");
}

}  // namespace lamina::schema
