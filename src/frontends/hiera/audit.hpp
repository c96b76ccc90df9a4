#pragma once

#include "frontends/hiera/layers.hpp"
#include "frontends/hiera/other_uses.hpp"

namespace lamina::hiera {

/// Whether a folder belongs to a Puppet module. Its data serves other fleets too, so none of it is dead.
bool is_in_module(std::string_view folder, const Workspace& workspace);

struct AuditedHost {
  const ProjectModel& model;
  const Host& host;
  const Selection& selection;
  const HostState& state;
  const Node& result;
  const Environment& environment;
  const OtherUses& other_uses;
};

/// Notes what becomes of the top-level keys in the environment's data, where the first value found wins.
///
/// A manifest may look a key up with a merge of its own, which the data does not show. A value that repeats
/// the one below adds nothing to any merge, but most merges would keep an overridden list or mapping. So only
/// a scalar counts as overridden. And another Puppet environment, or a variable that a manifest sets, may
/// bring in a file between two of this host's or leave one out.
void audit_lookups(const AuditedHost& subject, MergeAudit& audit);

}  // namespace lamina::hiera
