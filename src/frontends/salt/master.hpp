#pragma once

#include <optional>
#include <string>

#include "frontends/salt/roots.hpp"
#include "model/front_end.hpp"

namespace lamina::salt {

inline constexpr std::string_view merge_strategies = "smart|recurse|overwrite|aggregate|none";
inline constexpr std::string_view environment_hint =
    "lamina reads one environment, as under `pillarenv`; pick it with --environment, or `environment:` in "
    "lamina.yaml";

/// What a master's configuration would say, from the options and from `master_config`.
struct Master {
  explicit Master(const Opening& opening);

  [[nodiscard]] const Loader& loader_for(bool is_settings) const {
    return is_settings ? settings_loader : loader;
  }
  [[nodiscard]] std::string environment() const { return named_environment.value_or("base"); }
  [[nodiscard]] bool overwrites() const { return strategy_ == "overwrite"; }
  /// The part of Salt's `opts` that bears on templates, as YAML.
  [[nodiscard]] std::string template_options() const;

  const Loader& loader;
  Roots pillar;
  Roots states;
  Loader settings_loader;                        ///< its includes may start at the states' roots
  std::vector<std::string> skipped;              ///< globs of names
  std::optional<std::string> named_environment;  ///< `pillarenv`
  std::string top_file = "top.sls";
  Rules rules = Rules::merging;
  bool merges_lists = false;
  bool includes_override = false;  ///< `pillar_includes_override_sls`
  std::string renderer = "jinja|yaml";
  const Node* nodegroups = nullptr;  ///< null if nothing says which there are
  bool has_own_jinja_syntax = false;
  DocumentPtr project_file;
  DocumentPtr config;  ///< may be null

  bool trusts_templates;
  std::optional<std::string> salt_call;

 private:
  void read_config(const NamedFile& file);

  std::string strategy_ = "smart";
};

[[noreturn]] void refuse_external_pillar(const Node& setting);

}  // namespace lamina::salt
