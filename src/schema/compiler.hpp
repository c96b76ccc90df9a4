#pragma once

#include "schema/resolver.hpp"
#include "schema/schema.hpp"

namespace lamina::schema {

std::unique_ptr<const Compiled> compile(const Loader& loader, const DocumentPtr& document,
                                        Schema::Author author);

/// Reads each subschema that the root can reach, once. They wait in a queue, so that no chain of references
/// can overflow the stack.
class Compiler {
 public:
  Compiler(const Loader& loader, Compiled& compiled, Schema::Author author)
      : resolver_(loader, compiled),
        compiled_(compiled),
        warnings_(loader.workspace().warnings()),
        author_(author) {}

  void run(const DocumentPtr& document);

  // For the keywords. What these return is not read yet.
  const Subschema* nested(const Node& written, const Subschema& parent);
  /// Null if it is on the network, and may go unchecked.
  const Subschema* referred(const Node& reference, const Subschema& parent);
  void note_dynamic_reference() { compiled_.is_dynamic = true; }
  /// Whether to look at one more unusual keyword. A vendor gets no advice, and a huge schema only some.
  bool may_advise() { return author_ == Schema::Author::user && ++advice_count_ <= most_advice; }
  /// About something that the author may have meant otherwise.
  void advise(Diagnostic advice) { warnings_.add(std::move(advice)); }

 private:
  static constexpr std::size_t most_advice = 2000;

  const Subschema* schedule(const Target& target);

  Resolver resolver_;
  Compiled& compiled_;
  Warnings& warnings_;
  Schema::Author author_;
  std::size_t advice_count_ = 0;
  std::unordered_map<const Node*, const Subschema*> scheduled_;
};

/// Fills in a subschema from what is written. In keywords.cpp.
void read_keywords(Subschema& schema, Compiler& compiler);

}  // namespace lamina::schema
