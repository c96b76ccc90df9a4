#pragma once

#include <string>
#include <string_view>

#include "merge/loader.hpp"
#include "value/key_path.hpp"

namespace lamina {

/// The facts under the lone `local` key that `salt-call` prints, or else all that is written.
const Node& unwrap_grains(const Node& written, bool is_whole_file);

/// The facts, with `id` set to the host's name.
const Node* with_id(Arena& arena, const Node& facts, std::string_view name);

/// A value as facts: a mapping without tags. `file`, if any, is where it was read, for the includes in an
/// error.
const Node* as_facts(Arena& arena, const Node& value, const DocumentPtr& file);

/// `overrides` over `facts`, key by key. Unlike in a layer, a null is a value.
const Node* override_facts(Arena& arena, const Node& facts, const Node& overrides);

/// A fact by Salt's name for it, `os:release:major` or `disks:0`. Null if there is none.
const Node* find_salt_fact(const Node& facts, std::string_view name, char delimiter = ':');

/// Python's `str`, against which Salt matches any fact, or its `repr` if nested. A number keeps its spelling.
std::string python_text(const Node& node, bool is_nested);

/// The name of a fact that was asked for, as a key path. A lookup table's name may be none, and is then one
/// key.
KeyPath fact_path(const std::string& name);

/// A list's items, or any other fact alone.
std::span<const Node* const> items_of(const Node* const& fact);

/// Whether a branch's name, or a glob in a `when` or `--where`, fits one fact or one item of a list fact.
bool matches_fact(const Node& glob, const Node& fact, Dialect dialect);

/// For people: "site is fra", "roles has web".
std::string describe_fact(std::string_view name, const Node& fact, const Node* item = nullptr);

}  // namespace lamina
