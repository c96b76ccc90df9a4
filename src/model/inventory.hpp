#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "model/hosts.hpp"
#include "model/inventory_index.hpp"

namespace lamina {

/// Hosts that a file or a folder lists. A host's facts are read when they are asked for, so
/// that one host of many is quick, and a large fleet is parsed on all cores and never held whole.
class Inventory final : public HostSource {
 public:
  Inventory(const Loader& loader, const FileName& file, const Origin& asked_at, const FactsFormat& format);

  [[nodiscard]] std::size_t size() const override { return index_->hosts.size(); }
  [[nodiscard]] const std::string& name(std::size_t index) const override {
    return index_->hosts[index].name;
  }
  [[nodiscard]] Host host(std::size_t index) const override;
  [[nodiscard]] std::vector<FileName> files(std::size_t index) const override;

 private:
  using Form = InventoryIndex::Form;
  using Record = InventoryIndex::Record;

  [[nodiscard]] FileName file_of(const Record& host) const;
  /// Null for a member of a JSON inventory.
  [[nodiscard]] DocumentPtr document_of(const Record& host) const;
  /// Null until it is worth having.
  [[nodiscard]] DocumentPtr whole_document() const;
  [[nodiscard]] const Node* read_facts(Arena& arena, const Record& host, const Document* document) const;

  const Loader* loader_;
  FileName file_;
  FactsFormat format_;
  std::shared_ptr<const InventoryIndex> index_;
  mutable std::atomic<std::size_t> hosts_read_ = 0;
  mutable std::atomic<bool> has_whole_ = false;
  mutable DocumentPtr whole_;
};

}  // namespace lamina
