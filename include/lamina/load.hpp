#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lamina/cancelled.hpp"
#include "lamina/dialect.hpp"
#include "lamina/error.hpp"
#include "lamina/value.hpp"

namespace lamina {

/// Each is the command's option of the same name.
struct Options {
  std::optional<Dialect> dialect{};
  std::optional<Lists> lists{};
  std::vector<std::string> set{};         ///< `KEY=YAML`: the top layers, in order
  std::vector<std::string> fact_files{};  ///< `--facts`
  std::vector<std::string> facts{};       ///< `KEY=YAML`; these win over files
  bool show_secrets = false;              ///< in reports and errors
  /// Called on the caller's thread. Without it, warnings go to standard error.
  std::function<void(const Problem&)> on_warning{};
  /// Texts by their files' names, read in place of the disk's. The files need not exist.
  std::map<std::string, std::string> overlay{};
  /// Asked often, from any thread. Once it gives true, the call throws Cancelled.
  std::function<bool()> is_cancelled{};
};

/// Composes each file with its includes, and folds them as layers, lowest first.
///
///     lamina::load({"base.yaml", "site.yaml"}, {.set = {"db.port=5433"}}).at("db.port").as_int();  // 5433
Value load(const std::vector<std::string>& files, const Options& options = {});

/// A module's settings: defaults < filtered defaults < pillar < filtered pillar. `defaults` is a file, or a
/// folder that holds `settings.yml` or `defaults.yml`. Each pillar holds its part under `module`.
///
///     lamina::load_settings("apache", "salt/apache", {"pillar/web.sls"}, {.facts = {"os_family=Debian"}});
Value load_settings(const std::string& module, const std::string& defaults,
                    const std::vector<std::string>& pillars = {}, const Options& options = {});

}  // namespace lamina
