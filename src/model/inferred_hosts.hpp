#pragma once

#include <string>
#include <vector>

#include "model/hosts.hpp"
#include "model/levels.hpp"

namespace lamina {

/// For a project without an inventory: the hosts that have a file of their own. Their facts are `id`, and
/// what that file's name tells.
class InferredHosts final : public HostSource {
 public:
  /// `own_paths` are no layers. Fails if a folder cannot be read.
  InferredHosts(const Workspace& workspace, std::vector<LevelPath> levels,
                const std::vector<std::string>& own_paths);

  /// Takes in the hosts that only the other has, which changes indexes.
  void add(const InferredHosts& other);
  /// Whether it has a file here, and was not just added.
  [[nodiscard]] bool has_own_file(std::size_t index) const { return hosts_[index].has_file; }

  [[nodiscard]] std::size_t size() const override { return hosts_.size(); }
  [[nodiscard]] const std::string& name(std::size_t index) const override { return hosts_[index].name; }
  [[nodiscard]] Host host(std::size_t index) const override;
  /// For each domain and set of facts that the files' names tell, a host that has no file of its own.
  [[nodiscard]] std::vector<Host> siblings() const;

 private:
  struct Record {
    std::string name;
    bool is_short = false;  ///< its domain is not known
    std::vector<std::pair<KeyPath, std::string>> facts;
    bool has_file = true;
    std::vector<std::pair<KeyPath, std::string>> shared_facts;  ///< those that other hosts may have too
  };

  void add_file(const LevelPath& level, const std::string& file);
  void sort_hosts();
  [[nodiscard]] Host host_of(const Record& record) const;

  std::vector<LevelPath> levels_;
  std::vector<Record> hosts_;
};

}  // namespace lamina
