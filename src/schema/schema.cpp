#include "schema/schema.hpp"

#include <algorithm>
#include <atomic>

#include "schema/compiler.hpp"
#include "schema/validator.hpp"
#include "schema/wording.hpp"
#include "value/format.hpp"

namespace lamina {

/// Giving up takes milliseconds. One host's odd value should stop no other, but a schema that keeps running
/// away must not be waited for 10,000 times.
struct Schema::Runaways {
  static constexpr unsigned most = 20;

  void add(const Failure& failure) {
    if (++count != most) return;
    last = failure.diagnostics;
    has_given_up = true;
  }

  std::atomic<unsigned> count{0};
  std::atomic<bool> has_given_up{false};
  std::vector<Diagnostic> last;
};

Schema::Schema(const Loader& loader, const DocumentPtr& document, Author author)
    : compiled_(schema::compile(loader, document, author)), runaways_(std::make_unique<Runaways>()) {}

Schema::~Schema() = default;

const std::vector<DocumentPtr>& Schema::documents() const { return compiled_->documents; }

bool Schema::names_key(std::string_view key) const {
  return std::ranges::count(schema::declared_keys(compiled_->subschemas.front()), key) != 0;
}

std::vector<Violation> Schema::violations(const Node& root, const KeyPath& at, Data data,
                                          const IsUnknown& is_unknown) const {
  const Node* value = find_path(root, at);
  if (value == nullptr) return {};
  if (runaways_->has_given_up) throw Failure(runaways_->last);
  std::vector<schema::Fault> faults;
  try {
    faults = schema::Validator(*compiled_, *value, is_unknown).run();
  } catch (const Failure& failure) {
    runaways_->add(failure);
    throw;
  }
  std::vector<Violation> violations;
  violations.reserve(faults.size());
  for (const schema::Fault& fault : faults) violations.push_back(schema::put_in_words(fault, at, data));
  if (violations.size() >= schema::most_faults) {
    violations.back().diagnostic.notes.push_back(
        format("the check stopped here, after {} violations", with_commas(violations.size())));
  }
  return violations;
}

}  // namespace lamina
