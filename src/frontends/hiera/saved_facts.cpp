#include "frontends/hiera/saved_facts.hpp"

#include <algorithm>

#include "value/failure.hpp"

namespace lamina::hiera {
namespace {

const Node& only_item(const Node& written) {
  return written.is_list() && written.size == 1 ? *written.items().front() : written;
}

/// Those of `nodes`, `factsets` and `facts`, and a choice of the inventory's fields.
bool is_other_answer(const Node& record) {
  if (record.find("certname") == nullptr) return false;
  const Node* facts = record.find("facts");
  if (facts != nullptr) return facts->find("href") != nullptr && facts->find("data") != nullptr;
  return record.find("facts_timestamp") != nullptr ||
         (record.find("name") != nullptr && record.find("value") != nullptr) ||
         std::ranges::any_of(record.entries(),
                             [](const Entry& field) { return field.key->text().starts_with("facts."); });
}

}  // namespace

const Node* puppetdb_record(const Node* written) {
  if (written == nullptr) return nullptr;
  const Node& record = only_item(*written);
  const Node* certname = record.find("certname");
  const Node* facts = record.find("facts");
  return certname != nullptr && certname->kind == Kind::string && facts != nullptr && facts->is_mapping()
             ? &record
             : nullptr;
}

const Node& unwrap_saved_facts(const Node& written, bool /*is_whole_file*/) {
  if (is_other_answer(only_item(written))) {
    fail("this answer of PuppetDB's does not hold a host's facts whole", {written.origin},
         "save what `puppet query 'inventory {}'` prints");
  }
  if (const Node* record = puppetdb_record(&written)) return *record->find("facts");
  const Node* inner = written.find("name") != nullptr ? written.find("values") : nullptr;
  return inner != nullptr && inner->is_mapping() ? *inner : written;
}

}  // namespace lamina::hiera
