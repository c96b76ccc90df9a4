#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fleet/fleet.hpp"
#include "read/git/files.hpp"
#include "report/diff/change_watch.hpp"
#include "report/diff/diff.hpp"

namespace lamina {

/// A project as a revision, a folder or the working tree has it.
struct DiffSide {
  std::string label;
  Inputs inputs;
  std::shared_ptr<GitFiles> revision;  ///< null unless it is one
  std::unique_ptr<Fleet> fleet;        ///< null for an old side with an `absence` or `faults`
  std::optional<Diagnostic> absence;   ///< of the project from the revision
  std::vector<Diagnostic> faults;      ///< of the project file or the inventory
  std::vector<std::string> borrowed;   ///< the paths of the project's own files that the revision lacks
  bool has_borrowed_project = false;
};

/// A host's indexes in the two fleets.
struct HostPair {
  std::optional<std::size_t> before;
  std::optional<std::size_t> after;
};

/// The two sides of a diff, with their hosts paired by name.
struct DiffSides {
  /// Fails if either cannot be found, the new one cannot be opened, or neither has a host that was asked
  /// for. A broken old side is no error, or nothing could pass that repairs it.
  DiffSides(const Inputs& inputs, const DiffOptions& options);

  [[nodiscard]] std::string name(const HostPair& host) const;
  /// Whether git knows that this is a plain file, and the same on both sides.
  [[nodiscard]] bool shares(const std::string& path) const;
  /// Fails if git has failed since.
  void check() const;
  /// About what the revisions lack, or took from the disk.
  [[nodiscard]] std::vector<Diagnostic> notices() const;

  DiffSide before;
  DiffSide after;
  std::vector<HostPair> hosts;  ///< in byte order of name
  /// The new side's files. Null unless the old side is a revision of the same project.
  std::shared_ptr<ChangeWatch> watch;

 private:
  void open_fleets(unsigned jobs);
};

}  // namespace lamina
