#include "model/inventory_index.hpp"

#include <algorithm>
#include <array>

#include "merge/sops.hpp"
#include "model/options.hpp"
#include "read/json_index.hpp"
#include "read/paths.hpp"
#include "read/yaml_index.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

using IndexForm = InventoryIndex::Form;
using HostRecord = InventoryIndex::Record;

constexpr auto fact_extensions = std::to_array<std::string_view>({".yaml", ".yml", ".json"});

/// Gives the first of two hosts of one name, or null.
const HostRecord* sort_hosts(std::vector<HostRecord>& hosts) {
  if (!std::ranges::is_sorted(hosts, {}, &HostRecord::name))
    std::ranges::stable_sort(hosts, {}, &HostRecord::name);
  const auto twice = std::ranges::adjacent_find(hosts, {}, &HostRecord::name);
  return twice != hosts.end() ? &*twice : nullptr;
}

void index_folder(const std::vector<FolderEntry>& entries, InventoryIndex& index) {
  for (const FolderEntry& entry : entries) {
    if (entry.kind == FileKind::folder || entry.name.starts_with('.')) continue;
    for (const std::string_view extension : fact_extensions) {
      if (!entry.name.ends_with(extension)) continue;
      index.hosts.push_back(
          {.name = entry.name.substr(0, entry.name.size() - extension.size()), .extension = extension});
    }
  }
}

void index_json(std::string_view name_field, InventoryIndex& index) {
  index.form = IndexForm::json_members;
  index_json_objects(*index.source, name_field, [&](JsonMember member) {
    index.hosts.push_back({.name = std::move(member.key), .origin = member.origin, .part = {member.offset}});
  });
}

bool try_to_index_yaml(const Syntax& syntax, InventoryIndex& index) {
  const auto members = index_yaml_mapping(*index.source, syntax.dialect);
  if (!members) return false;
  std::vector<HostRecord> hosts;
  for (const auto& [key, part] : *members) {
    if (key == "sops") return false;
    hosts.push_back({.name = std::string(key), .origin = {index.source.get(), part.line, 1}, .part = part});
  }
  // The dialect decides what a repeated key means.
  if (sort_hosts(hosts) != nullptr) return false;
  index.form = IndexForm::yaml_members;
  index.hosts = std::move(hosts);
  return true;
}

void parse_whole(const Loader& loader, const FactsFormat& facts, InventoryIndex& index) {
  Syntax syntax = facts.syntax;
  syntax.unlimited = true;
  index.form = IndexForm::parsed_whole;
  index.document = loader.load(index.source, syntax);
  const Node& root = *index.document->root;
  if (root.is_blank()) return;
  const auto is_record = [&](const Node* item) {
    return item->find(facts.name_field) != nullptr && item->find(facts.name_field)->kind == Kind::string;
  };
  if (root.is_list() && !facts.name_field.empty() && std::ranges::all_of(root.items(), is_record)) {
    for (const Node* item : root.items())
      index.hosts.push_back({std::string(item->find(facts.name_field)->text()), item->origin, item});
    return;
  }
  if (!root.is_mapping()) {
    fail(format("an inventory must map each host to its facts, but this is {}", describe(root)),
         {root.origin}, "write `web1: {role: web}`, or `web1:` for a host without facts");
  }
  for (const auto& [name, own] : root.entries()) {
    if (own->kind != Kind::deletion) index.hosts.push_back({std::string(name->text()), name->origin, own});
  }
}

void index_file(const Loader& loader, const FactsFormat& facts, InventoryIndex& index) {
  const bool is_json = holds_json_facts(*index.source);
  if (is_json && !may_be_sops_file(*index.source)) return index_json(facts.name_field, index);
  if (is_json || !try_to_index_yaml(facts.syntax, index)) parse_whole(loader, facts, index);
}

[[noreturn]] void fail_listed_twice(const FileName& inventory, const HostRecord* twice) {
  Diagnostic error{format("the inventory has the host `{}` twice", twice->name),
                   {{twice[1].origin, "listed again here"}, {twice->origin, "first listed here"}}};
  const std::string stem = fold_path(join_path(inventory.name, twice->name));
  if (!twice->extension.empty())
    error.notes = {
        format("its facts are in {0}{1} and in {0}{2}", stem, twice->extension, twice[1].extension)};
  fail(std::move(error));
}

std::size_t bytes_to_remember(const InventoryIndex& index) {
  if (index.document != nullptr && !index.document->stands_alone) return 0;
  return (index.hosts.size() + 1) * 2 * sizeof(HostRecord) + (index.source ? index.source->text.size() : 0) +
         (index.document ? index.document->arena->bytes() : 0);
}

}  // namespace

bool holds_json_facts(const Source& source) {
  if (source.is_json() || source.name.ends_with(".yaml") || source.name.ends_with(".yml"))
    return source.is_json();
  const std::size_t brace = source.text.find_first_not_of(" \t\r\n[");
  if (brace == std::string::npos) return false;
  if (source.text[brace] != '{') return starts_with_salt_remark(std::string_view(source.text).substr(brace));
  const std::size_t key = source.text.find_first_not_of(" \t\r\n", brace + 1);
  return key != std::string::npos && source.text[key] == '"';
}

std::shared_ptr<const InventoryIndex> index_inventory(const Loader& loader, const FileName& file,
                                                      const Origin& asked_at, const FactsFormat& facts) {
  const Workspace& workspace = loader.workspace();
  return workspace.recall<InventoryIndex>(
      file, format("inventory {} {}", facts.syntax.as_key(), facts.name_field), [&] {
        const auto index = std::make_shared<InventoryIndex>();
        if (workspace.files().kind(file.path) == FileKind::folder) {
          index_folder(workspace.list(file, asked_at), *index);
        } else {
          index->source = workspace.read(file, asked_at, limits::inventory_bytes);
          if (index->source == nullptr) {
            const std::string to_map = suggest_map(workspace, {file, asked_at});
            workspace.fail_missing(file, asked_at,
                                   to_map.empty() ? "this is the inventory; --hosts names another" : to_map);
          }
          index_file(loader, facts, *index);
        }
        if (const HostRecord* twice = sort_hosts(index->hosts)) fail_listed_twice(file, twice);
        return Made<InventoryIndex>{index, bytes_to_remember(*index)};
      });
}

}  // namespace lamina
