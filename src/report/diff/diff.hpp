#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fleet/parallel.hpp"
#include "model/inputs.hpp"
#include "report/quoting.hpp"

namespace lamina {

struct DiffOptions {
  /// Each side is a git revision, else a project folder; or both are files.
  std::optional<std::string> old_side;  ///< `HEAD` if not given
  std::optional<std::string> new_side;  ///< the working tree if not given
  bool show_secrets = false;
  Schedule schedule;
};

/// A line of a file on one side of a diff.
struct ChangeSite {
  std::string file;
  std::uint32_t line = 0;
  bool on_old_side = false;

  bool operator==(const ChangeSite&) const = default;
};

/// One step from an old list or multi-line string to the new one.
struct Edit {
  enum class Form : std::uint8_t { removed, added, moved, context, gap };
  Form form;
  Shown value;            ///< an item, or a line as a string; null for a gap between runs of lines
  std::size_t index = 0;  ///< of an item: in the old list if it is removed, else in the new one
  std::string label;      ///< of a moved item, if a field names it: `[name=mail]`
  ChangeSite site;        ///< of an item, for the first host; it has no file if that is not known
};

/// What happens to one value. Its values are redacted.
struct Delta {
  std::string key;
  Shown old_value;  ///< null where there is none
  Shown new_value;
  std::vector<Edit> edits;  ///< if both values are lists, or strings of which one has several lines
  /// The new value's place, or the old one's for a removed key. Hosts may differ: the first host's is first.
  std::vector<ChangeSite> places;
  /// The lines that changed for the first host, if they are known: the value, a list item, an `!omit`, an
  /// override that went, the target of a reference.
  std::vector<ChangeSite> causes;
  std::string
      counterpart;  ///< for a list or mapping that moves whole: the key that it comes from, or goes to

  [[nodiscard]] bool edits_items() const { return !edits.empty() && new_value->is_list(); }
  [[nodiscard]] bool is_caused_elsewhere() const {
    return causes.size() > 1 || (!causes.empty() && (places.empty() || causes.front() != places.front()));
  }
};

/// A part of what happens to a list: to its own items, or inside an item that both sides have. Its key names
/// items for people: `workers[name=mail].threads`.
struct Detail : Delta {
  std::string path;  ///< the key with the new side's indexes: `workers[2].threads`
  KeyPath old_way;   ///< from the list to the value. Not for showing: a key may be a secret
  KeyPath new_way;
};

/// What happens to one key, alike on some hosts.
struct Change : Delta {
  std::vector<Detail> details;       ///< in place of the edits, if something changes inside an item
  std::vector<std::uint32_t> hosts;  ///< indexes in DiffReport::hosts, ascending
};

/// What happens to a layer that is encrypted as a whole, of which only the bytes can be compared.
struct UnreadableChange {
  enum class Form : std::uint8_t { changed, added, removed, reordered };
  std::string file;
  Form form;
  std::vector<std::string> hosts;
};

/// A file that fits a layer's pattern and has changed, but that no known host loads.
struct UnloadedChange {
  enum class Form : std::uint8_t { changed, added, removed };
  std::string file;
  Form form;
  std::vector<std::string> keys;  ///< at the top level, that are known to differ
  bool may_matter = false;        ///< a host may load it all the same, by a fact that is not known
  bool is_broken = false;
  bool is_for_other_runs = false;  ///< so no fact would tell what it does
};

/// What changes on which hosts. It is safe to show, and needs no file to stay open.
struct DiffReport {
  std::string old_side;  ///< for people: "HEAD", "the working tree"
  std::string new_side;
  Dialect dialect = Dialect::yaml;  ///< the new side's, for writing

  /// All that were picked on either side, in byte order. One empty name for a project without hosts.
  std::vector<std::string> hosts;
  std::vector<Change> changes;               ///< by key, then commonest first
  std::vector<UnreadableChange> unreadable;  ///< by file
  std::vector<UnloadedChange> unloaded;      ///< by file
  /// Without an inventory: the keys that change only for hosts which have no file of their own.
  std::vector<std::string> keys_of_other_hosts;
  /// Without an inventory: the changed files that choose layers or values by what is not known.
  std::vector<std::string> unjudged_files;
  std::vector<std::string> added_hosts;
  std::vector<std::string> removed_hosts;
  std::vector<std::string> fixed_hosts;  ///< that fail only on the old side
  std::vector<Diagnostic> errors;        ///< of the hosts that fail on the new side; equal ones once
  std::vector<Diagnostic> warnings;      ///< why the old side's project file or inventory is broken
  std::vector<Diagnostic> notices;       ///< the new side's warnings, and what came from the disk

  std::shared_ptr<const Arena> arena;    ///< of the changes' values
  std::shared_ptr<const void> workings;  ///< all that was read, which takes a while to free

  /// Whether something has changed whose effect is not known.
  [[nodiscard]] bool is_in_doubt() const {
    return !keys_of_other_hosts.empty() || !unjudged_files.empty() ||
           std::ranges::any_of(unloaded, &UnloadedChange::may_matter);
  }
  /// Whether facts or an inventory might end some of that doubt.
  [[nodiscard]] bool needs_facts() const {
    return !keys_of_other_hosts.empty() || !unjudged_files.empty() ||
           std::ranges::any_of(unloaded,
                               [](auto& file) { return file.may_matter && !file.is_for_other_runs; });
  }
  [[nodiscard]] bool differs() const {
    return is_in_doubt() || !changes.empty() || !unreadable.empty() || !added_hosts.empty() ||
           !removed_hosts.empty() || !fixed_hosts.empty();
  }
};

/// Compares the project that `inputs` mean on two sides, for all hosts unless some are picked.
/// Fails if a side cannot be found or the new one is broken; a host that fails is part of the report.
DiffReport diff(const Inputs& inputs, const DiffOptions& options);

}  // namespace lamina
