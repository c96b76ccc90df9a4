#pragma once

#include "frontends/ansible/data_files.hpp"
#include "frontends/ansible/groups.hpp"
#include "frontends/ansible/omissions.hpp"
#include "frontends/ansible/settings.hpp"
#include "model/options.hpp"

namespace lamina::ansible {

/// Reads inventory sources in turn into one set of groups. It runs no script and no plugin.
class SourceReader {
 public:
  SourceReader(const DataFiles& files, const Settings& settings, const Omissions& omissions,
               Warnings& warnings)
      : groups(settings.corrects_group_names),
        files_(files),
        settings_(settings),
        omissions_(omissions),
        warnings_(warnings) {}

  /// A file, or a folder of them. Fails if one is missing or broken, or would have to be run.
  void read(const NamedFile& source, std::size_t depth = 0);
  /// `-i web1,web2`.
  void read_host_list(const std::string& list);

  Groups groups;
  bool has_left_out = false;  ///< the omissions had a source
  bool has_warned = false;
  std::string ignored_file;  ///< one in a folder, which may be meant as a source

 private:
  void leave_out() { has_left_out = true; }
  [[nodiscard]] bool is_ignored(const std::string& name) const;
  void read_file(const std::shared_ptr<const Source>& source, const Origin& asked_at);

  const DataFiles& files_;
  const Settings& settings_;
  const Omissions& omissions_;
  Warnings& warnings_;
};

bool configures_plugin(const Source& source);
/// For a script or a plugin. `name` is what `--skip` takes.
[[noreturn]] void refuse_to_run(std::string_view name, std::string_view what, const Origin& asked_at);

}  // namespace lamina::ansible
