#include "emulator/interpreter/builtins.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <string>

#include "emulator/core/address_space.h"
#include "emulator/core/alignment.h"
#include "emulator/interpreter/faults.h"
#include "emulator/interpreter/memory_access.h"

namespace emulator {
namespace {

constexpr std::size_t kMaxBufferedOutputBytes = 1 << 16;

std::string& get_device_output() {
  static std::string& output = *new std::string;
  return output;
}

// Reads and writes the memory of one thread that calls a built-in function.
class BuiltinCall {
 public:
  BuiltinCall(Warp& warp, const Instruction& instruction, unsigned lane)
      : warp_(warp), instruction_(instruction), lane_(lane) {}

  template <class T>
  [[nodiscard]] T read(std::uint64_t address) const {
    T value;
    std::memcpy(static_cast<void*>(&value), require_bytes(address, sizeof value).data(), sizeof value);
    return value;
  }

  template <class T = std::uint64_t>
  [[nodiscard]] T read_argument(std::size_t index) const {
    return read<T>(get_argument_address(index));
  }

  [[nodiscard]] std::string read_string(std::uint64_t address) const {
    if (address == 0) return "(null)";
    const std::span<std::byte> bytes = require_bytes(address, 1);
    const auto* const text = reinterpret_cast<const char*>(bytes.data());
    return {text, strnlen(text, bytes.size())};
  }

  template <class T>
  void write_result(T value) const {
    std::byte* const data = require_bytes(get_argument_address(0), sizeof value).data();
    std::memcpy(data, &value, sizeof value);
    const auto offset = static_cast<std::size_t>(data - warp_.local_memory.data);
    warp_.local_memory.initialized_bytes.insert({offset, offset + sizeof value});
  }

 private:
  [[nodiscard]] std::uint64_t get_argument_address(std::size_t index) const {
    return kLocalWindow + warp_.current.frame->stack_begin + instruction_.info->call.argument_offsets[index];
  }

  [[nodiscard]] std::span<std::byte> require_bytes(std::uint64_t address, std::size_t byte_count) const {
    const std::span<std::byte> bytes = find_bytes(warp_, lane_, address);
    if (bytes.size() >= byte_count) return bytes;
    abort_launch(warp_, instruction_, lane_, LaunchStatus::kIllegalAddress, "prints from an invalid address",
                 "The arguments of printf do not match its format, or a string is in host memory.");
  }

  Warp& warp_;
  const Instruction& instruction_;
  unsigned lane_;
};

template <class T>
void append_formatted(std::string& output, const std::string& specification, T value) {
  const auto length = static_cast<std::size_t>(std::max(std::snprintf(nullptr, 0, specification.c_str(), value), 0));
  output.resize(output.size() + length);
  std::snprintf(output.data() + output.size() - length, length + 1, specification.c_str(), value);
}

// Appends `format` to `output`, with its conversions applied to the packed values at `address`. Returns their number.
int format_output(std::string& output, const BuiltinCall& call, std::string_view format, std::uint64_t address) {
  int argument_count = 0;
  const auto read_next = [&]<class T>(T /*type*/) {
    ++argument_count;
    address = align_up<std::uint64_t>(address, sizeof(T)) + sizeof(T);
    return call.read<T>(address - sizeof(T));
  };
  while (!format.empty()) {
    const std::size_t begin = std::min(format.find('%'), format.size());
    const std::size_t end = format.find_first_not_of("0123456789.*+- #hlzjt", begin + 1);
    output += format.substr(0, end == std::string_view::npos ? end : begin);
    if (end == std::string_view::npos) break;
    const std::string_view flags = format.substr(begin, end - begin);
    const char conversion = format[end];
    format.remove_prefix(end + 1);
    std::string specification;
    for (const char flag : flags) {
      if (flag == '*') specification += std::to_string(read_next(0));
      if (!std::string_view("*lzjt").contains(flag)) specification += flag;
    }
    if (std::string_view("diouxX").contains(conversion) && flags.find_first_of("lzjt") != std::string_view::npos) {
      append_formatted(output, specification + "ll" + conversion, read_next(0LL));
    } else if (std::string_view("diouxXc").contains(conversion)) {
      append_formatted(output, specification + conversion, read_next(0));
    } else if (std::string_view("eEfFgGaA").contains(conversion)) {
      append_formatted(output, specification + conversion, read_next(0.0));
    } else if (conversion == 'p') {
      append_formatted(output, specification + conversion, read_next(static_cast<void*>(nullptr)));
    } else if (conversion == 's') {
      append_formatted(output, specification + conversion, call.read_string(read_next(std::uint64_t{})).c_str());
    } else {
      output.append(conversion == '%' ? "" : flags) += conversion;
    }
  }
  return argument_count;
}

void execute_printf(Operands /*operands*/, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  for_each_lane(lanes, [&](unsigned lane) {
    const BuiltinCall call(warp, instruction, lane);
    call.write_result(
        format_output(get_device_output(), call, call.read_string(call.read_argument(1)), call.read_argument(2)));
  });
  if (get_device_output().size() > kMaxBufferedOutputBytes) flush_device_output();
}

void execute_failed_assertion(Operands /*operands*/, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  const BuiltinCall call(warp, instruction, get_first_lane(lanes));
  abort_launch(warp, instruction, get_first_lane(lanes), LaunchStatus::kAssertionFailed,
               fmt::format("fails the assertion `{}`", call.read_string(call.read_argument(0))),
               "The condition is false for this thread; check it for the last block and for the smallest sizes.");
}

void execute_malloc(Operands /*operands*/, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  for_each_lane(lanes, [&](unsigned lane) {
    const BuiltinCall call(warp, instruction, lane);
    Region* const region = allocate_region(call.read_argument(1), MemoryKind::kDevice, "allocation");
    if (region != nullptr) region->allocation_site = get_full_site(warp, instruction);
    call.write_result<std::uint64_t>(region != nullptr ? region->address : 0);
  });
}

void execute_free(Operands /*operands*/, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  for_each_lane(lanes, [&](unsigned lane) {
    const std::uint64_t address = BuiltinCall(warp, instruction, lane).read_argument(0);
    if (address == 0) return;
    Region* const region = find_region(address);
    if (region == nullptr || region->is_freed || region->address != address || region->kind != MemoryKind::kDevice) {
      abort_launch(warp, instruction, lane, LaunchStatus::kTrapped,
                   "frees a pointer that is not the start of a live allocation",
                   "It was already freed, was offset from the start, or came from another allocator.");
    }
    region->free_site = get_full_site(warp, instruction);
    free_region(*region);
  });
}

}  // namespace

Handler find_builtin(std::string_view name, std::size_t argument_count) {
  if (name == "vprintf" && argument_count == 3) return execute_printf;
  if (name == "__assertfail" && argument_count == 5) return execute_failed_assertion;
  if (name == "malloc" && argument_count == 2) return execute_malloc;
  return name == "free" && argument_count == 1 ? execute_free : nullptr;
}

void flush_device_output() {
  std::string& output = get_device_output();
  if (output.empty()) return;
  std::fwrite(output.data(), 1, output.size(), stdout);
  output.clear();
}

}  // namespace emulator
