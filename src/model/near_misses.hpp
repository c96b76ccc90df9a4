#pragma once

#include <map>
#include <memory>
#include <optional>
#include <shared_mutex>
#include <string>

#include "read/workspace.hpp"
#include "value/node.hpp"

namespace lamina {

inline constexpr std::string_view missing_layer_rule = "missing-layer";

/// Text less what a near miss may differ in: letter case, spaces beside a word, and `.yml` for `.yaml`.
std::string loose_spelling(std::string_view text);

/// Finds the file that a layer's path was meant to lead to. Any thread may use it. All its functions fail, at
/// `asked_at`, if a folder on the way cannot be read.
class NearMisses {
 public:
  explicit NearMisses(const Workspace& workspace) : workspace_(workspace) {}

  /// For a name from the workspace's folder that leads to nothing: a file whose name has the same
  /// loose_spelling.
  [[nodiscard]] std::optional<FileName> respelled(std::string_view name, bool is_glob,
                                                  const Origin& asked_at) const;
  /// The same, but for a likely slip in the part of the name that `fact` gave.
  [[nodiscard]] std::optional<FileName> misspelled(std::string_view name, std::string_view fact,
                                                   const Origin& asked_at) const;
  /// For a front end whose program passes over the missing file: lint's finding, if there is a miss of either
  /// kind. `fact` is the scalar that was put in the name, and its origin is the finding's place. Hosts' names
  /// are often alike, so for the host's own name only the first kind counts.
  [[nodiscard]] std::optional<Diagnostic> finding(std::string_view name, const Node& fact, bool is_host_name,
                                                  const Origin& asked_at) const;

 private:
  /// Names by their loose spelling.
  using Listing = std::multimap<std::string, FolderEntry, std::less<>>;

  /// Null if there is no such folder.
  [[nodiscard]] std::shared_ptr<const Listing> listing(const std::string& folder,
                                                       const Origin& asked_at) const;
  [[nodiscard]] std::optional<std::string> respell(std::string_view name, FileKind kind, bool is_glob,
                                                   const Origin& asked_at) const;

  const Workspace& workspace_;
  mutable std::shared_mutex mutex_;
  mutable std::map<std::string, std::shared_ptr<const Listing>> listings_;
};

/// The finding for a host that gets no `name`, though `near` exists. It stands at the fact, if that has a
/// place.
Diagnostic missing_layer(std::string_view name, const FileName& near, const Node& fact,
                         const Origin& asked_at);

}  // namespace lamina
