#include "read/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include <array>
#include <memory>

#include "value/cancel.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

[[noreturn]] void refuse_archive(const Source& archive, const char* why, const Origin& asked_at) {
  fail(format("cannot unpack {}: {}", archive.name, why != nullptr ? why : "it is cut short"), {asked_at});
}

/// Not libarchive's filter, which unwraps one gzip inside another before anything can be counted.
std::string gunzip(const Source& archive, std::size_t limit, const Origin& asked_at) {
  constexpr int gzip_only = 16 + MAX_WBITS;
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(archive.text.data())),
                  .avail_in = static_cast<uInt>(archive.text.size())};
  if (inflateInit2(&stream, gzip_only) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
  std::string bytes;
  std::array<char, 16384> block{};
  for (int status = Z_OK; status != Z_STREAM_END || (stream.avail_in > 0 && *stream.next_in != 0);) {
    stop_if_cancelled();
    if (status == Z_STREAM_END) inflateReset(&stream);  // another part follows
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) refuse_archive(archive, stream.msg, asked_at);
    bytes.append(block.data(), block.size() - stream.avail_out);
    if (bytes.size() > limit) refuse_archive(archive, "it grows past the limit for archives", asked_at);
  }
  return bytes;
}

}  // namespace

std::map<std::string, std::string> unpack_tgz(const Source& archive, std::size_t& bytes_left,
                                              const Origin& asked_at) {
  if (!archive.text.starts_with("\x1F\x8B"))
    refuse_archive(archive, "it is not compressed with gzip", asked_at);
  const std::string tar = gunzip(archive, bytes_left, asked_at);
  bytes_left -= tar.size();

  // Naming only the tar reader keeps libarchive's other libraries out of a static link.
  const std::unique_ptr<::archive, decltype(&archive_read_free)> owner(archive_read_new(), archive_read_free);
  ::archive* const reader = owner.get();
  const auto expect = [&](bool succeeded) {
    if (!succeeded) refuse_archive(archive, archive_error_string(reader), asked_at);
  };
  expect(archive_read_support_format_tar(reader) == ARCHIVE_OK &&
         archive_read_open_memory(reader, tar.data(), tar.size()) == ARCHIVE_OK);

  std::map<std::string, std::string> files;
  std::size_t room = tar.size();
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
    // A warning is about a name that the locale cannot show, which then stays as it is.
    expect(status == ARCHIVE_OK || status == ARCHIVE_WARN);
    const auto size = static_cast<std::size_t>(archive_entry_size(entry));
    if (size > room) refuse_archive(archive, "a file claims more bytes than it holds", asked_at);
    room -= size;
    std::string bytes(size, '\0');
    expect(size == 0 || archive_read_data(reader, bytes.data(), size) == static_cast<la_ssize_t>(size));
    const char* const name = archive_entry_pathname(entry);
    if (name != nullptr && archive_entry_filetype(entry) != AE_IFDIR) files[name] = std::move(bytes);
  }
  return files;
}

}  // namespace lamina
