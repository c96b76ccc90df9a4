#include "merge/sops.hpp"

#include <algorithm>

#include "read/sops_program.hpp"
#include "value/build.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

constexpr std::string_view sops_key = "sops";

bool is_ciphertext(const Node& node) {
  return node.kind == Kind::string && node.text().starts_with("ENC[AES256_GCM,") &&
         node.text().ends_with(']');
}

/// sops turns a comment in a list into an item.
const Node* without_comments(Arena& arena, const Node& node) {
  if (!node.is_collection()) return &node;
  Draft copy(arena, node);
  if (node.is_list()) {
    for (const Node*& item : copy.items()) {
      const bool is_comment = is_ciphertext(*item) && item->text().ends_with(",type:comment]");
      item = is_comment ? nullptr : without_comments(arena, *item);
    }
  } else {
    for (Entry& entry : copy.entries()) entry.value = without_comments(arena, *entry.value);
  }
  Node* result = copy.seal();
  result->flags |= node.flags & holds_uncomposed;
  return result;
}

/// `plain` has just been parsed, and nothing else holds it yet.
void take_origins(const Node& plain, const Node* encrypted, const Origin& otherwise) {
  const Origin origin = encrypted != nullptr ? encrypted->origin : otherwise;
  const_cast<Node&>(plain).origin = origin;
  if (!plain.is_collection()) return;
  const bool is_alike =
      encrypted != nullptr && encrypted->kind == plain.kind && encrypted->size == plain.size;
  for (std::size_t at = 0; at < plain.size; ++at) {
    take_origins(*plain.child(at), is_alike ? encrypted->child(at) : nullptr, origin);
    if (plain.is_mapping()) const_cast<Node*>(plain.entries()[at].key)->origin = plain.child(at)->origin;
  }
}

const Node* decrypted(Arena& arena, const Source& source, const Syntax& syntax, const Node& encrypted) {
  const std::shared_ptr<Source> plain = make_source(source.name, run_sops_decrypt(source));
  plain->is_secret = plain->is_generated = true;
  arena.keep(plain);
  const Node* root = nullptr;
  try {
    root = parse(arena, *plain, syntax);
  } catch (const Failure& failure) {
    // Without its places, whose lines are plain text.
    fail(format("cannot read what sops makes of {}: {}", source.name, failure.what()));
  }
  take_origins(*root, &encrypted, encrypted.origin);
  return root;
}

}  // namespace

bool may_be_sops_file(const Source& source) {
  constexpr std::size_t longest_tail = 65536;
  const std::size_t start = source.text.size() - std::min(source.text.size(), longest_tail);
  return source.text.find(R"("mac": "ENC[)", start) != std::string::npos;
}

bool is_sops_file(const Node& written) {
  const Node* block = written.find(sops_key);
  const Node* mac = block != nullptr ? block->find("mac") : nullptr;
  return mac != nullptr && mac->kind == Kind::string && mac->text().starts_with("ENC[");
}

bool is_still_encrypted(const Node& value) { return value.has(secret) && is_ciphertext(value); }

std::shared_ptr<const Source> as_sops_source(const Source& source) {
  const auto copy = std::make_shared<Source>(source);
  copy->is_secret = copy->is_generated = true;
  return copy;
}

const Node* read_sops_file(Arena& arena, const Source& source, const Syntax& syntax, bool decrypts) {
  const Node& written = *parse(arena, source, syntax);
  Draft data(arena, written);
  for (Entry& entry : data.entries())
    entry.value = entry.key->text() == sops_key ? nullptr : without_comments(arena, *entry.value);
  Node* encrypted = data.seal();
  encrypted->flags |= written.flags & holds_uncomposed;
  return decrypts ? decrypted(arena, source, syntax, *encrypted) : encrypted;
}

}  // namespace lamina
