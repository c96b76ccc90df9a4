#pragma once

#include <map>
#include <string>

#include "model/project_model.hpp"
#include "report/lint/ledger.hpp"

namespace lamina::audit {

/// Whether a folder belongs to a Puppet module. Its data serves other fleets too, so none of it is dead.
bool is_in_module(std::string_view folder, const Workspace& workspace);

/// Notes what becomes of the top-level keys in the environment's data, where the first value found wins.
///
/// A manifest may look a key up with a merge of its own, which the data does not show. A value that repeats
/// the one below adds nothing to any merge, but most merges would keep an overridden list or mapping. So only
/// a scalar counts as overridden.
class LookupAudit {
 public:
  struct Subject {
    const ProjectModel& hierarchy;
    const Host& host;
    const Selection& selection;
    const Node& result;
  };

  LookupAudit(const Workspace& workspace, Ledger& ledger) : workspace_(workspace), ledger_(ledger) {}

  void add(const Subject& subject);

 private:
  bool is_of_module(const Layer& layer);

  const Workspace& workspace_;
  Ledger& ledger_;
  std::map<std::string, bool, std::less<>> module_folders_;
};

}  // namespace lamina::audit
