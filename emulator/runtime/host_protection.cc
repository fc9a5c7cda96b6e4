#include "emulator/runtime/host_protection.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <unordered_set>
#include <utility>

#include "emulator/core/address_space.h"
#include "emulator/emulator.h"
#include "emulator/runtime/api_call.h"
#include "emulator/runtime/instance.h"
#include "emulator/runtime/stream_races.h"

namespace emulator::runtime {
namespace {

constexpr std::size_t kPageBytes = 4096;
constexpr std::size_t kMaxProtectedRanges = 4096;  // Linux limits the number of mappings.
constexpr greg_t kTrapFlag = 0x100;                // In EFLAGS.
constexpr greg_t kWriteFault = 2;                  // In a page fault's error code.

// An access to other bytes of a protected page is single-stepped. Its cost is the number of ranges that are then
// protected again. Past either limit, the page stays accessible until the next operation.
constexpr std::size_t kMaxOperationStepCost = 4096;
constexpr std::size_t kMaxTotalStepCost = 65536;

struct ProtectionState {
  std::unordered_set<const Region*> protected_regions;
  bool is_current = true;
  std::size_t operation_step_cost = 0;
  std::size_t total_step_cost = 0;
  struct sigaction previous_trap_action{};
};

// Whether a protected page is accessible while this thread executes one instruction.
thread_local bool is_single_stepping = false;

// Sets the protection of `pages`, counted from the page in which `region` starts. The pages at the ends of registered
// memory also hold other data, and are left alone.
bool set_protection(const Region& region, ByteRange pages, int protection) {
  const std::uint64_t first_page = region.address / kPageBytes;
  const std::uint64_t end_address =
      region.address + region.size + (is_reserved_address(region.address) ? kPageBytes - 1 : 0);
  const std::uint64_t begin = std::max(first_page + pages.begin, (region.address + kPageBytes - 1) / kPageBytes);
  const std::uint64_t end = std::min(first_page + pages.end, end_address / kPageBytes);
  return begin < end && mprotect(get_pointer(begin * kPageBytes), (end - begin) * kPageBytes, protection) == 0;
}

bool unprotect_region(const Region& region) {
  return set_protection(region, {0, region.size / kPageBytes + 2}, PROT_READ | PROT_WRITE);
}

// Returns the number of ranges that it has protected.
std::size_t protect_pending_pages() {
  auto& state = get_instance<ProtectionState>();
  PendingAccessesByRegion& pending = get_pending_host_accesses();
  std::size_t range_count = 0;
  for (auto entry = pending.begin(); entry != pending.end();) {
    auto& [region, accesses] = *entry;
    accesses.discard_completed();
    for (const bool is_write : {false, true}) {
      for (const ByteRange& pages : accesses.list_pages(is_write, kPageBytes, region->address % kPageBytes)) {
        if (++range_count > kMaxProtectedRanges) return kMaxProtectedRanges;
        state.protected_regions.insert(region);
        set_protection(*region, pages, is_write ? PROT_NONE : PROT_READ);
      }
    }
    entry = accesses.count_segments() == 0 ? pending.erase(entry) : std::next(entry);
  }
  return range_count;
}

greg_t& get_register(void* context, int index) { return static_cast<ucontext_t*>(context)->uc_mcontext.gregs[index]; }

void handle_trap(int signal, siginfo_t* /*information*/, void* context) {
  if (!std::exchange(is_single_stepping, false)) {
    sigaction(signal, &get_instance<ProtectionState>().previous_trap_action, nullptr);
    raise(signal);
    return;
  }
  get_register(context, REG_EFL) &= ~kTrapFlag;
  const std::scoped_lock lock(get_api_mutex());
  auto& state = get_instance<ProtectionState>();
  const std::size_t step_cost = protect_pending_pages();
  state.operation_step_cost += step_cost;
  state.total_step_cost += step_cost;
}

void handle_segmentation_fault(int signal, siginfo_t* information, void* context) {
  if (!handle_host_fault(information->si_addr, context)) std::signal(signal, SIG_DFL);
}

// Returns the action that `handler` replaces.
struct sigaction install_handler(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action{};
  struct sigaction previous_action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO;
  sigaction(signal, &action, &previous_action);
  return previous_action;
}

// A correct program faults on a protected page too, so a process without a handler needs one.
void install_default_fault_handler() {
  const struct sigaction previous_action = install_handler(SIGSEGV, handle_segmentation_fault);
  if (previous_action.sa_handler != SIG_DFL) sigaction(SIGSEGV, &previous_action, nullptr);
}

bool is_debugger_attached() {
  std::ifstream status("/proc/self/status");
  for (std::string field; status >> field;) {
    if (field == "TracerPid:") return status >> field && field != "0";
  }
  return false;
}

void start_single_step(void* context) {
  static const bool kHasDebugger = is_debugger_attached();
  if (kHasDebugger) return;  // The debugger would stop at the SIGTRAP.
  const struct sigaction previous_action = install_handler(SIGTRAP, handle_trap);
  if (previous_action.sa_sigaction != handle_trap)
    get_instance<ProtectionState>().previous_trap_action = previous_action;
  is_single_stepping = true;
  get_register(context, REG_EFL) |= kTrapFlag;
}

bool handle_pending_page_fault(Region& region, std::size_t offset, bool is_write, void* context) {
  auto& state = get_instance<ProtectionState>();
  const Footprint footprint{
      .region = &region, .kind = is_write ? AccessKind::kStore : AccessKind::kLoad, .ranges = {{offset, offset + 1}}};
  if (check_host_access({.name = "the host", .operation = OperationType::kHostAccess}, footprint)) {
    return unprotect_region(region);
  }
  const std::size_t page = (region.address % kPageBytes + offset) / kPageBytes;
  if (!set_protection(region, {page, page + 1}, PROT_READ | PROT_WRITE)) return false;
  if (state.operation_step_cost < kMaxOperationStepCost && state.total_step_cost < kMaxTotalStepCost)
    start_single_step(context);
  return true;
}

void report_invalid_host_access(const Region& region, std::uint64_t address, bool is_write) {
  std::string_view problem = "which is device memory";
  std::string_view usual_cause =
      "The host cannot dereference a device pointer; copy the data with cudaMemcpy, or access it in a kernel.";
  if (is_host_accessible(region)) {
    problem = region.is_freed ? "which has been freed" : "which is out of bounds";
    usual_cause = region.is_freed ? "Free the memory only after its last use." : "Allocation sizes are in bytes.";
  }
  report_finding(FindingKind::kOutOfBounds, {capture_host_site()}, usual_cause, [&] {
    return fmt::format("the host {} byte {} of {}, {}", is_write ? "writes" : "reads",
                       static_cast<std::int64_t>(address - region.address), region.describe(), problem);
  });
}

}  // namespace

void unprotect_host_memory() {
  auto& state = get_instance<ProtectionState>();
  state.is_current = false;
  if (state.protected_regions.empty()) return;
  for (const Region* region : std::exchange(state.protected_regions, {})) unprotect_region(*region);
}

void protect_host_memory() {
  auto& state = get_instance<ProtectionState>();
  if (std::exchange(state.is_current, true) || get_pending_host_accesses().empty()) return;
  static std::once_flag installation;
  std::call_once(installation, install_default_fault_handler);
  state.operation_step_cost = 0;
  protect_pending_pages();
}

void reset_single_step_budget() { get_instance<ProtectionState>().total_step_cost = 0; }

}  // namespace emulator::runtime

bool emulator::handle_host_fault(void* address, void* context) {
  using namespace runtime;
  const std::uint64_t fault_address = get_address(address);
  if (find_region(fault_address) == nullptr) return false;
  const std::scoped_lock lock(get_api_mutex());
  Region* const region = find_region(fault_address);
  const greg_t instruction_address = get_register(context, REG_RIP);
  if (region == nullptr || std::cmp_equal(instruction_address, fault_address)) return false;

  const bool is_write = (get_register(context, REG_ERR) & kWriteFault) != 0;
  if (is_host_accessible(*region) && !region->is_freed && region->contains(fault_address, 1)) {
    return handle_pending_page_fault(*region, fault_address - region->address, is_write, context);
  }
  report_invalid_host_access(*region, fault_address, is_write);
  permit_host_access(*region);
  return true;
}
