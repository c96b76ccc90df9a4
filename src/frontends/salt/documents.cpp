#include "frontends/salt/documents.hpp"

#include <unordered_set>

#include "merge/fold.hpp"
#include "value/format.hpp"

namespace lamina::salt {
namespace {

constexpr std::string_view gpg_message = "-----BEGIN PGP MESSAGE-----";

/// Salt's reader lets the mapping's own keys beat those of a `<<`, but not one source's keys another's.
void reject_rival_sources(const Node& mapping) {
  const std::vector<Operand>& operands = mapping.sources()->operands;
  std::unordered_set<std::string_view> keys;
  for (const Operand& operand : operands) {
    if (operand.rules != Rules::anchor) continue;
    for (const Entry& entry : operand.value->entries()) {
      if (keys.insert(entry.key->text()).second || operands.back().value->find(*entry.key) != nullptr)
        continue;
      fail(format("two mappings of this `<<` set `{}`, which Salt rejects", name_of(*entry.key)),
           {operand.via}, "set that key in the mapping itself too, or in only one of them");
    }
  }
}

/// Changes the nodes of one document in place, before anything else has seen them. A copy would have to
/// rebuild all that aliases and merges share.
class Finishing {
 public:
  Finishing(const Document& document, const Syntax& syntax, const Relocation& relocate)
      : document_(document), is_pillar_(syntax.foreign_tags), relocate_(relocate) {}

  void run() {
    visit(*document_.written);
    visit(*document_.root);
    while (!merged_.empty()) {
      const Node& source = *merged_.back();
      merged_.pop_back();
      visit(source);
    }
    if (!relocate_) return;
    for (const Origin* origin : origins_) {
      // Those of included files stay as they are, and other threads may be reading them.
      if (const Origin moved = relocate_(*origin); moved != *origin) *const_cast<Origin*>(origin) = moved;
    }
  }

 private:
  void visit(const Node& shared) {
    if (shared.arena != document_.arena->id() || !seen_.insert(&shared).second) return;
    auto& node = const_cast<Node&>(shared);
    origins_.insert(&node.origin);
    if (node.kind == Kind::string && node.text().find(gpg_message) != std::string_view::npos)
      node.flags |= secret | holds_marks;
    for (std::size_t at = 0; node.is_collection() && at < node.size; ++at) {
      if (node.is_mapping()) origins_.insert(&node.entries()[at].key->origin);
      visit(*node.child(at));
      node.flags |= node.child(at)->flags & holds_marks;
    }
    if (node.kind == Kind::include_list) {
      for (const Node* name : node.items()) visit(*name);
    }
    if (node.extra != nullptr) visit_extra(node);
  }

  void visit_extra(const Node& node) {
    if (const Steering* steering = node.steering()) {
      origins_.insert(&steering->origin);
      for (const Node* omit : steering->all.omits) visit(*omit);
    }
    if (node.sources() == nullptr) return;
    if (is_pillar_) reject_rival_sources(node);
    for (const Operand& operand : node.sources()->operands) {
      origins_.insert(&operand.via);
      merged_.push_back(operand.value);  // A chain of `<<` may be longer than the stack allows.
    }
  }

  const Document& document_;
  bool is_pillar_;
  const Relocation& relocate_;
  std::unordered_set<const Node*> seen_;
  std::unordered_set<const Origin*> origins_;
  std::vector<const Node*> merged_;
};

}  // namespace

DocumentPtr read_document(const Loader& loader, const std::shared_ptr<const Source>& source,
                          const Syntax& syntax, const Relocation& relocate) {
  const Relocation only_own = [&](const Origin& origin) {
    return origin.source == source.get() ? relocate(origin) : origin;
  };
  try {
    DocumentPtr document = loader.load(source, syntax);
    const auto holds = [&](std::string_view text) { return source->text.find(text) != std::string::npos; };
    if (relocate) {
      Finishing(*document, syntax, only_own).run();
    } else if (holds(gpg_message) || holds("<<")) {
      Finishing(*document, syntax, relocate).run();
    }
    return document;
  } catch (Failure& failure) {
    if (!relocate) throw;
    for (Diagnostic& error : failure.diagnostics) {
      for (std::vector<Place>* places : {&error.places, &error.included_from}) {
        for (Place& place : *places) place = Place(only_own(place.origin), place.label);
      }
      error.notes.push_back(format("this is in what the template {} gives", source->name));
    }
    throw;
  }
}

DocumentPtr as_read_by_template(const Source& file) {
  const auto source = std::make_shared<Source>(file);
  source->is_generated = source->is_template = true;
  const auto arena = std::make_shared<Arena>(Arena::Use::shared);
  arena->keep(source);
  return document_of(file.name, {make_string(*arena, file.name, {source.get(), 1, 1}), arena});
}

}  // namespace lamina::salt
