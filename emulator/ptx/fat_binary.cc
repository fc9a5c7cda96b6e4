#include "emulator/ptx/fat_binary.h"

#include <fatbinary_section.h>
#include <lz4.h>
#include <zstd.h>

#include <cstdint>

#include "emulator/ptx/binary_reader.h"

namespace emulator::ptx {
namespace {

constexpr std::uint32_t kContainerMagic = 0xBA55ED50;
constexpr std::uint32_t kEmulatedArchitecture = 90;
constexpr std::uint64_t kMaxEntryBytes = 1 << 30;

struct ContainerHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t entry_bytes;
};

struct EntryHeader {
  static constexpr std::uint16_t kPtx = 1;
  static constexpr std::uint16_t kCubin = 2;
  static constexpr std::uint64_t kLz4Flag = 0x2000;
  static constexpr std::uint64_t kZstdFlag = 0x8000;

  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t padded_bytes;
  std::uint32_t compressed_bytes;
  std::uint32_t options_offset;
  std::uint32_t code_version;
  std::uint32_t architecture;
  std::uint32_t name_offset;
  std::uint32_t name_bytes;
  std::uint64_t flags;
  std::uint64_t reserved;
  std::uint64_t uncompressed_bytes;
};

struct Entry {
  EntryHeader header;
  std::string_view payload;
};

std::vector<Entry> list_entries(const void* container) {
  const auto* start = static_cast<const char*>(container);
  const auto header = read_object<ContainerHeader>({start, sizeof(ContainerHeader)}, 0);
  if (header.magic != kContainerMagic) throw std::runtime_error("the fat binary has an invalid magic number");
  std::vector<Entry> entries;
  for (std::string_view rest(start + header.header_bytes, header.entry_bytes); !rest.empty();) {
    const auto entry = read_object<EntryHeader>(rest, 0);
    if (entry.header_bytes < sizeof(entry)) throw std::runtime_error("a fat binary entry has a truncated header");
    entries.push_back({entry, read_bytes(rest, entry.header_bytes, entry.padded_bytes)});
    rest.remove_prefix(entry.header_bytes + entry.padded_bytes);
  }
  return entries;
}

std::string decompress_entry(const Entry& entry) {
  const EntryHeader& header = entry.header;
  if ((header.flags & (EntryHeader::kLz4Flag | EntryHeader::kZstdFlag)) == 0) return std::string(entry.payload);
  if (header.uncompressed_bytes > kMaxEntryBytes) throw std::runtime_error("a fat binary entry exceeds 1 GiB");
  const std::string_view input = read_bytes(entry.payload, 0, header.compressed_bytes);
  std::string output(header.uncompressed_bytes, '\0');
  // Neither library's error codes can equal the output size.
  const std::size_t size =
      (header.flags & EntryHeader::kZstdFlag) != 0
          ? ZSTD_decompress(output.data(), output.size(), input.data(), input.size())
          : static_cast<std::size_t>(LZ4_decompress_safe(input.data(), output.data(), static_cast<int>(input.size()),
                                                         static_cast<int>(output.size())));
  if (size != output.size()) throw std::runtime_error("a fat binary entry has corrupt compressed data");
  return output;
}

bool is_preferred_architecture(std::uint32_t candidate, std::uint32_t current) {
  if (current > kEmulatedArchitecture) return candidate < current;
  return candidate > current && candidate <= kEmulatedArchitecture;
}

std::string extract_ptx(const std::vector<Entry>& entries) {
  const Entry* best = nullptr;
  for (const Entry& entry : entries) {
    if (entry.header.kind != EntryHeader::kPtx) continue;
    if (best == nullptr || is_preferred_architecture(entry.header.architecture, best->header.architecture)) {
      best = &entry;
    }
  }
  if (best == nullptr) return {};
  std::string text = decompress_entry(*best);
  text.erase(text.find_last_not_of('\0') + 1);
  return text;
}

std::string extract_cubin(const std::vector<Entry>& entries) {
  for (const Entry& entry : entries) {
    if (entry.header.kind == EntryHeader::kCubin && entry.header.architecture == kEmulatedArchitecture) {
      return decompress_entry(entry);
    }
  }
  return {};
}

}  // namespace

FatBinary read_fat_binary(const void* wrapper) {
  const auto& fields = *static_cast<const __fatBinC_Wrapper_t*>(wrapper);
  if (fields.magic != FATBINC_MAGIC) throw std::runtime_error("the fat binary's wrapper has an invalid magic number");
  const std::vector<Entry> entries = list_entries(fields.data);
  FatBinary binary{.ptx = extract_ptx(entries), .cubin = extract_cubin(entries), .prelinked_ptx = {}};
  if (fields.version == FATBINC_LINK_VERSION) {
    for (const auto* input = static_cast<const void* const*>(fields.filename_or_fatbins); *input != nullptr; ++input) {
      std::string text = extract_ptx(list_entries(*input));
      if (!text.empty()) binary.prelinked_ptx.push_back(std::move(text));
    }
  }
  return binary;
}

}  // namespace emulator::ptx
