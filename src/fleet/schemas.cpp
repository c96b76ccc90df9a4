#include "fleet/schemas.hpp"

#include <algorithm>

#include "read/ansible_tags.hpp"
#include "value/build.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

/// lamina adds the fact `id`, so a schema that refuses other keys need not know of it.
const Node& facts_to_check(Arena& arena, const Node& facts, const Schema& schema) {
  if (facts.find("id") == nullptr || schema.names_key("id")) return facts;
  Draft others(arena, facts);
  others.find(*make_key(arena, "id"))->value = nullptr;
  return *others.seal();
}

/// What a host without facts has in place of a value that needs one.
bool awaits_facts(const ProjectModel& model, const Node& text) {
  return model.needs_facts(text) ||
         (text.is_computed() && text.text().find("${") != std::string_view::npos) ||
         text.text() == "!required";
}

}  // namespace

bool is_unknown_value(const ProjectModel& model, bool lacks_facts, const Node& text) {
  const std::string_view value = text.text();
  return value.find(']', value.find("ENC[")) != std::string_view::npos ||
         value.starts_with("-----BEGIN PGP MESSAGE-----") || text.tag() == vault_tag ||
         model.is_template(text) || (lacks_facts && awaits_facts(model, text));
}

bool allow_for_unseen_layer(std::vector<Violation>& violations, const std::string& note) {
  for (Violation& violation : violations) violation.diagnostic.notes.push_back(note);
  return std::erase_if(violations, std::mem_fn(&Violation::is_missing_key)) > 0;
}

const Schema& Schemas::compiled(const DocumentPtr& document, Schema::Author author) const {
  const std::lock_guard lock(mutex_);
  Compiled& known = by_document_[document];
  if (known.schema == nullptr && known.errors.empty()) {
    try {
      known.schema = std::make_unique<const Schema>(loader_, document, author);
    } catch (const Failure& failure) {
      known.errors = failure.diagnostics;
    }
  }
  if (known.schema == nullptr) throw Failure(known.errors);
  return *known.schema;
}

const Schema* Schemas::named(const SchemaRule& rule, const FileName& file) const {
  const Origin& asked_at = rule.path.written->origin;
  const std::lock_guard lock(mutex_);
  DocumentPtr& document = by_path_[file.path];
  if (document == nullptr) document = loader_.load(file, {}, asked_at);
  if (document != nullptr) return &compiled(document, Schema::Author::user);
  if (rule.path.optional) return nullptr;
  loader_.workspace().fail_missing(file, asked_at,
                                   rule.file || rule.is_named_by_user
                                       ? "`lamina schema` prints a schema to start from"
                                       : "if not every host has one, write `{file: PATH, optional: true}`");
}

void Schemas::compile_common() const {
  for (const SchemaRule& rule : rules_.all) {
    if (rule.file) static_cast<void>(named(rule, *rule.file));
  }
}

Schemas::Verdict Schemas::judge(const Host& host, const Tree& tree, const Selection* selection) const {
  Verdict verdict;
  const Schema::IsUnknown is_unknown = [&](const Node& text) {
    const bool is_so = is_unknown_value(model_, host.lacks_facts, text);
    verdict.has_unknowns = verdict.has_unknowns || is_so;
    return is_so;
  };
  const auto add = [&](std::vector<Violation> more) {
    verdict.has_schema = true;
    std::ranges::move(more, std::back_inserter(verdict.violations));
  };
  const auto check_tree = [&](const Schema& schema, const KeyPath& at) {
    std::vector<Violation> found = schema.violations(*tree.root, at, Schema::Data::configuration, is_unknown);
    if (!found.empty()) explain_absences(found, host, verdict);
    add(std::move(found));
  };

  for (const SchemaRule& rule : rules_.all) {
    if (rule.is_for_facts && (host.name.empty() || host.lacks_facts)) continue;  // no host of the inventory
    for (const FileName& file : rules_.files(rule, host, model_.dialect())) {
      const Schema* schema = named(rule, file);
      if (schema != nullptr && rule.is_for_facts) {
        Arena arena;
        add(schema->violations(facts_to_check(arena, *host.facts.root, *schema), {}, Schema::Data::facts,
                               is_unknown));
      } else if (schema != nullptr) {
        check_tree(*schema, {});
      }
    }
  }
  if (selection != nullptr && std::ranges::none_of(rules_.all, &SchemaRule::is_named_by_user)) {
    for (const auto& [document, at] : model_.schemas(host, *selection))
      check_tree(compiled(document, Schema::Author::vendor), at);
  }
  return verdict;
}

/// The tree cannot tell why it lacks a key, but the layers can.
void Schemas::explain_absences(std::vector<Violation>& violations, const Host& host, Verdict& verdict) const {
  if (!model_.may_have_unreadable() && std::ranges::none_of(violations, &Violation::is_missing_key)) return;
  const Selection selection = model_.select(host);
  if (!selection.unreadable.empty()) {
    verdict.has_unknowns |= allow_for_unseen_layer(
        violations,
        format("{} is encrypted, and may override this", selection.unreadable.back().source->name));
  }
  for (Violation& violation : violations) {
    if (!violation.is_missing_key) continue;
    std::vector<Step> steps = model_.history(host, selection, violation.key);
    std::erase_if(steps, [](const Step& step) { return step.did_nothing; });
    if (steps.empty() || steps.back().action != Action::remove || steps.back().origin.source == nullptr)
      continue;
    violation.diagnostic.places.front() = Place(
        steps.back().origin, steps.back().replaces_parent ? "replaced here, without it" : "deleted here");
  }
}

void Schemas::require_valid(const Host& host, const Tree& tree) const {
  std::vector<Diagnostic> errors;
  for (Violation& violation : judge(host, tree).violations) errors.push_back(std::move(violation.diagnostic));
  if (!errors.empty()) throw Failure(std::move(errors));
}

std::vector<FileName> Schemas::files(const std::function<Host()>& host) const {
  std::vector<FileName> all;
  for (const SchemaRule& rule : rules_.all) {
    try {
      for (const FileName& file :
           rule.file ? std::vector{*rule.file} : rules_.files(rule, host(), model_.dialect())) {
        if (!loader_.workspace().exists(file)) continue;
        all.push_back(file);
        for (const Document* document : with_includes(named(rule, file)->documents()))
          all.push_back({document->source->name, document->source->path});
      }
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): `check` says what is wrong
    }
  }
  return all;
}

}  // namespace lamina
