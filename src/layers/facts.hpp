#pragma once

#include <string>
#include <string_view>

#include "value/node.hpp"

namespace lamina {

/// The facts in one host's file: under the lone `local` key that `salt-call` prints, or under the `values`
/// that Puppet saves, or else the whole file.
const Node& unwrap_facts(const Node& file, bool is_puppet);

/// The facts, with `id` set to the host's name.
const Node* with_id(Arena& arena, const Node& facts, std::string_view name);

/// A value as facts: a mapping without tags.
const Node* as_facts(Arena& arena, const Node& value);

/// `overrides` over `facts`, key by key. Unlike in a layer, a null is a value.
const Node* override_facts(Arena& arena, const Node& facts, const Node& overrides);

/// A fact by Salt's name for it, `os:release:major` or `disks:0`. Null if there is none.
const Node* find_salt_fact(const Node& facts, std::string_view name);

/// A list's items, or any other fact alone.
std::span<const Node* const> items_of(const Node* const& fact);

/// Whether a branch's name, or a glob in a `when` or `--where`, fits one fact or one item of a list fact.
bool matches_fact(const Node& glob, const Node& fact, Dialect dialect);

/// For people: "site is fra", "roles has web".
std::string describe_fact(std::string_view name, const Node& fact, const Node* item = nullptr);

}  // namespace lamina
