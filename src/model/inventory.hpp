#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "model/project_model.hpp"

namespace lamina {

/// The hosts of a project, in byte order of name. A host's facts are read when they are asked for, so
/// that one host of many is quick, and a large fleet is parsed on all cores and never held whole.
class Inventory {
 public:
  /// Puppet's facts may be wrapped in `{name, values}`, and have no `id` forced on them.
  enum class Flavour : std::uint8_t { lamina, puppet };

  /// No hosts.
  Inventory() = default;
  /// A YAML or JSON mapping, several JSON objects in a row, or a folder with a file for each host.
  Inventory(const Loader& loader, const FileName& file, const Origin& asked_at, Dialect dialect,
            Flavour flavour);

  [[nodiscard]] std::size_t size() const { return hosts_.size(); }
  [[nodiscard]] const std::string& name(std::size_t index) const { return hosts_[index].name; }
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;

  /// A mapping. Fails if the host's facts cannot be read.
  [[nodiscard]] Tree facts(std::size_t index) const;
  /// The same. Sets `document` to the file that they are in, unless the inventory is one JSON file.
  [[nodiscard]] Tree facts(std::size_t index, DocumentPtr& document) const;
  /// The files that a host's facts come from.
  [[nodiscard]] std::vector<FileName> files(std::size_t index) const;

  /// The mapping of all hosts, if it is one YAML file. The arena of any host's facts keeps it alive.
  [[nodiscard]] const Node* yaml_root() const { return document_ != nullptr ? document_->root : nullptr; }

 private:
  struct Record {
    std::string name;
    Origin origin;
    const Node* facts = nullptr;  ///< in a YAML inventory
    std::size_t offset = 0;       ///< in a JSON inventory
    std::string_view extension;   ///< in a folder
  };

  [[nodiscard]] FileName file_of(const Record& host) const;
  [[nodiscard]] const Node* read_facts(Arena& arena, const Record& host, DocumentPtr& document) const;
  void read_folder(const Origin& asked_at);
  void read_json();
  void read_yaml();
  void sort_hosts();

  const Loader* loader_ = nullptr;
  FileName file_;
  Syntax syntax_;
  Flavour flavour_ = Flavour::lamina;
  std::shared_ptr<const Source> source_;
  DocumentPtr document_;
  std::deque<Record> hosts_;
};

/// Whether facts are JSON: by their file's name or, if that does not tell (a pipe), by how they start.
bool holds_json_facts(const Source& source);

}  // namespace lamina
