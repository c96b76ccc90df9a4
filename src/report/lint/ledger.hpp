#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "merge/loader.hpp"

/// How lint finds dead lines. Each written entry is used some number of times: once for each host, layer,
/// include and alias that leads to it. The real merge reports what became of each use, and an entry is dead
/// if all its uses died in the same way. A use that nothing reports thus keeps its entry alive.
///
/// Rendering again without each suspect was rejected: it takes suspects times hosts.
namespace lamina::audit {

struct FileRecord;

/// Adds, and stays at the highest value: includes can multiply uses without bound.
void add_uses(std::uint64_t& count, std::uint64_t more);

/// The line that makes another one dead. Of several it keeps the first by path, whatever the threads did.
struct Culprit {
  const FileRecord* file = nullptr;
  std::uint32_t line = 0;
  bool has_others = false;

  void join(const Culprit& other);
};

/// What is true of at least one use.
enum Mark : std::uint16_t {
  covers = 1 << 0,         ///< it replaces a value
  shields = 1 << 1,        ///< the value that it replaces might be an error without it
  needs_bare = 1 << 2,     ///< what replaces it would merge with a value that it covers
  spends_retain = 1 << 3,  ///< a `!retain` is spent on it, inside a file
  needed = 1 << 4,         ///< it matters just by being there, as a branch that hides `default` does
  creates = 1 << 5,        ///< a mapping with no mapping below it
  removal = 1 << 6,        ///< it is idle as a null or a `!delete` that removes nothing
  only_omits = 1 << 7,     ///< it is idle as a list of `!omit`s, provided that they match nothing
  respelled = 1 << 8,      ///< it equals the value below but for spelling, as `True` does `true`
  is_omit = 1 << 9,        ///< an `!omit` item
  appends = 1 << 10,       ///< an `!omit` without which its list would replace the one below
  is_branch = 1 << 11,     ///< of a lookup table
  is_when = 1 << 12,       ///< of a layer
  hit = 1 << 13,           ///< an `!omit` removes something; a branch or a `when` is selected
  gives_place = 1 << 14,   ///< it is overridden, but its key would stand elsewhere without it
};

/// What became of the entry or the `!omit` at one place.
struct Tally {
  std::uint64_t uses = 0;
  std::uint64_t idle = 0;        ///< uses that leave the value below as it is
  std::uint64_t overridden = 0;  ///< uses that a different value replaces
  std::uint64_t removed = 0;     ///< uses that a null or a `!delete` removes
  Culprit below;
  Culprit above;
  std::uint16_t marks = 0;

  [[nodiscard]] bool has(unsigned any_of_marks) const { return (marks & any_of_marks) != 0; }
  [[nodiscard]] bool is_idle() const;
  [[nodiscard]] bool is_overridden() const;
  [[nodiscard]] bool is_never_hit(Mark form) const { return has(form) && !has(hit); }
  void join(const Tally& other);
};

/// A file's tallies, by place_of. A standard hash map took a fifth of lint's time, much of it to be freed.
class Tallies {
 public:
  struct Row {
    std::uint64_t place;
    Tally tally;
  };

  [[nodiscard]] const Tally* find(std::uint64_t place) const;
  /// Valid until another is added.
  Tally& operator[](std::uint64_t place);
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

 private:
  /// The slot that leads to this place's row, or else the empty one where it belongs.
  [[nodiscard]] std::size_t slot_for(std::uint64_t place) const;

  std::vector<Row> rows_;
  std::vector<std::uint32_t> slots_;  ///< a row's number from 1, or 0; at most half full
};

/// A finding that needs no verdict, provided that it holds for every use of its entry.
struct Remark {
  std::uint64_t uses = 0;
  std::uint64_t entry = 0;  ///< the place of the entry whose uses count
  std::string message;
};

/// One file, under all the names that links give it.
struct FileRecord {
  std::string key;  ///< in the records of any ledger
  std::string name;
  std::string vendored_path;  ///< if it is vendored, and so has no document. In an archive, its name
  DocumentPtr document;
  bool is_pinned = false;  ///< nothing in it may go: it is also read as facts or as text, or is all alive
  bool is_value = false;   ///< it is included as a value, which would be null if it were empty
  Tallies tallies;
  std::map<std::pair<std::uint64_t, std::string_view>, Remark> remarks;  ///< by place_of and rule

  [[nodiscard]] const Tally* find(const Origin& origin) const;
  [[nodiscard]] bool has_suspects() const;
};

/// Orders the places of one file.
inline std::uint64_t place_of(const Origin& origin) {
  return std::uint64_t{origin.line} << 32U | origin.column;
}

/// Whether deleting `gone` would take a `!secret` from a key path where `stays`, if any, has none.
bool loses_secret(const Node& gone, const Node* stays);

/// The records of some hosts. One thread uses it at a time.
class Ledger {
 public:
  explicit Ledger(const Workspace& workspace) : workspace_(workspace) {}

  FileRecord& record(const FileName& file, bool has_real_path = false);
  FileRecord& record(const Source& source);
  [[nodiscard]] bool has_record(const FileName& file) const {
    return records_.contains(file.path) || records_.contains(real_path(file));
  }
  /// For what nobody wrote, a tally that nothing reads.
  Tally& tally(const Origin& origin);
  Culprit culprit(const Origin& origin);

  /// Counts uses of `higher` that equal the value below them.
  void count_equal(const Node& higher, const Node& lower, std::uint64_t uses);

  /// `entry` is the place of the entry that holds `at`, if that is an item.
  void remark(const Origin& at, std::string_view rule, std::uint64_t uses, std::string message,
              const Origin& entry = {});

  /// Call this before the sources that it has seen may be freed.
  void forget_sources();
  /// Moves here all that `other` holds. It must live on, since culprits point into it.
  void take(Ledger& other);

  [[nodiscard]] const std::unordered_map<std::string, FileRecord>& records() const { return records_; }

  /// A culprit may point into a ledger that was taken, which knows only a part of its file.
  [[nodiscard]] const FileRecord& record_of(const Culprit& culprit) const {
    return records_.at(culprit.file->key);
  }

  bool reads_spelling = false;      ///< a layer has a `!format` or an `!omit`, for which `True` is not `true`
  bool retain_would_reach = false;  ///< a spent `!retain` meets another value inside a file

 private:
  FileRecord& record_at(const std::string& key);
  [[nodiscard]] std::string real_path(const FileName& file) const;

  const Workspace& workspace_;
  std::unordered_map<std::string, FileRecord> records_;  ///< by real path
  std::unordered_map<std::string, FileRecord*> by_path_;
  std::unordered_map<const Source*, FileRecord*> by_source_;
  std::array<std::pair<const Source*, FileRecord*>, 64> recent_{};  ///< the last of those, by a hash
  Tally unwritten_;
};

}  // namespace lamina::audit
