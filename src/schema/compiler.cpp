#include "schema/compiler.hpp"

#include <algorithm>
#include <atomic>

#include "value/format.hpp"

namespace lamina::schema {
namespace {

constexpr std::size_t most_subschemas = 500'000;

std::atomic<std::uint64_t> last_serial{0};

/// Finds references that come back to a subschema without going down into the value.
class CycleSearch {
 public:
  void visit(const Subschema& schema) {
    if (schema.in_place == nullptr) return;
    const auto [state, is_new] = is_open_.emplace(&schema, true);
    if (!is_new && state->second) fail_cycle(schema);
    if (!is_new) return;
    if (way_.size() == limits::chain) {
      fail(format("the schema has a chain of references longer than the limit of {}", limits::chain),
           {way_.front()->written->origin});
    }
    way_.push_back(&schema);
    for (const Subschema* part : schema.in_place_parts()) visit(*part);
    way_.pop_back();
    is_open_[&schema] = false;
  }

 private:
  [[noreturn]] void fail_cycle(const Subschema& start) const {
    std::vector<Place> places;
    for (auto step = std::ranges::find(way_, &start); step != way_.end(); ++step) {
      const Node* reference = (*step)->written->find("$ref");
      if (reference != nullptr) places.emplace_back(reference->origin);
    }
    if (places.empty()) places.emplace_back(start.written->origin);
    fail("the schema's references form a cycle", std::move(places),
         "a schema can refer to itself only inside a keyword such as `properties` or `items`");
  }

  std::unordered_map<const Subschema*, bool> is_open_;
  Subschemas way_;
};

Kinds sure_kinds_of(const Subschema& schema) {
  if (schema.in_place != nullptr) return 0;
  Kinds kinds = schema.kinds;
  if (schema.scalar != nullptr) kinds &= ~(number_kinds | kind_bit(Kind::string));
  if (schema.list != nullptr) kinds &= ~kind_bit(Kind::list);
  if (schema.mapping != nullptr) kinds &= ~kind_bit(Kind::mapping);
  return kinds;
}

}  // namespace

Subschemas Subschema::in_place_parts() const {
  if (in_place == nullptr) return {};
  Subschemas parts{in_place->negated, in_place->condition, in_place->then, in_place->otherwise};
  std::erase(parts, nullptr);
  for (const Subschemas* list : {&in_place->all_of, &in_place->any_of, &in_place->one_of})
    parts.insert(parts.end(), list->begin(), list->end());
  for (const auto& [key, part] : in_place->if_key_present) parts.push_back(part);
  return parts;
}

const Subschema* Compiler::schedule(const Target& target) {
  const Subschema*& known = scheduled_[target.node];
  if (known != nullptr) return known;
  if (compiled_.subschemas.size() == most_subschemas) {
    fail(format("the schema has more than the limit of {} parts", with_commas(most_subschemas)),
         {target.node->origin});
  }
  return known = &compiled_.subschemas.emplace_back(
             Subschema{.serial = ++last_serial, .written = target.node, .resource = target.resource});
}

const Subschema* Compiler::nested(const Node& written, const Subschema& parent) {
  return schedule(resolver_.enter(written, *parent.resource));
}

const Subschema* Compiler::referred(const Node& reference, const Subschema& parent) {
  if (const std::optional<Target> target = resolver_.resolve(reference, *parent.resource))
    return schedule(*target);
  if (author_ == Schema::Author::user) {
    fail("this reference leads to the network, which lamina never reads", {reference.origin},
         "save that schema beside this one, and refer to it by its file name");
  }
  warnings_.add(
      {"what this reference describes is not checked: lamina never reads the network", {reference.origin}});
  return nullptr;
}

void Compiler::run(const DocumentPtr& document) {
  schedule(resolver_.add_document(document, Edition::unstated));
  // NOLINTNEXTLINE(modernize-loop-convert): reading one adds more
  for (std::size_t next = 0; next < compiled_.subschemas.size(); ++next) {
    Subschema& schema = compiled_.subschemas[next];
    Resource& resource = *schema.resource;
    if (resource.dynamic_targets.empty()) {
      for (const auto& [name, node] : resource.dynamic_anchors)
        resource.dynamic_targets[name] = schedule({node, &resource});
    }
    read_keywords(schema, *this);
    schema.sure_kinds = sure_kinds_of(schema);
  }
  CycleSearch cycles;
  for (Subschema& schema : compiled_.subschemas) {
    cycles.visit(schema);
    if (schema.mapping == nullptr) continue;
    for (PropertyTable::Slot& slot : schema.mapping->properties.slots()) {
      if (slot.schema != nullptr) slot.sure_kinds = slot.schema->sure_kinds;
    }
  }
}

std::unique_ptr<const Compiled> compile(const Loader& loader, const DocumentPtr& document,
                                        Schema::Author author) {
  auto compiled = std::make_unique<Compiled>();
  try {
    Compiler(loader, *compiled, author).run(document);
  } catch (Failure& failure) {
    add_include_chains(failure, compiled->documents);
    for (Diagnostic& error : failure.diagnostics) {
      // A reference may lead to any file, and one that does not load may be no schema.
      for (Place& place : error.places)
        place.holds_no_data = std::ranges::count(compiled->documents, place.source, &Document::source) != 0;
    }
    throw;
  }
  return compiled;
}

}  // namespace lamina::schema
