#pragma once

#include "secrets/guess.hpp"
#include "secrets/shown.hpp"
#include "value/expression.hpp"
#include "value/failure.hpp"

namespace lamina {

struct Inputs;     // model/inputs.hpp
struct Knowledge;  // secrets/knowledge.hpp

/// Makes values and source lines printable. Only secrets/learner.hpp makes one. Any thread may use it.
class Redactor {
 public:
  /// Another item may have stood at the index of an `earlier` value, or another name in its pair.
  enum class Of : std::uint8_t { result, earlier, facts };

  /// The value at `path`, with `<hidden>` for what is secret, and with tags such as `!ref` as strings. It is
  /// the same node if nothing had to change. Pass the host's result as `root` if there is one: the parents
  /// of the path there may show that the value is secret, as a pair's name or a copy of a secret does.
  [[nodiscard]] Shown redact(Arena& arena, std::span<const PathStep> path, const Node& value,
                             const Node* root, Of of = Of::result) const;
  /// The key at a position in its mapping, or `<hidden> N` if it is a copy of a secret.
  [[nodiscard]] Shown redact_key(Arena& arena, const Node& key, std::size_t position, const Node* root) const;
  /// Whether a password would be hidden there, whatever stands there now.
  [[nodiscard]] bool is_secret_place(const Reference& place, const Node* root) const;
  [[nodiscard]] bool hides_nothing() const { return !hides_; }

  /// The diagnostic with its places' lines. Of their values, only those stay that some host's layers or facts
  /// have, and that are secret nowhere.
  [[nodiscard]] Diagnostic quote(Diagnostic diagnostic) const;
  /// The same before there is a project to learn from, so that no value of a data file stays.
  [[nodiscard]] static std::vector<Diagnostic> quote_unloaded(const Failure& failure, const Inputs& inputs,
                                                              bool show);
  /// A whole line, which is a part of the source's text.
  [[nodiscard]] Excerpt quote_line(const Source& source, std::string_view line) const;
  /// Whether the place's line holds a secret or a template for one, or is not known not to.
  [[nodiscard]] bool may_be_secret(const Place& place) const;

 private:
  friend class SecretLearner;
  class Lines;
  /// Without knowledge it hides nothing.
  explicit Redactor(std::shared_ptr<const Knowledge> knowledge);

  bool hides_;
  std::shared_ptr<const Knowledge> knowledge_;
  std::shared_ptr<Lines> lines_;
};

}  // namespace lamina
