#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "fleet/schema_rules.hpp"
#include "schema/schema.hpp"

namespace lamina {

/// The schemas of one run, each compiled when it is first needed. Any thread may use it.
class Schemas {
 public:
  struct Verdict {
    std::vector<Violation> violations;
    bool has_schema = false;
    bool has_unknowns = false;  ///< something passed only because it is encrypted or a template
  };

  Schemas(SchemaRules rules, const Loader& loader, const ProjectModel& model)
      : rules_(std::move(rules)), loader_(loader), model_(model) {}

  [[nodiscard]] bool names_any() const { return !rules_.all.empty(); }
  /// Compiles those whose paths take no facts, so that a bad one fails the run and not each host.
  void compile_common() const;

  /// Under the schemas that the project or `--schema` names and, given the host's selection, under its
  /// program's own too. Fails if a schema is missing, is bad or runs away.
  [[nodiscard]] Verdict judge(const Host& host, const Tree& tree, const Selection* selection = nullptr) const;
  [[nodiscard]] bool is_valid(const Host& host, const Tree& tree) const {
    return judge(host, tree).violations.empty();
  }
  /// Fails with the violations of the named schemas.
  void require_valid(const Host& host, const Tree& tree) const;

  /// The files of the named schemas, as far as they can be read. `host` is called only if a path takes facts.
  [[nodiscard]] std::vector<FileName> files(const std::function<Host()>& host) const;

 private:
  /// A schema, or why there is none.
  struct Compiled {
    std::unique_ptr<const Schema> schema;
    std::vector<Diagnostic> errors;
  };

  /// Null for an optional one that does not exist.
  [[nodiscard]] const Schema* named(const SchemaRule& rule, const FileName& file) const;
  [[nodiscard]] const Schema& compiled(const DocumentPtr& document, Schema::Author author) const;
  void explain_absences(std::vector<Violation>& violations, const Host& host, Verdict& verdict) const;

  SchemaRules rules_;
  const Loader& loader_;
  const ProjectModel& model_;
  mutable std::recursive_mutex mutex_;
  mutable std::map<std::string, DocumentPtr> by_path_;
  mutable std::map<DocumentPtr, Compiled> by_document_;
};

/// Whether the program will see another value than this string: it is encrypted, is a template, or awaits a
/// fact that is not known.
bool is_unknown_value(const ProjectModel& model, bool lacks_facts, const Node& text);

/// For a host with a layer that cannot be seen, which may set any key: drops the violations for missing keys,
/// and adds `note` to the others. Says whether it dropped any.
bool allow_for_unseen_layer(std::vector<Violation>& violations, const std::string& note);

}  // namespace lamina
