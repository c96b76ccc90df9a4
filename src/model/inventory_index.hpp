#pragma once

#include <string>
#include <vector>

#include "model/hosts.hpp"

namespace lamina {

/// Where each host's facts stand in an inventory. It depends on that file or folder alone, so a process that
/// asks for one host after another makes it once.
struct InventoryIndex {
  enum class Form : std::uint8_t { folder, json_members, yaml_members, parsed_whole };
  struct Record {
    std::string name;
    Origin origin;
    const Node* facts = nullptr;  ///< if it was parsed whole
    SourcePart part;              ///< of a member; for JSON, only its offset
    std::string_view extension;   ///< in a folder
  };

  Form form = Form::folder;
  std::shared_ptr<const Source> source;  ///< null for a folder
  DocumentPtr document;                  ///< if it was parsed whole
  std::vector<Record> hosts;             ///< by name
};

/// A YAML or JSON mapping, several JSON objects in a row, a list of records, or a folder with a file for each
/// host.
std::shared_ptr<const InventoryIndex> index_inventory(const Loader& loader, const FileName& file,
                                                      const Origin& asked_at, const FactsFormat& facts);

/// Whether facts are JSON: by their file's name or, if that does not tell (a pipe), by how they start.
bool holds_json_facts(const Source& source);

}  // namespace lamina
