#pragma once

#include <memory>

#include "read/parse.hpp"

// Files that sops encrypted. Their keys are plain, each value is `ENC[...]`, and the key `sops` holds what is
// needed to decrypt them.
namespace lamina {

/// By its last lines, where sops puts its block, for a file that is too large to parse on the off chance.
bool may_be_sops_file(const Source& source);
/// Of a parsed file.
bool is_sops_file(const Node& written);
/// A value of such a file that was not decrypted. Nothing can be told from it, not even its kind.
bool is_still_encrypted(const Node& value);

/// A copy of such a file's source, marked as secret and as not to be edited.
std::shared_ptr<const Source> as_sops_source(const Source& source);

/// The file's data, without sops's own block and comments. With `decrypts` it runs the user's `sops`, or
/// fails. sops rewrites a file as it goes, so all origins are in the encrypted file either way.
const Node* read_sops_file(Arena& arena, const Source& source, const Syntax& syntax, bool decrypts);

}  // namespace lamina
