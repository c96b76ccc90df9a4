#include "model/inventory.hpp"

#include <algorithm>
#include <array>

#include "merge/sops.hpp"
#include "model/facts.hpp"
#include "read/json_index.hpp"
#include "read/paths.hpp"
#include "value/build.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

constexpr auto fact_extensions = std::to_array<std::string_view>({".yaml", ".yml", ".json"});

}  // namespace

bool holds_json_facts(const Source& source) {
  if (source.is_json() || source.name.ends_with(".yaml") || source.name.ends_with(".yml"))
    return source.is_json();
  const std::size_t brace = source.text.find_first_not_of(" \t\r\n");
  if (brace == std::string::npos || source.text[brace] != '{') return false;
  const std::size_t key = source.text.find_first_not_of(" \t\r\n", brace + 1);
  return key != std::string::npos && source.text[key] == '"';
}

Inventory::Inventory(const Loader& loader, const FileName& file, const Origin& asked_at,
                     const FactsFormat& facts_format)
    : loader_(&loader), file_(file), format_(facts_format) {
  const Workspace& workspace = loader.workspace();
  if (workspace.files().kind(file.path) == FileKind::folder) {
    read_folder(asked_at);
  } else {
    source_ = workspace.read(file, asked_at, limits::inventory_bytes);
    if (source_ == nullptr)
      workspace.fail_missing(file, asked_at, "this is the inventory; --hosts names another");
    holds_json_facts(*source_) && !may_be_sops_file(*source_) ? read_json() : read_whole();
  }
  if (hosts_.empty() && loader.guards_layers()) {
    fail(format("the inventory {} has no hosts", file.name), {asked_at},
         source_ != nullptr
             ? "list one, as in `web1: {role: web}`; if a command wrote this file, it may have failed"
             : "put each host's facts there, as HOST.yaml, HOST.yml or HOST.json");
  }
  sort_hosts();
}

void Inventory::read_folder(const Origin& asked_at) {
  for (const FolderEntry& entry : loader_->workspace().list(file_, asked_at)) {
    if (entry.kind == FileKind::folder || entry.name.starts_with('.')) continue;
    for (const std::string_view extension : fact_extensions) {
      if (!entry.name.ends_with(extension)) continue;
      hosts_.push_back(
          {.name = entry.name.substr(0, entry.name.size() - extension.size()), .extension = extension});
    }
  }
}

void Inventory::read_json() {
  index_json_objects(*source_, [&](JsonMember member) {
    hosts_.push_back({.name = std::move(member.key), .origin = member.origin, .offset = member.offset});
  });
}

void Inventory::read_whole() {
  Syntax syntax = format_.syntax;
  syntax.unlimited = true;
  document_ = loader_->load(source_, syntax);
  const Node& root = *document_->root;
  if (root.is_blank()) return;
  if (!root.is_mapping()) {
    fail(format("an inventory must map each host to its facts, but this is {}", describe(root)),
         {root.origin}, "write `web1: {role: web}`, or `web1:` for a host without facts");
  }
  for (const auto& [name, facts] : root.entries()) {
    if (facts->kind != Kind::deletion) hosts_.push_back({std::string(name->text()), name->origin, facts});
  }
}

void Inventory::sort_hosts() {
  const auto by_name = [](const Record& left, const Record& right) { return left.name < right.name; };
  if (!std::is_sorted(hosts_.begin(), hosts_.end(), by_name))
    std::stable_sort(hosts_.begin(), hosts_.end(), by_name);
  const auto twice =
      std::adjacent_find(hosts_.begin(), hosts_.end(),
                         [](const Record& left, const Record& right) { return left.name == right.name; });
  if (twice == hosts_.end()) return;
  Diagnostic error{format("the inventory has the host `{}` twice", twice->name),
                   {{twice[1].origin, "listed again here"}, {twice->origin, "first listed here"}}};
  if (source_ == nullptr)
    error.notes = {format("its facts are in {} and in {}", file_of(*twice).name, file_of(twice[1]).name)};
  fail(std::move(error));
}

FileName Inventory::file_of(const Record& host) const {
  const std::string name = host.name + std::string(host.extension);
  FileName file = loader_->workspace().locate(join_path(file_.path, name));
  file.name = fold_path(join_path(file_.name, name));
  file.named_by_user = file_.named_by_user;
  return file;
}

const Node* Inventory::read_facts(Arena& arena, const Record& host, DocumentPtr& document) const {
  if (host.facts != nullptr) {
    arena.keep(document = document_);
    return host.facts;
  }
  if (source_ != nullptr) {
    arena.keep(source_);
    Node* facts = shallow_copy(arena, *parse_json_member(arena, host.origin, host.offset, format_.syntax));
    facts->origin = host.origin;
    return facts;
  }
  const FileName file = file_of(host);
  document = loader_->load(file, format_.syntax, {}, Arena::Use::once);
  if (document == nullptr) loader_->workspace().fail_missing(file, {});
  arena.keep(document);
  return document->root;
}

Host Inventory::host(std::size_t index) const {
  const Record& record = hosts_[index];
  const auto arena = std::make_shared<Arena>();
  DocumentPtr document;
  const Node& written = *read_facts(*arena, record, document);
  const Node* facts = as_facts(*arena, format_.unwrap(written, source_ == nullptr), document);
  Host host{record.name, {format_.sets_id ? with_id(*arena, *facts, record.name) : facts, arena}};
  if (document_ != nullptr) host.inventory = document_->root;
  if (document != nullptr && !document->includes.empty()) host.including_files.push_back(document);
  return host;
}

std::vector<FileName> Inventory::files(std::size_t index) const {
  DocumentPtr document = document_;
  std::vector<FileName> files{source_ != nullptr ? file_ : file_of(hosts_[index])};
  if (source_ == nullptr) document = loader_->load(files.front(), format_.syntax, {}, Arena::Use::once);
  if (document == nullptr) return files;
  for (const Document* included : with_includes({document})) {
    if (included != document.get()) files.push_back({included->source->name, included->source->path});
  }
  return files;
}

}  // namespace lamina
