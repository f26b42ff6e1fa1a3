#include "sandbox/host/own_pages.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>

namespace judge::sandbox {
namespace {

struct Pages {
  char* start;
  char* end;
};

std::array<Pages, 64> written;
std::size_t writtenCount = 0;

void noteResident(char* start, const char* end) {
  static std::array<unsigned char, 1024> resident;
  const std::ptrdiff_t page = getpagesize();
  const std::ptrdiff_t count = (end - start) / page;
  if (count > std::ssize(resident) || mincore(start, end - start, resident.data()) != 0) return;
  for (std::ptrdiff_t first = 0, last = 0; first < count && writtenCount < written.size(); first = last + 1) {
    for (last = first; last < count && (resident[last] & 1) != 0;) ++last;
    if (last - first >= 4) written[writtenCount++] = {start + first * page, start + last * page};
  }
}

}  // namespace

void noteWrittenPages() {
  static std::array<char, 1 << 15> maps;
  const int file = openat(AT_FDCWD, "/proc/self/maps", O_RDONLY);
  std::size_t size = 0;
  for (ssize_t count = 0; (count = read(file, maps.data() + size, maps.size() - 1 - size)) > 0;)
    size += count;
  close(file);
  for (char* line = maps.data(); char* next = std::strchr(line, '\n'); line = next + 1) {
    auto* start = __builtin_bit_cast(char*, std::strtoul(line, &line, 16));
    auto* end = __builtin_bit_cast(char*, std::strtoul(line + 1, &line, 16));
    if (std::strncmp(line, " rw-p", 5) == 0) noteResident(start, end);
  }
}

void copyWrittenPages() {
  constexpr int kPopulateWrite = 23;  // From Linux 5.14.
  for (std::size_t at = 0; at < writtenCount; ++at)
    madvise(written[at].start, written[at].end - written[at].start, kPopulateWrite);
}

}  // namespace judge::sandbox
