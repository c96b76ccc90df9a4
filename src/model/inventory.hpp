#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "model/hosts.hpp"

namespace lamina {

/// Hosts that a file or a folder lists. A host's facts are read when they are asked for, so
/// that one host of many is quick, and a large fleet is parsed on all cores and never held whole.
class Inventory final : public HostSource {
 public:
  /// A YAML or JSON mapping, several JSON objects in a row, or a folder with a file for each host.
  Inventory(const Loader& loader, const FileName& file, const Origin& asked_at, const FactsFormat& format);

  [[nodiscard]] std::size_t size() const override { return hosts_.size(); }
  [[nodiscard]] const std::string& name(std::size_t index) const override { return hosts_[index].name; }
  [[nodiscard]] Host host(std::size_t index) const override;
  [[nodiscard]] std::vector<FileName> files(std::size_t index) const override;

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
  void read_whole();
  void sort_hosts();

  const Loader* loader_;
  FileName file_;
  FactsFormat format_;
  std::shared_ptr<const Source> source_;
  DocumentPtr document_;
  std::deque<Record> hosts_;
};

/// Whether facts are JSON: by their file's name or, if that does not tell (a pipe), by how they start.
bool holds_json_facts(const Source& source);

}  // namespace lamina
