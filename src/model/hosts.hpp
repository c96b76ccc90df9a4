#pragma once

#include <optional>
#include <string>
#include <vector>

#include "merge/loader.hpp"

namespace lamina {

/// Takes the place of a name, or of a part of one, for a host that is not known.
inline constexpr std::string_view unknown_name = "<id>";

struct Host {
  std::string name;  ///< empty for the one host of a run that picks none
  Tree facts;        ///< a mapping
  // For finding secrets. The arena of `facts` keeps these alive.
  std::vector<const Node*> merged_facts;  ///< what `facts` were merged from, if any were overridden
  const Node* inventory = nullptr;  ///< all hosts' facts, if they are one YAML file and so share anchors
  std::vector<DocumentPtr> including_files;  ///< the files of its facts that include others
  const Node* record = nullptr;  ///< what its facts were unwrapped from. Their arena keeps it alive
  /// There is no inventory, so a missing fact is not known. What needs one is left out, or stays as written.
  bool lacks_facts = false;
  bool needs_reasons =
      true;  ///< else its selection may lack the words that say why a layer was taken or skipped
};

/// The hosts of a project, in byte order of name. Any thread may use it.
class HostSource {
 public:
  virtual ~HostSource() = default;

  [[nodiscard]] virtual std::size_t size() const = 0;
  [[nodiscard]] virtual const std::string& name(std::size_t index) const = 0;
  /// Fails if its facts cannot be read.
  [[nodiscard]] virtual Host host(std::size_t index) const = 0;
  /// The files that its facts come from.
  [[nodiscard]] virtual std::vector<FileName> files(std::size_t /*index*/) const { return {}; }
  /// For the error about a host that it lacks: what else the name may be, and what to do then.
  [[nodiscard]] virtual std::string_view advice_on_others() const { return {}; }

  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
};

/// Hosts of which only the names are known. Their one fact is `id`.
class HostNames : public HostSource {
 public:
  /// In any order, and maybe repeated.
  explicit HostNames(std::vector<std::string> names = {});

  [[nodiscard]] std::size_t size() const override { return names_.size(); }
  [[nodiscard]] const std::string& name(std::size_t index) const override { return names_[index]; }
  [[nodiscard]] Host host(std::size_t index) const override;

 private:
  std::vector<std::string> names_;
};

/// How a front end's users write their hosts' facts.
struct FactsFormat {
  Syntax syntax;
  /// Takes off what other programs wrap around one host's facts, which may be a whole file.
  const Node& (*unwrap)(const Node& written, bool is_whole_file) = nullptr;
  bool sets_id = true;            ///< the fact `id` is always the host's name
  bool names_are_paths = false;   ///< a host's name may hold `/`
  bool may_be_empty = true;       ///< a file of one host's facts may hold nothing
  std::string_view name_field;    ///< if hosts may also come as a list of records, the key that names each
  std::string_view usual_folder;  ///< the inventory, if it exists and none is named

  /// The facts in what is written. Fails for an empty file, if that is a fault and `is_guarded`.
  [[nodiscard]] const Node& facts_in(const Node& written, const Source* whole_file, bool is_guarded) const;
};

}  // namespace lamina
