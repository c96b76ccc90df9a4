#pragma once

#include <memory>
#include <span>

#include "secrets/guess.hpp"
#include "secrets/shown.hpp"
#include "value/expression.hpp"
#include "value/failure.hpp"

namespace lamina {

struct Inputs;     // model/inputs.hpp
struct Knowledge;  // secrets/knowledge.hpp
class LineJudge;   // secrets/line_judge.hpp

/// Makes values and source lines printable. Only secrets/learner.hpp makes one. Any thread may use it.
class Redactor {
 public:
  Redactor(Redactor&&) noexcept;
  ~Redactor();

  /// The value at `path`, with `<hidden>` for what is secret, and with anything that a writer cannot take
  /// (`!ref`, `!delete`...) as a string.
  ///
  /// Pass the host's result as `root` if there is one: the parents of the path there may show that the value
  /// is secret, as a pair's name or a copy of a secret does.
  [[nodiscard]] Shown redact(Arena& arena, std::span<const PathStep> path, const Node& value,
                             const Node* root) const;
  /// The same, for a value that `root` no longer has. Another item may have stood at an index then, or
  /// another name in a pair.
  [[nodiscard]] Shown redact_earlier(Arena& arena, std::span<const PathStep> path, const Node& value,
                                     const Node* root) const;
  /// The same, for what a reference read, which may be a fact.
  [[nodiscard]] Shown redact(Arena& arena, const Reference& source, const Node& value,
                             const Node* root) const;
  /// The key at a position in its mapping, or `<hidden> N` if it is a copy of a secret.
  [[nodiscard]] Shown redact_key(Arena& arena, const Node& key, std::size_t position, const Node* root) const;

  /// Whether any of a value, which `root` need not have, would be hidden.
  [[nodiscard]] bool is_secret(std::span<const PathStep> path, const Node& value, const Node* root) const;
  /// Whether a password would be hidden there, whatever stands there now.
  [[nodiscard]] bool is_secret_place(const Reference& place, const Node* root) const;
  [[nodiscard]] bool hides_nothing() const { return knowledge_ == nullptr; }

  /// The diagnostic with its places' lines. Of their values, only those stay that some host's layers or facts
  /// have, and that are secret nowhere.
  [[nodiscard]] Diagnostic quote(Diagnostic diagnostic) const;
  /// The same before there is a project to learn from, so that no value of a data file stays.
  [[nodiscard]] static std::vector<Diagnostic> quote_unloaded(const Failure& failure, const Inputs& inputs,
                                                              bool show);
  /// A whole line, which is a part of the source's text.
  [[nodiscard]] Excerpt quote_line(const Source& source, std::string_view line) const;
  /// Whether a message may quote this scalar of the place's file.
  [[nodiscard]] bool may_quote(const Place& place, std::string_view scalar) const;
  /// Whether the place's line holds a secret or a template for one, or is not known not to.
  [[nodiscard]] bool may_be_secret(const Place& place) const;

 private:
  friend class SecretLearner;
  explicit Redactor(std::unique_ptr<const Knowledge> knowledge);
  static Diagnostic with_lines(Diagnostic diagnostic, LineJudge& judge, bool hides);

  std::unique_ptr<const Knowledge> knowledge_;  ///< null if secrets are shown
  std::unique_ptr<LineJudge> lines_;
};

}  // namespace lamina
