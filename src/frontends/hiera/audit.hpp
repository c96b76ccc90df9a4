#pragma once

#include "model/project_model.hpp"

namespace lamina::hiera {

/// Whether a folder belongs to a Puppet module. Its data serves other fleets too, so none of it is dead.
bool is_in_module(std::string_view folder, const Workspace& workspace);

struct AuditedHost {
  const ProjectModel& model;
  const Host& host;
  const Selection& selection;
  const Node& result;
};

/// Notes what becomes of the top-level keys in the environment's data, where the first value found wins.
///
/// A manifest may look a key up with a merge of its own, which the data does not show. A value that repeats
/// the one below adds nothing to any merge, but most merges would keep an overridden list or mapping. So only
/// a scalar counts as overridden.
void audit_lookups(const AuditedHost& subject, MergeAudit& audit);

}  // namespace lamina::hiera
