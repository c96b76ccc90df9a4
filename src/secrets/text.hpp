#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace lamina {

inline constexpr std::string_view hidden_text = "<hidden>";

/// Bytes of some text, from `begin` up to `end`.
struct TextSpan {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// `db_pass`, `authToken` and `private_key`, but not `max_tokens`, `bypass` or `key`.
bool is_secret_name(std::string_view name);

/// The secrets that a string shows by its own shape: the value in `NAME=value` with a secret name, the
/// password in a URL, a PEM private key and eyaml's `ENC[...]`. In order.
std::vector<TextSpan> find_secrets(std::string_view text);

/// The same for a `!format`, where a lone `${placeholder}` only names a secret.
std::vector<TextSpan> find_secrets_in_template(std::string_view text);

/// In order, with those that touch joined and empty ones dropped.
std::vector<TextSpan> join_spans(std::vector<TextSpan> spans);

/// The text with `<hidden>` for each span.
std::string hide_spans(std::string_view text, std::vector<TextSpan> spans);

}  // namespace lamina
