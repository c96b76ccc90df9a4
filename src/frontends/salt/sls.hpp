#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/layered.hpp"
#include "read/renderers.hpp"

namespace lamina::salt {

/// What a file gives for one host, and for all that share it.
struct Rendered {
  DocumentPtr document;       ///< null if it failed
  const Node* own = nullptr;  ///< its values less `include`; null if there are none
  std::vector<Diagnostic> errors;
  std::vector<DocumentPtr> inputs;         ///< the template, and what it read
  std::vector<std::string> grains;         ///< that the template read
  std::vector<std::string> absent_grains;  ///< that it asked for in vain; `*` if it took them all
  std::string caveat;                      ///< for explain, where lines cannot be told
  bool reads_id = false;
  bool has_stopped = false;  ///< the template failed, not its output

  /// Takes a document that nothing else has seen yet.
  void set(DocumentPtr read);
  /// Notes what was read. Fails if the file did.
  const Document& use(Chooser& chooser) const;
};

/// A top, pillar or settings file.
struct Sls {
  enum class Role : std::uint8_t { pillar, settings };

  Role role;
  std::string name;  ///< from the roots: `users/init.sls`
  std::shared_ptr<const Source> source;
  Renderers renderers;
  std::shared_ptr<const Rendered> plain;  ///< null for a template

  [[nodiscard]] Syntax syntax() const;
};

/// What a template sees of a host.
struct TemplateContext {
  const Node& grains;
  std::string_view sls;            ///< the name by which the file was asked for
  const Node* defaults = nullptr;  ///< of its `include`
  const Node* pillar = nullptr;    ///< for a settings file
};

}  // namespace lamina::salt
