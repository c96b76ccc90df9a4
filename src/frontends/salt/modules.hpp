#pragma once

#include "frontends/salt/parts.hpp"
#include "frontends/salt/sls_files.hpp"
#include "model/settings.hpp"

namespace lamina::salt {

/// Puts each module's settings at the key of its name, in place of what the pillar has there. Any thread may
/// use it.
class Modules {
 public:
  /// Fails if a module has no settings file.
  Modules(const SlsFiles& files, const OptionValues& options);

  /// Adds the pillar's layers, less the modules' keys, and then each module's four levels.
  void choose(Chooser& chooser, Parts pillar) const;

 private:
  struct Module {
    std::string name;
    std::shared_ptr<const Sls> defaults;
  };

  void add_defaults(const Module& module, Chooser& chooser, const Node* pillar) const;
  void add_pillar(const Module& module, Chooser& chooser, const Parts& pillar) const;

  const SlsFiles& files_;
  std::vector<Module> modules_;
  mutable Memo<std::shared_ptr<const SettingsFile>> settings_;  ///< by module and document
};

}  // namespace lamina::salt
