#include "read/git/blobs.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <cstdint>

#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

/// FIPS 180-4, section 6.1.
class Sha1 {
 public:
  void add(std::string_view bytes) {
    while (!bytes.empty()) {
      const std::size_t used = length_ % block_.size();
      const std::size_t count = bytes.copy(&block_[used], block_.size() - used);
      bytes.remove_prefix(count);
      length_ += count;
      if (used + count == block_.size()) compress();
    }
  }

  std::string finish() {
    std::array<char, 72> padding{'\x80'};
    const std::size_t size = 72 - (length_ + 8) % 64;
    for (std::size_t i = 0; i < 8; ++i) padding[size - 1 - i] = static_cast<char>(length_ * 8 >> (8 * i));
    add({padding.data(), size});
    return format("{:08x}{:08x}{:08x}{:08x}{:08x}", state_[0], state_[1], state_[2], state_[3], state_[4]);
  }

 private:
  void compress() {
    std::array<std::uint32_t, 16> words{};
    for (std::size_t i = 0; i < block_.size(); ++i) {
      words[i / 4] = words[i / 4] << 8U | static_cast<unsigned char>(block_[i]);
    }
    auto [a, b, c, d, e] = state_;
#pragma GCC unroll 80
    for (std::size_t round = 0; round < 80; ++round) {
      std::uint32_t& word = words[round % 16];
      if (round >= 16) {
        word =
            std::rotl(words[(round + 13) % 16] ^ words[(round + 8) % 16] ^ words[(round + 2) % 16] ^ word, 1);
      }
      const std::uint32_t mixed = round < 20   ? ((b & c) | (~b & d)) + 0x5a827999
                                  : round < 40 ? (b ^ c ^ d) + 0x6ed9eba1
                                  : round < 60 ? ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc
                                               : (b ^ c ^ d) + 0xca62c1d6;
      const std::uint32_t next = std::rotl(a, 5) + mixed + e + word;
      e = d;
      d = c;
      c = std::rotl(b, 30);
      b = a;
      a = next;
    }
    state_ = {state_[0] + a, state_[1] + b, state_[2] + c, state_[3] + d, state_[4] + e};
  }

  std::array<std::uint32_t, 5> state_{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
  std::array<char, 64> block_{};
  std::uint64_t length_ = 0;
};

/// The size in `ID blob SIZE`. Git's other answer is `ID missing`.
std::optional<std::size_t> announced_size(std::string_view header) {
  std::size_t size = 0;
  header.remove_prefix(header.rfind(' ') + 1);
  if (std::from_chars(header.begin(), header.end(), size).ec != std::errc()) return std::nullopt;
  return size;
}

}  // namespace

std::string blob_id(std::string_view bytes) {
  Sha1 hash;
  hash.add(format("blob {}{}", bytes.size(), '\0'));
  hash.add(bytes);
  return hash.finish();
}

std::unique_ptr<GitProcess> GitBlobs::take_reader() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) {
    return std::make_unique<GitProcess>(work_tree_, std::vector<std::string>{"cat-file", "--batch"});
  }
  std::unique_ptr<GitProcess> reader = std::move(idle_.back());
  idle_.pop_back();
  return reader;
}

std::optional<std::string> GitBlobs::read(std::string_view id, std::size_t limit, std::string_view name) {
  std::unique_ptr<GitProcess> reader = take_reader();
  reader->send(format("{}\n", id));
  const std::optional<std::size_t> size = announced_size(reader->read_line().value_or(""));
  if (size && *size > limit) return std::nullopt;
  std::optional<std::string> bytes = size ? reader->read(*size + 1) : std::nullopt;
  if (!bytes) {
    Diagnostic error{
        .title = format("git does not have the contents of `{}`", name),
        .hint = "lamina never fetches: clone without `--filter`, or look for damage with `git fsck`"};
    const std::string complaint = reader->finish().complaint;
    if (!complaint.empty()) error.notes.push_back("git said: " + complaint);
    fail(std::move(error));
  }
  bytes->pop_back();
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(reader));
  return bytes;
}

}  // namespace lamina
