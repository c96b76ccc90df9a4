#include "model/inventory.hpp"

#include "model/facts.hpp"
#include "read/json_index.hpp"
#include "value/build.hpp"
#include "value/format.hpp"

namespace lamina {

Inventory::Inventory(const Loader& loader, const FileName& file, const Origin& asked_at,
                     const FactsFormat& facts_format)
    : loader_(&loader),
      file_(file),
      format_(facts_format),
      index_(index_inventory(loader, file, asked_at, format_)) {
  if (index_->hosts.empty() && loader.guards_layers()) {
    fail(format("the inventory {} has no hosts", file.name), {asked_at},
         index_->form != Form::folder
             ? "list one, as in `web1: {role: web}`; if a command wrote this file, it may have failed"
             : "put each host's facts there, as HOST.yaml, HOST.yml or HOST.json");
  }
}

FileName Inventory::file_of(const Record& host) const {
  return loader_->workspace().locate_in(file_, host.name + std::string(host.extension));
}

DocumentPtr Inventory::document_of(const Record& host) const {
  if (index_->form == Form::yaml_members) return loader_->load(index_->source, format_.syntax, host.part);
  if (index_->form != Form::folder) return index_->document;
  const FileName file = file_of(host);
  DocumentPtr document = loader_->load(file, format_.syntax, {}, Arena::Use::once);
  if (document == nullptr) loader_->workspace().fail_missing(file, {});
  return document;
}

const Node* Inventory::read_facts(Arena& arena, const Record& host, const Document* document) const {
  if (index_->form == Form::parsed_whole) return host.facts;
  if (index_->form == Form::folder) return document->root;
  if (index_->form == Form::yaml_members) return document->root->child(0);
  arena.keep(index_->source);
  Node* facts = shallow_copy(arena, *parse_json_member(arena, host.origin, host.part.offset, format_.syntax));
  facts->origin = host.origin;
  return facts;
}

Host Inventory::host(std::size_t index) const {
  const Record& record = index_->hosts[index];
  const auto arena = std::make_shared<Arena>();
  const DocumentPtr document = document_of(record);
  arena->keep(document);
  const Node& written = *read_facts(*arena, record, document.get());
  const Source* whole_file = index_->form == Form::folder ? document->source.get() : nullptr;
  const Node* facts =
      as_facts(*arena, format_.facts_in(written, whole_file, loader_->guards_layers()), document);
  Host host{record.name, {format_.sets_id ? with_id(*arena, *facts, record.name) : facts, arena}};
  host.record = &written;
  if (index_->document != nullptr) host.inventory = index_->document->root;
  if (document != nullptr && !document->includes.empty()) host.including_files.push_back(document);
  return host;
}

std::vector<FileName> Inventory::files(std::size_t index) const {
  const Record& host = index_->hosts[index];
  std::vector<FileName> files{index_->form == Form::folder ? file_of(host) : file_};
  const DocumentPtr document = document_of(host);
  if (document == nullptr) return files;
  for (const Document* included : with_includes({document})) {
    if (included != document.get()) files.push_back({included->source->name, included->source->path});
  }
  return files;
}

}  // namespace lamina
