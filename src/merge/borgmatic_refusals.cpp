#include <algorithm>

#include "merge/borgmatic_loader.hpp"
#include "merge/fold.hpp"
#include "read/paths.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

[[noreturn]] void refuse(std::string_view what, const Origin& at) {
  fail(format("borgmatic refuses {}", what), {at},
       "if the job is run by `lamina-borgmatic`, give `--lamina-loader`, or `lamina_loader: true` in "
       "lamina.yaml");
}

bool has_lamina_tag(const Node& node) {
  const bool is_tagged_secret = node.has(secret) && !node.origin.source->is_secret;
  return node.is_deferred() || node.kind == Kind::deletion || node.kind == Kind::include_text ||
         is_tagged_secret || steering_of(node).all.list_tag != ListTag::none ||
         (!node.tag().empty() && !node.tag().starts_with("!!"));
}

void check_syntax(const Node& node, bool is_under_key) {
  if (node.has(aliased)) return;
  if (has_lamina_tag(node)) refuse("this tag: it has only !include, !retain and !omit", node.origin);
  const auto has_glob = [](const Node* name) { return is_glob(name->text()); };
  if (node.kind == Kind::include
          ? has_glob(&node)
          : node.kind == Kind::include_list && std::ranges::any_of(node.items(), has_glob))
    refuse("a glob in an !include", node.origin);
  bool has_merged = false;
  for (std::size_t at = 0; node.is_collection() && at < node.size; ++at) {
    const bool merges = node.is_mapping() && node.entries()[at].key->has(has_merge_key);
    if (merges && !is_under_key && std::exchange(has_merged, true))
      refuse("a second `<<` here; write `<<: !include [a.yaml, b.yaml]`", node.child(at)->origin);
    check_syntax(*node.child(at), node.is_mapping() && !merges);
  }
}

/// Whether the mapping was merged from one that has a list or a mapping at this entry's key.
bool merges_collection_at(const Node& composed, const Entry& entry) {
  if (composed.sources() == nullptr) return false;
  return std::ranges::any_of(composed.sources()->operands, [&](const Operand& operand) {
    const Node* other = operand.value->find(*entry.key);
    if (other == nullptr) return false;
    if (other->origin != entry.value->origin) return other->is_collection();
    return merges_collection_at(*operand.value, entry);
  });
}

void check_includes(const Node& written, const Node& composed) {
  if (!written.is_mapping() || !written.has(holds_uncomposed) || written.has(aliased)) return;
  for (const Entry& entry : written.entries()) {
    const Node* result = composed.find(*entry.key);
    if (result == nullptr) continue;
    if (entry.value->kind == Kind::include && merges_collection_at(composed, entry))
      refuse("an !include in place of a list or a mapping that a `<<` brings", entry.value->origin);
    check_includes(*entry.value, *result);
  }
}

void check_tags_are_spent(const Node& composed) {
  if (!composed.has(holds_steering)) return;
  if (const Steering& steering = steering_of(composed); !steering.unspent.empty())
    refuse("a !retain or an !omit that meets nothing from a `<<`", steering.origin);
  for (std::size_t at = 0; composed.is_collection() && at < composed.size; ++at)
    check_tags_are_spent(*composed.child(at));
}

}  // namespace

void require_borgmatic_syntax(const Node& written) { check_syntax(written, false); }

void require_borgmatic_merges(const Node& written, const Node& composed) {
  check_includes(written, composed);
  check_tags_are_spent(composed);
}

}  // namespace lamina
