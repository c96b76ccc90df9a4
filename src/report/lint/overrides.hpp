#pragma once

#include "merge/fold.hpp"
#include "report/lint/ledger.hpp"

// The rules about overrides that cannot do what they seem to. Each adds remarks to the ledger.
namespace lamina::audit {

/// Two mappings, or two lists, that a fold merges.
struct Meeting {
  MergeObserver::Path path;
  const Node& lower;  ///< may be a draft
  const Node& higher;
  Rules rules;
  std::uint64_t uses;
};

/// A key that resembles one below it, or that is a path to one.
void remark_on_new_keys(const Meeting& mappings, Ledger& ledger);
/// `key: {}` over a filled mapping.
void remark_on_empty_mapping(const Meeting& mappings, Ledger& ledger);
/// An added item that the list below has already.
void remark_on_repeated_items(const Meeting& lists, Ledger& ledger);

}  // namespace lamina::audit
