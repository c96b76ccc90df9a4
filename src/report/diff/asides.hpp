#pragma once

#include <map>
#include <set>

#include "fleet/fleet.hpp"
#include "report/diff/diff.hpp"

namespace lamina {

/// What a reviewer should know of a change though no value shows it, where the project's program makes more
/// use of groups and files than a host's configuration does. One thread at a time may use it.
class Asides {
 public:
  void note_groups(const std::string& host, std::vector<std::string> before, std::vector<std::string> after);
  void note_pins(const std::string& host, const Selection& before, const Selection& after);
  void note_files(const Selection& before, const Selection& after);
  /// `later` is about later hosts.
  void take(Asides& later);

  [[nodiscard]] std::vector<Diagnostic> notices(const ProjectModel& model,
                                                const std::vector<Change>& changes) const;

 private:
  struct EditedFile {
    std::string path;
    std::set<std::string> keys;  ///< at the top level, that differ
  };

  std::map<std::pair<std::string, bool>, std::vector<std::string>>
      moves_;                                                 ///< by group, and whether they join
  std::map<std::string, std::vector<std::string>> repinned_;  ///< hosts, by what changes
  std::map<std::string, EditedFile> edited_;                  ///< by name
  std::set<std::uint32_t> compared_;                          ///< shared files' arenas
};

/// Names the changed files that lie among the layers, though no host gets them on either side.
std::optional<Diagnostic> notice_of_strays(const Fleet& before, const Fleet& after);

}  // namespace lamina
