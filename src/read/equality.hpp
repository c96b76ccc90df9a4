#pragma once

#include <cstdint>
#include <string>

#include "value/shared_memo.hpp"

namespace lamina {

/// Equal for scalars of equal value, however spelled: `0x10`, `16` and `16.0`; `~` and `null`.
/// A string never equals another kind.
std::string value_key(const Node& scalar);

/// Equality for query, diff and lint: read as equal, read alike by every dialect, and numbers spelled
/// alike. Key order and most quoting do not count; `"no"` differs from `no`, and `1.10` from `1.1`.
/// A `!ref`, `!format` or `!required` equals one with the same text. Steering is ignored.
bool equivalent(const Node& left, const Node& right);

/// Whether this program's templates loop over a mapping in the order of its keys. They reach a top-level key
/// by its name.
constexpr bool sees_key_order(Dialect dialect) {
  return dialect == Dialect::salt || dialect == Dialect::ansible || dialect == Dialect::puppet;
}

/// Equal for equivalent values. With a memo, what hosts share is read once.
std::uint64_t fingerprint(const Node& node, SharedMemo<std::uint64_t>* memo = nullptr);

}  // namespace lamina
