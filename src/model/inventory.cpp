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

// To start the parser costs more than a few facts do, so a small file is parsed whole for a run that reads
// many of its hosts.
DocumentPtr Inventory::whole_document() const {
  constexpr std::size_t many_hosts = 100;
  constexpr std::size_t bytes_of_few_facts = 100;
  if (has_whole_) return whole_;
  if (index_->source->text.size() > std::min(limits::mebibyte, bytes_of_few_facts * size()) ||
      ++hosts_read_ != many_hosts)
    return nullptr;
  try {
    whole_ = loader_->load(index_->source, format_.syntax);
    has_whole_ = whole_->root == whole_->written && !whole_->root->has(holds_steering | holds_marks);
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): only the hosts that are at fault fail
  }
  return nullptr;
}

DocumentPtr Inventory::document_of(const Record& host) const {
  if (index_->form == Form::yaml_members) {
    DocumentPtr whole = whole_document();
    return whole != nullptr && whole->root->find(host.name) != nullptr
               ? whole
               : loader_->load(index_->source, format_.syntax, host.part);
  }
  if (index_->form != Form::folder) return index_->document;
  const FileName file = file_of(host);
  DocumentPtr document = loader_->load(file, format_.syntax, {}, Arena::Use::once);
  if (document == nullptr) loader_->workspace().fail_missing(file, {});
  return document;
}

const Node* Inventory::read_facts(Arena& arena, const Record& host, const Document* document) const {
  if (index_->form == Form::parsed_whole) return host.facts;
  if (index_->form == Form::folder) return document->root;
  if (index_->form == Form::yaml_members)
    return document->root->size == 1 ? document->root->child(0) : document->root->find(host.name);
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
