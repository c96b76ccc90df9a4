#pragma once

#include "secrets/map.hpp"

// The walk behind Secrets::redact. Without a map it hides nothing, and only makes values fit for a writer.

namespace lamina {

const Node* redact_value(Arena& arena, const SecretMap* map, const Node* root, const Cursor& cursor,
                         const Node& value);

const Node* redact_key(Arena& arena, const SecretMap* map, const Node* root, const Node& key,
                       std::size_t position);

/// Whether redaction made this string of a tag, as in `!ref db.port`, so that it is best shown without
/// quotes.
bool is_spelled_tag(const Node& node);

}  // namespace lamina
