#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "merge/loader.hpp"

namespace lamina::helm {

inline constexpr Syntax helm_syntax{
    .dialect = Dialect::helm, .foreign_tags = true, .notation = Syntax::Notation::yaml};

/// A folder of a chart, on disk or in an archive. It hides what the outermost chart's `.helmignore` does.
class ChartFolder {
 public:
  /// What opening one chart, with all inside it, has taken.
  struct Reading {
    std::vector<DocumentPtr> files;  ///< that decide its values. Those that are no YAML have a blank root
    std::size_t bytes_left = 128 * limits::mebibyte;  ///< to unpack
  };

  /// `chart` is a folder or an archive.
  ChartFolder(const Loader& loader, FileName chart, const Origin& asked_at, Reading& reading);

  [[nodiscard]] ChartFolder folder(std::string_view name) const;
  [[nodiscard]] ChartFolder archive(std::string_view name, Reading& reading) const;
  /// In byte order.
  [[nodiscard]] std::vector<FolderEntry> list() const;
  /// These give null if there is no such file.
  [[nodiscard]] std::shared_ptr<const Source> read(std::string_view name) const;
  [[nodiscard]] DocumentPtr load(std::string_view name, const Syntax& syntax = helm_syntax) const;

  /// From this folder. Inside an archive, only its name means anything.
  [[nodiscard]] FileName locate(std::string_view name) const;
  [[nodiscard]] const FileName& name() const { return name_; }
  [[nodiscard]] bool is_archived() const { return members_ != nullptr; }

 private:
  using Members = std::map<std::string, std::string>;

  void unpack(const Source& archive, const Origin& asked_at, Reading& reading);
  [[nodiscard]] bool is_ignored(std::string_view name, FileKind kind) const;

  const Loader* loader_;
  FileName name_;
  std::string inside_;  ///< the way here from the archive's chart, or else from the outermost one
  std::shared_ptr<const Members> members_;
  std::shared_ptr<const Source> ignore_file_;
};

}  // namespace lamina::helm
