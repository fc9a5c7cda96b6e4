#include "checker/remote_device.h"

#include <algorithm>
#include <utility>

namespace checker {
namespace {

std::uint64_t get_remote_address(const void* remote_pointer) { return reinterpret_cast<std::uint64_t>(remote_pointer); }

}  // namespace

void RemoteDevice::send_command(const Command& command, std::span<const std::byte> bytes) {
  for (const std::uint64_t address : std::exchange(pending_releases_, {})) {
    runner_.send_command({.kind = Command::kRelease, .address = address});
  }
  runner_.send_command(command, bytes);
}

void RemoteDevice::start_case(const CallOptions& options) {
  options_ = options;
  send_command({.kind = Command::kReset});
}

bench::Solve RemoteDevice::make_solver(std::size_t solver_index) {
  return [this, solver_index](std::span<const bench::Argument> arguments) {
    send_command({.kind = Command::kCall,
                  .value = solver_index,
                  .arguments = {arguments.begin(), arguments.end()},
                  .options = options_});
    last_call_ = runner_.receive_reply();
  };
}

bench::Timing RemoteDevice::time(const std::function<void()>& call) {
  call();
  return last_call_.timing;
}

// The returned pointer is valid only in the runner's address space, and this process never dereferences it.
bench::Allocation RemoteDevice::allocate(std::size_t bytes, const std::string& name) {
  send_command({.kind = Command::kAllocate, .bytes = bytes, .name = name});
  const std::uint64_t address = runner_.receive_reply().at("address");
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return {reinterpret_cast<std::byte*>(address),
          [this](void* remote_pointer) { pending_releases_.push_back(get_remote_address(remote_pointer)); }};
}

void RemoteDevice::write(std::byte* destination, std::span<const std::byte> source) {
  send_command({.kind = Command::kWrite, .address = get_remote_address(destination), .bytes = source.size()}, source);
}

void RemoteDevice::fill(std::span<std::byte> bytes, std::byte value) {
  send_command({.kind = Command::kFill,
                .address = get_remote_address(bytes.data()),
                .bytes = bytes.size(),
                .value = std::to_integer<std::uint64_t>(value)});
}

// The chunks that `visit` receives are independent of the runner's, so that the runner cannot split an element.
void RemoteDevice::read(std::span<const std::byte> bytes, const ChunkVisitor& visit) {
  if (bytes.empty()) return;
  send_command({.kind = Command::kRead, .address = get_remote_address(bytes.data()), .bytes = bytes.size()});
  const bench::Allocation buffer = bench::allocate_host(std::min(bytes.size(), kTransferChunkBytes));
  std::size_t announced_bytes = 0;
  for (std::size_t offset = 0; offset < bytes.size(); offset += kTransferChunkBytes) {
    const std::span chunk(buffer.get(), std::min(bytes.size() - offset, kTransferChunkBytes));
    for (std::span<std::byte> remaining = chunk; !remaining.empty();) {
      if (announced_bytes == 0) announced_bytes = runner_.receive_reply().at("bytes");
      const std::size_t received_bytes = std::min(announced_bytes, remaining.size());
      runner_.receive_bytes(remaining.first(received_bytes));
      remaining = remaining.subspan(received_bytes);
      announced_bytes -= received_bytes;
    }
    visit(offset, chunk);
  }
  if (announced_bytes != 0) throw ChannelClosed();
}

}  // namespace checker
