#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "value/node.hpp"

namespace lamina::salt {

/// An `ipcidr` target: one address, or a network.
class Network {
 public:
  /// Nothing where Python's `ipaddress` would fail, as it does for `10.0.0.1/8`.
  static std::optional<Network> parse(std::string_view text);

  [[nodiscard]] std::string_view grain() const { return is_v6_ ? "ipv6" : "ipv4"; }
  [[nodiscard]] bool matches(const Node& grains) const;

 private:
  using Bytes = std::array<unsigned char, 16>;

  static std::optional<Bytes> read_address(std::string_view text, bool is_v6);
  [[nodiscard]] std::optional<unsigned> read_prefix(std::string_view text) const;
  [[nodiscard]] Bytes masked(Bytes address) const;

  Bytes address_{};
  unsigned prefix_ = 128;
  bool is_v6_ = false;
};

}  // namespace lamina::salt
