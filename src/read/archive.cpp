#include "read/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <memory>

#include "value/cancel.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {

std::map<std::string, std::string> unpack_tgz(const Source& archive, std::size_t& bytes_left,
                                              const Origin& asked_at) {
  const auto refuse = [&](const char* why) {
    fail(format("cannot unpack {}: {}", archive.name, why != nullptr ? why : "it is damaged"), {asked_at});
  };
  if (!archive.text.starts_with("\x1F\x8B")) refuse("it is not compressed with gzip");

  // Naming only these two readers keeps libarchive's other libraries out of a static link.
  const std::unique_ptr<::archive, decltype(&archive_read_free)> owner(archive_read_new(), archive_read_free);
  ::archive* const reader = owner.get();
  if (archive_read_support_filter_gzip(reader) != ARCHIVE_OK ||
      archive_read_support_format_tar(reader) != ARCHIVE_OK ||
      archive_read_open_memory(reader, archive.text.data(), archive.text.size()) != ARCHIVE_OK)
    refuse(archive_error_string(reader));

  const auto spend = [&](std::size_t bytes) {
    if (bytes > bytes_left) refuse("it unpacks to more than the limit");
    bytes_left -= bytes;
  };
  std::map<std::string, std::string> files;
  la_int64_t counted = 0;
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
    stop_if_cancelled();
    // A warning is about a name that the locale cannot show, which then stays as it is.
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) refuse(archive_error_string(reader));
    spend(static_cast<std::size_t>(archive_filter_bytes(reader, 0) - counted));
    const auto size = static_cast<std::size_t>(archive_entry_size(entry));
    spend(size);
    std::string bytes(size, '\0');
    if (size > 0 && archive_read_data(reader, bytes.data(), size) != static_cast<la_ssize_t>(size))
      refuse(archive_error_string(reader));
    counted = archive_filter_bytes(reader, 0);
    const char* const name = archive_entry_pathname(entry);
    if (name != nullptr && archive_entry_filetype(entry) != AE_IFDIR) files[name] = std::move(bytes);
  }
  return files;
}

}  // namespace lamina
