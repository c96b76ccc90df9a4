// The least work that `lamina render --out` could do: plain_writer PACK DIR writes ready-made files into a
// new folder. For each file, PACK holds its name and then its text, each ended by a zero byte.

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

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
  const void* mapped = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, pack, 0);
  require(mapped != MAP_FAILED, argv[1]);  // NOLINT(performance-no-int-to-ptr)
  require(mkdir(argv[2], 0700) == 0 && chdir(argv[2]) == 0, argv[2]);

  const char* next = static_cast<const char*>(mapped);
  for (const char* end = next + status.st_size; next < end;) {
    const std::string_view name = next;
    const std::string_view text = next + name.size() + 1;
    next += name.size() + text.size() + 2;
    const int file = open(name.data(), O_WRONLY | O_CREAT | O_EXCL, 0600);
    require(file >= 0 && write(file, text.data(), text.size()) == std::ssize(text) && close(file) == 0,
            name.data());
  }
}
