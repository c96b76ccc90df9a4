#pragma once

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "report/diff/sides.hpp"

namespace lamina {

/// The files that fit a layer's pattern and differ between the sides, to find those that no host loads.
class ChangedLayers {
 public:
  ChangedLayers(const DiffSides& sides, unsigned jobs);

  /// Any thread may call this.
  void note_loaded(const DiffSide& side, const Host& host, const Selection& selection);
  /// Two folders' files are compared only once no host has been seen to load them. True if one of those has
  /// changed, and all hosts must be noted again.
  [[nodiscard]] bool finds_more(unsigned jobs);
  /// After the last `note_loaded`: if some hosts were picked, forgets the files that cannot reach them.
  void keep_to_picked_hosts();
  /// Adds them to the report, and gives the faults of those that no host could load.
  std::vector<Diagnostic> report_unloaded(DiffReport& report) const;
  /// Notices of what the changed files do to keys whose values change for no host.
  [[nodiscard]] std::vector<Diagnostic> tell_side_effects(const std::vector<Change>& changes) const;

 private:
  struct Version {
    FileName file;
    std::string real_path;  ///< empty if the side lacks it
  };
  struct Use {
    std::atomic<bool> is_loaded = false;
    std::atomic<bool> is_read_in_part = false;  ///< it has a table for a fact that is not known
  };
  /// Old, then new.
  using Versions = std::array<Version, 2>;

  /// Names, each with the sides on which it fits.
  using Candidates = std::vector<std::pair<std::string, std::array<bool, 2>>>;

  [[nodiscard]] Candidates changed_among(Candidates candidates, unsigned jobs) const;
  void add_changed(Candidates candidates, unsigned jobs);
  void add(const std::string& name, const std::array<bool, 2>& is_on_side);
  void add_includers();
  void add_unseen(unsigned jobs);
  [[nodiscard]] bool may_reach_picked_host(const std::string& name) const;
  [[nodiscard]] bool has_changed_include(const std::string& name) const;
  [[nodiscard]] bool is_loaded(const Version& version, std::size_t side) const;

  const DiffSides& sides_;
  Candidates postponed_;  ///< in byte order
  std::vector<std::atomic<bool>> is_postponed_loaded_;
  std::map<std::string, Versions> files_;           ///< by name
  std::array<std::map<std::string, Use>, 2> uses_;  ///< by real path
  std::set<std::string> includers_;            ///< of `files_`, those that change only through an include
  std::map<std::string, UnseenLayer> unseen_;  ///< of either side, by name
  std::mutex mutex_;
  std::set<std::string> hosts_faults_;  ///< their identities, on the new side
};

}  // namespace lamina
