#pragma once

#include <set>

#include "frontends/salt/sls_files.hpp"
#include "frontends/salt/target.hpp"

namespace lamina::salt {

/// A top file with those that it includes, for one environment.
struct TopFile {
  struct Rule {
    const Node* written;  ///< the target
    Target target;
    std::vector<const Node*> names;
    double order = 0;
    std::string reason;  ///< for the files that it names
    /// With no environment named, Salt merges all that match. Their roots are not known, so such a host
    /// fails.
    const Node* other_environment = nullptr;
  };

  std::vector<DocumentPtr> documents;
  std::vector<Rule> rules;                      ///< in the order in which they apply
  std::set<std::string, std::less<>> optional;  ///< the names under any `ignore_missing`
  bool has_other_environments = false;
};

/// Any thread may use it.
class TopFiles {
 public:
  explicit TopFiles(const SlsFiles& files) : files_(files) {}

  /// Notes the files that it reads.
  [[nodiscard]] std::shared_ptr<const TopFile> of(Chooser& chooser) const;

 private:
  const SlsFiles& files_;
  mutable Memo<std::shared_ptr<const TopFile>> by_documents_;
};

}  // namespace lamina::salt
