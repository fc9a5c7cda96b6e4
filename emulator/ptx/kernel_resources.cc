#include "emulator/ptx/kernel_resources.h"

#include <elf.h>

#include <algorithm>
#include <cstdint>

#include "emulator/ptx/binary_reader.h"

namespace emulator::ptx {
namespace {

// A record of the .nv.info section. In the format kSized, `value` is the size of a payload that follows.
struct AttributeHeader {
  static constexpr std::uint8_t kSized = 4;
  static constexpr std::uint8_t kFrameSize = 0x11;
  static constexpr std::uint8_t kMinStackSize = 0x12;
  static constexpr std::uint8_t kRegisterCount = 0x2f;

  std::uint8_t format;
  std::uint8_t attribute;
  std::uint16_t value;
};

struct FunctionAttribute {
  static constexpr std::uint32_t kUnknown = 0xFFFFFFFF;  // The stack size of a recursive kernel.

  std::uint32_t symbol_index;
  std::uint32_t value;
};

bool matches_string(std::string_view string_table, std::size_t offset, std::string_view expected) {
  return offset + expected.size() < string_table.size() && string_table[offset + expected.size()] == '\0' &&
         string_table.substr(offset, expected.size()) == expected;
}

// Returns the contents of the section called `name`, or an empty view if there is none.
std::string_view find_section(std::string_view cubin, std::string_view name) {
  const auto header = read_object<Elf64_Ehdr>(cubin, 0);
  const auto read_section_header = [&](std::size_t index) {
    return read_object<Elf64_Shdr>(cubin, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  const Elf64_Shdr names_header = read_section_header(header.e_shstrndx);
  const std::string_view names = read_bytes(cubin, names_header.sh_offset, names_header.sh_size);
  for (std::size_t index = 0; index < header.e_shnum; ++index) {
    const Elf64_Shdr section = read_section_header(index);
    if (matches_string(names, section.sh_name, name)) return read_bytes(cubin, section.sh_offset, section.sh_size);
  }
  return {};
}

std::optional<std::size_t> find_function_symbol(std::string_view cubin, std::string_view name) {
  const std::string_view symbols = find_section(cubin, ".symtab");
  const std::string_view names = find_section(cubin, ".strtab");
  for (std::size_t index = 0; index < symbols.size() / sizeof(Elf64_Sym); ++index) {
    const auto symbol = read_object<Elf64_Sym>(symbols, index * sizeof(Elf64_Sym));
    const bool is_defined_function = ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF;
    if (is_defined_function && matches_string(names, symbol.st_name, name)) return index;
  }
  return std::nullopt;
}

}  // namespace

std::optional<KernelResources> read_kernel_resources(std::string_view cubin, std::string_view kernel_name) {
  if (cubin.empty()) return std::nullopt;
  if (!cubin.starts_with(ELFMAG)) throw std::runtime_error("the cubin is not an ELF file");
  const std::optional<std::size_t> symbol_index = find_function_symbol(cubin, kernel_name);
  if (!symbol_index) return std::nullopt;

  KernelResources resources;
  const std::string_view records = find_section(cubin, ".nv.info");
  for (std::size_t offset = 0; offset < records.size();) {
    const auto header = read_object<AttributeHeader>(records, offset);
    offset += sizeof(header);
    if (header.format != AttributeHeader::kSized) continue;
    const std::string_view payload = read_bytes(records, offset, header.value);
    offset += payload.size();
    if (payload.size() != sizeof(FunctionAttribute)) continue;
    const auto [index, value] = read_object<FunctionAttribute>(payload, 0);
    if (index != *symbol_index || value == FunctionAttribute::kUnknown) continue;
    if (header.attribute == AttributeHeader::kRegisterCount) resources.register_count = value;
    if (header.attribute == AttributeHeader::kFrameSize || header.attribute == AttributeHeader::kMinStackSize) {
      resources.local_bytes = std::max<std::size_t>(resources.local_bytes, value);
    }
  }
  return resources;
}

}  // namespace emulator::ptx
