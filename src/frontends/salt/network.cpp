#include "frontends/salt/network.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <string>

#include "model/facts.hpp"

namespace lamina::salt {

std::optional<Network::Bytes> Network::read_address(std::string_view text, bool is_v6) {
  const std::string bare(is_v6 ? text.substr(0, text.find('%')) : text);
  Bytes bytes{};
  if (inet_pton(is_v6 ? AF_INET6 : AF_INET, bare.c_str(), bytes.data()) != 1) return std::nullopt;
  return bytes;
}

/// A number of bits or, for IPv4, a mask such as `255.255.0.0` or `0.0.255.255`.
std::optional<unsigned> Network::read_prefix(std::string_view text) const {
  unsigned bits = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), bits);
  if (error == std::errc{} && end == text.data() + text.size())
    return bits <= (is_v6_ ? 128U : 32U) ? std::optional(bits) : std::nullopt;
  const std::optional<Bytes> bytes = is_v6_ ? std::nullopt : read_address(text, false);
  if (!bytes) return std::nullopt;
  std::uint32_t written = 0;
  for (std::size_t at = 0; at < 4; ++at) written = written << 8U | bytes->at(at);
  for (const std::uint32_t mask : {written, ~written}) {
    if (std::countl_one(mask) == std::popcount(mask)) return std::popcount(mask);
  }
  return std::nullopt;
}

Network::Bytes Network::masked(Bytes address) const {
  for (unsigned bit = prefix_; bit < 128; ++bit) address.at(bit / 8) &= ~(0x80U >> bit % 8);
  return address;
}

std::optional<Network> Network::parse(std::string_view text) {
  Network network;
  network.is_v6_ = text.find(':') != std::string_view::npos;
  const std::size_t slash = text.find('/');
  const std::optional<Bytes> address = read_address(text.substr(0, slash), network.is_v6_);
  const std::optional<unsigned> prefix =
      slash == std::string_view::npos ? network.prefix_ : network.read_prefix(text.substr(slash + 1));
  if (!address || !prefix) return std::nullopt;
  network.address_ = *address;
  network.prefix_ = *prefix;
  return network.masked(*address) == *address ? std::optional(network) : std::nullopt;
}

bool Network::matches(const Node& grains) const {
  const Node* addresses = grains.find(grain());
  return addresses != nullptr && std::ranges::any_of(items_of(addresses), [&](const Node* item) {
           const auto address = item->is_scalar() ? read_address(item->text(), is_v6_) : std::nullopt;
           return address && masked(*address) == address_;
         });
}

}  // namespace lamina::salt
