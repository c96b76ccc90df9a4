#pragma once

#include <string>
#include <vector>

#include "report/diff/diff.hpp"
#include "write/printable.hpp"

namespace lamina {

/// A diff report cut down for a person, for the text and the Markdown alike. Users' text in it has no
/// control characters.
struct DiffDigest {
  struct Line {
    char sign;  ///< `+`, `-`, `~` for a moved item, or a space
    std::string text;
  };
  /// The changes of a key that read alike: one item added to many different lists is one entry.
  struct Entry {
    char sign;  ///< `+` for a new key, `-` for a removed one, else `~`
    std::string key;
    std::string brief;  ///< `14 -> 30`, if the change fits on the key's line
    std::vector<Line> lines;
    std::string places;    ///< may be empty
    std::string reach;     ///< "2 hosts", "all 12 hosts"; empty in a project without hosts
    std::string hosts;     ///< "db1, db3"; empty if they are all
    std::string others;    ///< after a key's last entry: how many more were left out
    bool goes_on = false;  ///< about the same key as the entry before, or the same list
  };
  struct HostList {
    std::string title;  ///< "Added hosts"
    std::string hosts;
  };

  std::string summary;  ///< "3 changes on 412 of 10,000 hosts"
  std::vector<Entry> entries;
  std::vector<HostList> host_lists;
  bool shortened = false;
};

DiffDigest make_digest(const DiffReport& report);
/// The sign, the key and the values of an entry.
DiffDigest::Entry describe_change(const Delta& change, Dialect dialect);

inline constexpr std::string_view how_to_see_all =
    "Shortened: `lamina diff -o json` gives every host and value, and `--host NAME` one host's changes.";

std::string diff_text(const DiffReport& report, bool colour);
/// For a pull-request comment: within GitHub's 65,536 characters, with users' text only in code.
std::string diff_markdown(const DiffReport& report);

/// `{"changes": [{"key", "old", "new", "hosts", "file", "line"}], "added_hosts", "removed_hosts",
/// "fixed_hosts", "failing": [{"host", "error"}]}`. It outlives the report.
Tree to_tree(const DiffReport& report);

}  // namespace lamina
