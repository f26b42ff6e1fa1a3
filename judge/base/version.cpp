#include "base/version.hpp"

#include <link.h>

#include "base/hash.hpp"

namespace judge::inline base {
namespace {

/// Collects the notes of the first object, which is the program. One is the linker's hash of all of it.
int collectNotes(dl_phdr_info* program, std::size_t /*size*/, void* notes) {
  for (int index = 0; index < program->dlpi_phnum; ++index) {
    const auto& segment = program->dlpi_phdr[index];
    if (segment.p_type != PT_NOTE) continue;
    const auto* start =
        reinterpret_cast<const char*>(program->dlpi_addr + segment.p_vaddr);  // NOLINT(*-int-to-ptr)
    static_cast<std::string*>(notes)->append(start, segment.p_memsz);
  }
  return 1;
}

}  // namespace

const char* version() {
  return JUDGE_VERSION;
}

const std::string& buildIdentity() {
  static const std::string identity = [] {
    std::string notes;
    dl_iterate_phdr(collectNotes, &notes);
    return sha256(notes);
  }();
  return identity;
}

}  // namespace judge::inline base
