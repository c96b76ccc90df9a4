#pragma once

#include "read/lazy_regex.hpp"
#include "value/excerpt.hpp"

// What looks secret, by the table in secrets/rules.hpp. It knows nothing of a project.

namespace lamina {

/// How sure it is that a place holds a secret. The surer, the fewer values pass for harmless there.
enum class Secrecy : std::uint8_t {
  harmless,   ///< its name describes a secret and is none: `token_ttl`
  none,       ///< nothing is known
  faint,      ///< `key1`: only what is long and looks random is hidden
  maybe,      ///< `key`, `auth`: only what looks random is hidden
  suspect,    ///< `stripe_key`, `password_prod`
  link,       ///< `ping_url`: the path of a URL is hidden
  inherited,  ///< somewhere below a secret name
  named,      ///< `password`
  contents,   ///< a Kubernetes Secret's data, whatever its keys are called
  listed,     ///< no guess: every scalar is hidden
  tagged,     ///< no guess: hidden whole, with its keys
};

/// `<WORD>` in it stands for a row of the table of words, and white space only lays it out: a space is `[ ]`.
struct SecretPattern : LazyRegex {
  SecretPattern(const char* source = "");  // NOLINT(google-explicit-constructor)
  bool has_name;                           ///< `<NAME>`
};

/// What a key's name says. `parent` is the nearest key above it, or empty.
Secrecy judge_name(std::string_view name, std::string_view parent = {});
/// Whether such a key describes the secret above it, as `name` does in `secretKeyRef`.
bool describes_secret(std::string_view name, std::string_view parent);

/// All of a scalar unless it is harmless in such a place, and else the parts that are secret by their shape.
TextSpans find_secrets(std::string_view text, Secrecy place = Secrecy::none);
/// Only the encrypted parts.
TextSpans find_encrypted(std::string_view text);
/// The placeholders that stand where a secret would: `${word}` in `pg://app:${word}@db`.
TextSpans find_secret_placeholders(std::string_view text, Secrecy place);

}  // namespace lamina
