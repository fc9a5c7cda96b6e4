#include "checker/runner/serve.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <optional>

#include "bench/harness/errors.h"
#include "bench/harness/scratch.h"

namespace checker {
namespace {

constexpr std::byte kScratchPoison{0xff};

class CommandHandler {
 public:
  explicit CommandHandler(const DeviceBackend& backend) : backend_(backend) {
    scratch_.emplace(backend.memory, backend.guarded);
  }

  void handle_command(const Command& command) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const std::span<std::byte> bytes(reinterpret_cast<std::byte*>(command.address), command.bytes);
    switch (command.kind) {
      case Command::kReset:
        scratch_.emplace(backend_.memory, backend_.guarded);
        return backend_.reset_device();
      case Command::kAllocate:
        return allocate_buffer(command);
      case Command::kRelease:
        allocations_.erase(command.address);
        return;
      case Command::kWrite:
        return receive_array(bytes);
      case Command::kFill:
        return backend_.memory.fill(bytes, static_cast<std::byte>(command.value));
      case Command::kRead:
        return backend_.memory.read(bytes, [](std::size_t /*offset*/, std::span<const std::byte> chunk) {
          get_judge_channel().send_message({{"bytes", chunk.size()}});
          get_judge_channel().send_bytes(chunk);
        });
      case Command::kCall:
        return call_solver(command);
    }
  }

 private:
  void allocate_buffer(const Command& command) {
    bench::Allocation allocation = backend_.memory.allocate(command.bytes, command.name);
    const auto address = reinterpret_cast<std::uint64_t>(allocation.get());
    allocations_[address] = std::move(allocation);
    get_judge_channel().send_message({{"address", address}});
  }

  void receive_array(std::span<std::byte> destination) {
    for (std::size_t offset = 0; offset < destination.size(); offset += kTransferChunkBytes) {
      const std::span chunk(receive_buffer_.data(), std::min(destination.size() - offset, kTransferChunkBytes));
      get_judge_channel().receive_bytes(chunk);
      backend_.memory.write(&destination[offset], chunk);
    }
  }

  void call_solver(const Command& command) {
    if (backend_.guarded) scratch_->fill_all(kScratchPoison);
    const bench::Scratch::ScopedBinding scratch_binding(*scratch_);
    const CallReport report =
        backend_.run_call([&] { solvers_.at(command.value)(command.arguments); }, command.options);
    if (const auto message = scratch_->find_out_of_bounds_write()) {
      exit_with_finding({FindingKind::kOutOfBounds, *message, kOutOfBoundsWriteCause});
    }
    std::fflush(nullptr);
    get_judge_channel().send_message(report);
  }

  const DeviceBackend& backend_;
  const std::vector<bench::Solver> solvers_ = bench::get_last_registered_solvers();
  std::map<std::uint64_t, bench::Allocation> allocations_;
  std::optional<bench::Scratch> scratch_;
  std::vector<std::byte> receive_buffer_ = std::vector<std::byte>(kTransferChunkBytes);
};

}  // namespace

const Channel& get_judge_channel() {
  static const Channel kChannel(kRunnerSocket);
  return kChannel;
}

void exit_with_finding(const Finding& finding) {
  std::fflush(nullptr);
  get_judge_channel().send_message({{"final_finding", finding}});
  _exit(0);
}

void serve_commands(const DeviceBackend& backend) try {
  std::vector<std::vector<bench::ParameterType>> signatures;
  for (const bench::Solver& solver : bench::get_last_registered_solvers()) {
    signatures.emplace_back(solver.signature.begin(), solver.signature.end());
  }
  get_judge_channel().send_message({{"signatures", signatures}});
  // `handler` is intentionally leaked, because freeing its allocations fails after a device fault.
  CommandHandler& handler = *new CommandHandler(backend);
  while (true) handler.handle_command(get_judge_channel().receive_message());
} catch (const ChannelClosed&) {
  std::exit(0);  // Unlike _exit, std::exit runs the exit handlers that print a sanitizer's report.
} catch (const bench::VariantError& error) {
  exit_with_finding(
      {FindingKind::kCudaError, error.what(),
       "A launch or an API call failed, or a kernel faulted; the emulator's findings, if any, give the source line."});
} catch (const std::exception& error) {
  exit_with_finding({FindingKind::kCrash, std::string("solve threw an exception: ") + error.what(),
                     "An allocation or a library call failed, and the exception was not caught."});
}

}  // namespace checker
