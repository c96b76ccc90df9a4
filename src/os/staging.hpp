#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstdint>
#include <string>

#include "os/descriptor.hpp"

namespace lamina::os {

/// A hidden folder of numbered files, which goes with all that it holds: when it is destroyed, and when a
/// signal that could be caught ends the process. Any thread may use it.
///
/// The signal's handler does the removing. Leaving that to the interrupted work would keep the process alive
/// for as long as the work is blocked. Signals that the program handles or ignores are left to it.
class StagingFolder {
 public:
  /// `parent` must outlive it.
  explicit StagingFolder(const Descriptor& parent);
  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;
  ~StagingFolder();

  struct File {
    std::uint64_t number;
    Descriptor descriptor;
  };
  /// Empty, and for its owner alone.
  File create();
  [[nodiscard]] std::uint64_t created() const { return count_; }
  void discard(std::uint64_t number) const;
  void move(std::uint64_t number, const Descriptor& folder, const std::string& name) const;

 private:
  static void end_process(int signal);
  void remove() const;

  const Descriptor& parent_;
  std::string name_;
  Descriptor folder_;
  std::atomic<std::uint64_t> count_ = 0;
  pid_t owner_;
  StagingFolder* next_ = nullptr;  ///< in the list of those that exist
};

}  // namespace lamina::os
