#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/inputs.hpp"
#include "model/inventory.hpp"

namespace lamina {

struct Layering;

/// One run's view of its files: a hierarchy, and the hosts that were picked. Without a project, or with no
/// host picked, it has one nameless host. Any thread may use it. Trees outlive it.
class Fleet {
 public:
  /// Fails if the project file or the inventory is bad, or a picked host does not exist.
  explicit Fleet(const Inputs& inputs);

  /// Adds to the picked hosts those of another fleet that this inventory has too.
  void also_pick(const Fleet& other);

  /// The picked hosts, in byte order of name.
  [[nodiscard]] std::size_t size() const { return picked_ ? picked_->size() : 1; }
  [[nodiscard]] std::string name(std::size_t index) const;
  /// With `--facts` and `--fact` applied. Fails if its facts are unreadable or its name is no file name.
  [[nodiscard]] Host host(std::size_t index) const;
  /// Whether results are shown by host: for `--all` and `--where`, even if one host matched.
  [[nodiscard]] bool by_host() const { return by_host_; }
  [[nodiscard]] bool has_named_hosts() const { return picked_.has_value(); }

  [[nodiscard]] const ProjectModel& model() const { return *model_; }
  [[nodiscard]] const Workspace& workspace() const { return *workspace_; }
  [[nodiscard]] const Loader& loader() const { return *loader_; }
  /// All hosts, picked or not. Empty if none was picked.
  [[nodiscard]] const Inventory& inventory() const { return inventory_; }

  /// Where the project keeps its inventory, even if `--hosts` names another.
  [[nodiscard]] const std::optional<FileName>& own_inventory() const { return own_inventory_; }
  [[nodiscard]] bool is_project() const { return project_file_.has_value(); }
  [[nodiscard]] bool is_hiera() const { return is_hiera_; }
  /// Null unless this is a `lamina.yaml`.
  [[nodiscard]] const Document* project_document() const { return project_document_.get(); }
  /// The project file's `lint: {ignore: [...]}`, as string nodes.
  [[nodiscard]] std::span<const Node* const> ignored_lint_rules() const { return ignored_lint_rules_; }

  /// The files that a host needs besides its selection's: the project file and those with its facts.
  [[nodiscard]] std::vector<FileName> own_files(std::size_t index) const;

 private:
  void open_files(const Inputs& inputs);
  void open_project(const Inputs& inputs);
  /// `hosts` is the file that `--hosts` names.
  void open_hiera_project(const Inputs& inputs, const FileName& file, const std::optional<FileName>& hosts);
  void open_lamina_project(const Inputs& inputs, const FileName& file, const std::optional<FileName>& hosts);
  void read_facts(const Inputs& inputs);
  void open_inventory(const Inputs& inputs, const std::optional<FileName>& file, const Origin& asked_at);
  [[nodiscard]] Layering layering(const Inputs& inputs, Dialect usual_dialect, Lists usual_lists) const;
  [[nodiscard]] FileName named_by_user(const std::string& name) const;
  [[nodiscard]] DocumentPtr load_facts(const Input& input) const;

  std::string directory_;
  std::unique_ptr<Workspace> workspace_;
  std::unique_ptr<Loader> loader_;
  std::unique_ptr<ProjectModel> model_;
  std::optional<FileName> project_file_;
  DocumentPtr project_document_;
  bool is_hiera_ = false;
  std::span<const Node* const> ignored_lint_rules_;
  std::optional<FileName> own_inventory_;
  Inventory inventory_;
  std::optional<std::vector<std::size_t>> picked_;
  bool by_host_ = false;
  std::vector<DocumentPtr> fact_files_;
  std::vector<Tree> fact_overrides_;
};

/// Whether these inputs give a Fleet.
bool can_open(const Inputs& inputs);

}  // namespace lamina
