#include "frontend/static_runtime/functions.hpp"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <string_view>

namespace warpsim::static_runtime {
namespace {

void add_functions(Functions& functions, Elf* elf, Elf_Scn* table, std::size_t names, std::uintptr_t bias) {
  Elf_Data* symbols = elf_getdata(table, nullptr);
  GElf_Sym symbol;
  for (int index = 0; gelf_getsym(symbols, index, &symbol) != nullptr; ++index) {
    if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF) continue;
    const char* text = elf_strptr(elf, names, symbol.st_name);
    const std::string_view name = text != nullptr ? text : "";
    if (name.starts_with("cuda") || name.starts_with("__cuda") || name.starts_with("warpsim_"))
      functions.emplace(name, Function{bias + symbol.st_value, symbol.st_size});
  }
}

}  // namespace

Functions runtime_functions(const char* path, std::uintptr_t bias) {
  Functions functions;
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return functions;
  elf_version(EV_CURRENT);
  Elf* elf = elf_begin(file, ELF_C_READ_MMAP, nullptr);
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) != nullptr &&
        (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
      add_functions(functions, elf, section, header.sh_link, bias);
  }
  elf_end(elf);
  close(file);
  return functions;
}

}  // namespace warpsim::static_runtime
