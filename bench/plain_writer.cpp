// The least work that `lamina render --out` could do: plain_writer PACK DIR writes ready-made files into a
// new folder, and none has its name before its data is on the disk. For each file, PACK holds its name and
// then its text, each ended by a zero byte.

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "os/system.hpp"

namespace {

void require(bool condition, const char* what) {
  if (condition) return;
  std::perror(what);
  std::exit(1);
}

}  // namespace

int main(int argc, char** argv) {
  require(argc == 3, "usage: plain_writer PACK DIR");
  const int pack = open(argv[1], O_RDONLY);
  struct stat status {};
  require(pack >= 0 && fstat(pack, &status) == 0, argv[1]);
  const void* mapped = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, pack, 0);
  require(mapped != MAP_FAILED, argv[1]);  // NOLINT(performance-no-int-to-ptr)
  require(mkdir(argv[2], 0700) == 0 && chdir(argv[2]) == 0, argv[2]);
  require(mkdir(".staging", 0700) == 0, argv[2]);
  const lamina::os::Descriptor staging(open(".staging", O_RDONLY | O_DIRECTORY));

  std::vector<const char*> names;
  const char* next = static_cast<const char*>(mapped);
  for (const char* end = next + status.st_size; next < end;) {
    const std::string_view name = next;
    const std::string_view text = next + name.size() + 1;
    next += name.size() + text.size() + 2;
    lamina::os::Descriptor file(openat(staging.get(), name.data(), O_WRONLY | O_CREAT | O_EXCL, 0600));
    require(file.is_open() && write(file.get(), text.data(), text.size()) == std::ssize(text), name.data());
    lamina::os::prepare_for_sync(file);
    names.push_back(name.data());
  }
  lamina::os::sync_file_system(staging);
  for (const char* name : names) require(renameat(staging.get(), name, AT_FDCWD, name) == 0, name);
  require(rmdir(".staging") == 0, argv[2]);
}
