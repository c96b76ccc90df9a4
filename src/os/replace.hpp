#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "os/descriptor.hpp"
#include "os/staging.hpp"

namespace lamina::os {

/// Replaces files below one folder so that a crash leaves each either old or new: all are staged, then one
/// sync puts their data on the disk, and then each is moved into place. Any thread may stage and move.
///
/// A file keeps its mode and its access list, and its owner and group where that is permitted. A new one is
/// for its owner alone.
class FileBatch {
 public:
  using Ticket = std::uint64_t;

  explicit FileBatch(std::string folder);

  /// `file` is the path from the folder.
  Ticket stage(const std::string& file, std::string_view text);
  void sync();
  /// Makes the folders on the way. It follows no link: one among those is not_a_directory, and one in the
  /// file's place is replaced.
  void move(Ticket ticket, const std::string& file) const;

 private:
  std::string path_;
  Descriptor folder_;
  StagingFolder staging_;
  Descriptor first_;  ///< stays open: if it is the only one, syncing it spares the rest of the file system
};

/// The same for one file that exists. A link to it stays a link.
void replace_file(const std::string& path, std::string_view text);

}  // namespace lamina::os
