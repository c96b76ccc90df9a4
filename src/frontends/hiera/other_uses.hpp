#pragma once

#include <mutex>
#include <optional>
#include <unordered_set>

#include "frontends/hiera/provider.hpp"

namespace lamina::hiera {

/// What the repository shows of lookups other than its known hosts'. Any thread may use it.
class OtherUses {
 public:
  explicit OtherUses(const Environment& environment) : environment_(environment) {}

  /// Whether a file that could stand in the gap has this key.
  [[nodiscard]] bool may_set(const Provider::Gap& gap, std::string_view key) const;
  /// Whether such a file or a manifest may ask for the `unique` merge, which keeps overridden scalars.
  [[nodiscard]] bool may_collect(std::span<const Provider::Gap> gaps, std::string_view key) const;
  /// Whether a manifest may look it up with a merge of its own, of any kind.
  [[nodiscard]] bool may_merge(std::string_view key) const;

 private:
  struct Keys {
    std::unordered_set<std::string> names;
    bool are_all = false;

    [[nodiscard]] bool has(std::string_view key) const { return are_all || names.contains(std::string(key)); }
  };
  struct Files {
    Keys set;
    Keys collected;
  };
  struct Manifests {
    Keys collected;
    Keys merged;
  };

  [[nodiscard]] std::shared_ptr<const Files> files_in(const Provider::Gap& gap) const;
  void read_files(const Level& level, const Node& written, Files& files) const;
  [[nodiscard]] const Manifests& manifests() const;

  const Environment& environment_;
  mutable Memo<std::shared_ptr<const Files>> files_;
  mutable std::mutex mutex_;
  mutable std::optional<Manifests> of_manifests_;
};

}  // namespace lamina::hiera
