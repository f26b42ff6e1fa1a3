#include "build/elf.hpp"

#include <elf.h>

#include <cstring>

namespace judge::build {
namespace {

/// All zeros if it lies past the end.
template <class Part>
Part elfPart(std::string_view file, std::uint64_t offset, std::uint64_t index = 0) {
  Part part{};
  offset += index * sizeof part;
  if (offset < file.size() && file.size() - offset >= sizeof part) {
    std::memcpy(&part, file.data() + offset, sizeof part);
  }
  return part;
}

bool isElf64(std::string_view file) {
  return file.starts_with(ELFMAG "\2");
}

}  // namespace

std::optional<std::vector<std::string>> definedSymbols(std::string_view object) {
  const auto header = elfPart<Elf64_Ehdr>(object, 0);
  for (int section = 0; isElf64(object) && section < header.e_shnum; ++section) {
    const auto table = elfPart<Elf64_Shdr>(object, header.e_shoff, section);
    if (table.sh_type != SHT_SYMTAB || table.sh_size > object.size()) continue;
    const auto strings = elfPart<Elf64_Shdr>(object, header.e_shoff, table.sh_link);
    std::vector<std::string> names;
    for (std::uint64_t index = 0; index < table.sh_size / sizeof(Elf64_Sym); ++index) {
      const auto symbol = elfPart<Elf64_Sym>(object, table.sh_offset, index);
      if (ELF64_ST_BIND(symbol.st_info) != STB_GLOBAL || symbol.st_shndx == SHN_UNDEF) continue;
      const std::string_view name =
          object.substr(std::min(strings.sh_offset + symbol.st_name, object.size()));
      names.emplace_back(name.substr(0, name.find('\0')));
    }
    return names;
  }
  return std::nullopt;
}

std::uint64_t imageBytes(std::string_view executable) {
  const auto header = elfPart<Elf64_Ehdr>(executable, 0);
  std::uint64_t bytes = 0;
  for (int index = 0; isElf64(executable) && index < header.e_phnum; ++index) {
    const auto segment = elfPart<Elf64_Phdr>(executable, header.e_phoff, index);
    if (segment.p_type == PT_LOAD) bytes += segment.p_memsz;
  }
  return bytes;
}

}  // namespace judge::build
