#pragma once

#include <optional>
#include <string>

#include "frontends/salt/roots.hpp"
#include "model/front_end.hpp"

namespace lamina::salt {

inline constexpr std::string_view merge_strategies = "smart|recurse|overwrite|aggregate|none";

/// What a master's configuration would say, from the options and from `master_config`.
struct Master {
  explicit Master(const Opening& opening);

  [[nodiscard]] const Loader& loader_for(bool is_settings) const {
    return is_settings ? settings_loader : loader;
  }

  const Loader& loader;
  Roots pillar;
  Roots states;
  Loader settings_loader;            ///< its includes may start at the states' roots
  std::vector<std::string> skipped;  ///< globs of names
  std::optional<std::string> named_environment;
  std::string environment;
  Rules rules = Rules::merging;
  bool overwrites = false;         ///< the strategy is `overwrite`
  bool includes_override = false;  ///< `pillar_includes_override_sls`
  std::string renderer = "jinja|yaml";
  const Node* nodegroups = nullptr;  ///< null if nothing says which there are
  const Node* jinja_env = nullptr;
  const Node* jinja_sls_env = nullptr;
  DocumentPtr project_file;
  DocumentPtr config;  ///< may be null

  bool trusts_templates;
  std::optional<std::string> salt_call;
};

[[noreturn]] void refuse_external_pillar(const Node& setting);

}  // namespace lamina::salt
