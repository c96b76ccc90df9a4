#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What looks secret, by the table in secrets/rules.cpp. It knows nothing of a project.

namespace lamina {

inline constexpr std::string_view hidden_text = "<hidden>";

/// How sure it is that a place holds a secret. The surer, the fewer values pass for harmless there.
enum class Secrecy : std::uint8_t {
  harmless,   ///< its name describes a secret and is none: `token_ttl`
  none,       ///< nothing is known
  maybe,      ///< `key`, `auth`: only what looks random is hidden
  suspect,    ///< `stripe_key`, `password_prod`
  link,       ///< `ping_url`: the path of a URL is hidden
  inherited,  ///< somewhere below a secret name
  named,      ///< `password`
  contents,   ///< a Kubernetes Secret's data, whatever its keys are called
  listed,     ///< no guess: every scalar is hidden
  tagged,     ///< no guess: hidden whole, with its keys
};

/// Bytes of some text, from `begin` up to `end`.
struct TextSpan {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// What a key's name says. `parent` is the nearest key above it, or empty.
Secrecy judge_name(std::string_view name, std::string_view parent = {});
/// Whether such a key describes the secret above it, as `name` does in `secretKeyRef`.
bool describes_secret(std::string_view name, std::string_view parent);

/// The parts of a scalar to hide, in order: all of it unless it is harmless in such a place, and else what
/// is secret by its own shape. With Secrecy::harmless too, since a shape needs no name.
std::vector<TextSpan> find_secrets(std::string_view text, Secrecy place = Secrecy::none);
/// Only the encrypted parts.
std::vector<TextSpan> find_encrypted(std::string_view text);
/// The placeholders that stand where a secret would: `${word}` in `pg://app:${word}@db`.
std::vector<TextSpan> find_secret_placeholders(std::string_view text, Secrecy place);

/// In order, with those that touch joined and empty ones dropped.
std::vector<TextSpan> join_spans(std::vector<TextSpan> spans);
/// The text with `<hidden>` for each span.
std::string hide_spans(std::string_view text, std::vector<TextSpan> spans);

}  // namespace lamina
