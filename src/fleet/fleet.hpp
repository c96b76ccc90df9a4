#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fleet/secret_patterns.hpp"
#include "model/front_end.hpp"
#include "model/inferred_hosts.hpp"

namespace lamina {

class Schemas;  // fleet/schemas.hpp

/// One run's view of its files: a project, and the hosts that were picked. Without a project, or with no
/// host picked, it has one nameless host. Any thread may use it. Trees outlive it.
class Fleet {
 public:
  /// Fails if the project file or the inventory is bad, or a picked host does not exist.
  explicit Fleet(const Inputs& inputs);

  /// Adds to the picked hosts those of another fleet that this inventory has too.
  void also_pick(const Fleet& other);
  /// If both lack facts: takes in the hosts that have a file only in the other, and picks again.
  void also_infer(const Fleet& other, const Inputs& inputs);

  /// The picked hosts, in byte order of name.
  [[nodiscard]] std::size_t size() const { return picked_ ? picked_->size() : 1; }
  [[nodiscard]] std::string name(std::size_t index) const;
  /// With `--facts` and `--fact` applied. Fails if its facts are unreadable or its name is no file name.
  [[nodiscard]] Host host(std::size_t index) const;
  /// A host of which nothing is known but `--facts` and `--fact`.
  [[nodiscard]] Host nameless_host() const { return with_given_facts({.lacks_facts = lacks_facts()}); }
  /// Made-up hosts that share a domain, a fact or a pattern with the guessed ones, but have no file.
  [[nodiscard]] std::vector<Host> sample_hosts() const;
  /// Whether there is no inventory, and its hosts are inferred. See Host::lacks_facts.
  [[nodiscard]] bool lacks_facts() const { return inferred_ != nullptr; }
  /// Whether, for want of facts, some level may or may not apply.
  [[nodiscard]] bool is_incomplete() const { return is_incomplete_; }
  /// False for a host that only `also_infer` brought.
  [[nodiscard]] bool is_own_host(std::size_t index) const {
    return inferred_ == nullptr || !picked_ || inferred_->has_own_file((*picked_)[index]);
  }
  /// What render and get hand out: a host's configuration, or a tree in which `key` has its value.
  [[nodiscard]] Tree render(const Host& host, const KeyPath& key = {}) const {
    return key.empty() ? validated(host, model_->render(host)) : model_->render_key(host, key);
  }
  /// Gives back a host's configuration, or fails if it is invalid: see Inputs::needs_valid_hosts.
  [[nodiscard]] Tree validated(const Host& host, Tree tree) const;
  /// Fails where `render` would.
  void try_to_render(const Host& host, const Selection& selection) const;
  /// Whether results are shown by host: for `--all` and `--where`, even if one host matched.
  [[nodiscard]] bool by_host() const { return by_host_; }
  [[nodiscard]] bool has_named_hosts() const { return picked_.has_value(); }

  [[nodiscard]] const ProjectModel& model() const { return *model_; }
  [[nodiscard]] const Workspace& workspace() const { return *workspace_; }
  [[nodiscard]] const Schemas& schemas() const { return *schemas_; }
  [[nodiscard]] const Loader& loader() const { return *loader_; }
  /// All hosts, picked or not. Empty if none was picked.
  [[nodiscard]] const HostSource& inventory() const { return *inventory_; }

  /// Where the project keeps its inventory, even if `--hosts` names another.
  [[nodiscard]] const std::optional<FileName>& own_inventory() const { return own_inventory_; }
  [[nodiscard]] const FrontEnd& front_end() const { return *front_end_; }
  /// False if files were named.
  [[nodiscard]] bool is_project() const { return is_project_; }
  /// Null unless there is a `lamina.yaml`.
  [[nodiscard]] const Document* project_document() const { return project_document_.get(); }
  /// A common key of the project file. Null if it is absent or null.
  [[nodiscard]] const Node* project_setting(std::string_view key) const;
  [[nodiscard]] const SecretPatterns& secret_patterns() const { return secret_patterns_; }
  /// The files that a host needs besides its selection's: the project file, its facts and its schemas.
  [[nodiscard]] std::vector<FileName> own_files(std::size_t index) const;

 private:
  void find_files(const Inputs& inputs);
  void find_project_files(const Inputs& inputs);
  void open_inventory(const Opening& opening, std::optional<NamedFile> file);
  void infer_hosts(const Opening& opening);
  void pick(const Inputs& inputs);
  void tell_what_is_unknown();
  [[nodiscard]] Host with_given_facts(Host host) const;
  void read_facts(const Inputs& inputs);
  [[nodiscard]] DocumentPtr load_facts(const Input& input) const;

  std::string directory_;
  bool is_project_;
  std::unique_ptr<Workspace> workspace_;
  std::unique_ptr<Loader> loader_;
  const FrontEnd* front_end_ = nullptr;
  DocumentPtr project_document_;
  SecretPatterns secret_patterns_;
  std::optional<FileName> marker_;
  std::unique_ptr<ProjectModel> model_;
  std::shared_ptr<const Schemas> schemas_;
  bool needs_valid_hosts_ = false;
  FactsFormat facts_format_;
  std::optional<FileName> own_inventory_;
  std::shared_ptr<const HostSource> inventory_ = std::make_shared<HostNames>();
  std::shared_ptr<InferredHosts> inferred_;
  bool is_incomplete_ = false;  ///< a level cannot be judged
  std::optional<std::vector<std::size_t>> picked_;
  bool by_host_ = false;
  std::vector<DocumentPtr> fact_files_;
  std::vector<Tree> fact_overrides_;
};

/// Whether these inputs give a Fleet.
bool can_open(const Inputs& inputs);

}  // namespace lamina
