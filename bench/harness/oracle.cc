#include "bench/harness/oracle.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "bench/harness/crash_guard.h"
#include "support/errors.h"

namespace bench {
namespace {

constexpr std::size_t kMinGuardPageBytes = std::size_t{1} << 20;

std::size_t get_page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

void protect_pages(const std::byte* start, std::size_t bytes, int protection) {
  const std::size_t page_offset = reinterpret_cast<std::uintptr_t>(start) % get_page_bytes();
  if (mprotect(const_cast<std::byte*>(start) - page_offset, page_offset + bytes, protection) != 0)
    throw std::bad_alloc();
}

// Describes an access at `address` that has faulted, or returns nullopt if it is not near an array of `call`.
std::optional<std::string> describe_access(const Case& call, std::span<std::byte* const> pointers,
                                           const std::byte* address) {
  for (std::size_t i = 0; i < call.arrays.size(); ++i) {
    const Array& array = call.arrays[i];
    const std::ptrdiff_t offset =
        reinterpret_cast<std::intptr_t>(address) - reinterpret_cast<std::intptr_t>(pointers[i]);
    if (pointers[i] == nullptr || offset < -std::ptrdiff_t{kMinGuardPageBytes} ||
        std::cmp_greater_equal(offset, array.bytes() + kMinGuardPageBytes)) {
      continue;
    }
    if (offset < 0) return fmt::format("accesses memory before the start of {}", array.name);
    const std::size_t index = static_cast<std::size_t>(offset) / array.element_bytes;
    if (index < array.count) {
      return fmt::format("changes its input {}; work on a copy, or declare it as InPlace", array.format_index(index));
    }
    return fmt::format("accesses {0}[{1}], but {0} is declared with {2} element{3}", array.name, index, array.count,
                       array.count == 1 ? "" : "s");
  }
  return std::nullopt;
}

// Like catch_crash(), but also converts an exception other than std::bad_alloc to a Crash.
std::optional<Crash> catch_failure(const std::function<void()>& function, unsigned timeout_seconds) try {
  return catch_crash(function, timeout_seconds);
} catch (const std::bad_alloc&) {
  throw;
} catch (const std::exception& error) {
  return Crash{fmt::format("throws an exception: {}", error.what())};
} catch (...) {
  return Crash{"throws an exception"};
}

}  // namespace

Allocation allocate_guarded(std::size_t bytes, GuardedEnd guarded_end) {
  // The guards vary in size, so that large arrays do not map to the same cache sets.
  static std::size_t allocation_count = 0;
  const std::size_t page_bytes = get_page_bytes();
  const std::size_t guard_bytes = kMinGuardPageBytes + allocation_count++ % 16 * page_bytes;
  const std::size_t padded_bytes = (bytes + page_bytes - 1) / page_bytes * page_bytes;
  const std::size_t mapped_bytes = padded_bytes + 2 * guard_bytes;
  void* const mapping = mmap(nullptr, mapped_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  std::byte* const pages = static_cast<std::byte*>(mapping) + guard_bytes;
  Allocation allocation(pages + (guarded_end == GuardedEnd::kBack ? padded_bytes - bytes : 0),
                        [=](void* /*array*/) { munmap(mapping, mapped_bytes); });
  protect_pages(pages, padded_bytes, PROT_READ | PROT_WRITE);
  madvise(pages, padded_bytes, MADV_HUGEPAGE);
  return allocation;
}

std::vector<Allocation> generate_inputs(const Case& call, const OracleOptions& options) {
  std::vector<Allocation> inputs(call.arrays.size());
  for (std::size_t i = 0; i < call.arrays.size(); ++i) {
    const Array& array = call.arrays[i];
    if (!array.is_read()) continue;
    inputs[i] = allocate_guarded(array.bytes(), options.guarded_end);
    const auto generate = [&] {
      // The first element is generated outside the parallel region, from which no exception can propagate.
      array.generate(inputs[i].get(), 0, std::min<std::size_t>(array.count, 1));
      for_each_range(array.count, std::bind_front(std::cref(array.generate), inputs[i].get()));
    };
    if (const std::optional<Crash> crash = catch_failure(generate, options.timeout_seconds)) {
      throw support::UsageError(
          fmt::format("{}: the distribution of {} {}", call.title, array.name, crash->description));
    }
  }
  return inputs;
}

std::vector<Allocation> run_oracle(const Case& call, std::span<const std::byte* const> inputs,
                                   const OracleOptions& options) {
  std::vector<Allocation> outputs(call.arrays.size());
  std::vector<std::byte*> pointers(call.arrays.size());
  for (std::size_t i = 0; i < call.arrays.size(); ++i) {
    const Array& array = call.arrays[i];
    if (array.is_written()) outputs[i] = allocate_guarded(array.bytes(), options.guarded_end);
    pointers[i] = array.is_written() ? outputs[i].get() : const_cast<std::byte*>(inputs[i]);
    if (array.is_written() && array.is_read()) {
      copy_bytes(pointers[i], {inputs[i], array.bytes()});
    } else if (array.is_written() && options.initial_output != std::byte{}) {
      fill_bytes({pointers[i], array.bytes()}, options.initial_output);
    }
  }
  const auto protect_inputs = [&](int protection) {
    for (std::size_t i = 0; i < call.arrays.size(); ++i) {
      if (call.arrays[i].is_read()) protect_pages(inputs[i], call.arrays[i].bytes(), protection);
    }
  };
  protect_inputs(PROT_READ);
  const std::optional<Crash> crash = catch_failure(
      [&, arguments = call.bind_arguments(pointers)] {
        std::fesetround(options.rounding_mode);
        call.oracle(arguments);
      },
      options.timeout_seconds);
  std::fesetround(FE_TONEAREST);
  protect_inputs(PROT_READ | PROT_WRITE);

  const auto throw_mistake = [&](const std::string& description) {
    throw support::UsageError(fmt::format("{}: the oracle {}", call.title, description));
  };
  if (crash) throw_mistake(describe_access(call, pointers, crash->address).value_or(crash->description));
  for (const Array& array : call.arrays) {
    if (get_valid_count(call, array, outputs) <= array.count) continue;
    throw_mistake(fmt::format("does not set {} to a count of at most {}, the length of {}", array.counted_by,
                              array.count, array.name));
  }
  return outputs;
}

std::vector<const std::byte*> list_pointers(const std::vector<Allocation>& allocations) {
  std::vector<const std::byte*> pointers(allocations.size());
  std::ranges::transform(allocations, pointers.begin(), &Allocation::get);
  return pointers;
}

std::size_t get_valid_count(const Case& call, const Array& array, const std::vector<Allocation>& outputs) {
  std::size_t count = array.is_written() ? array.count : 0;
  if (!array.counted_by.empty())
    std::memcpy(&count, outputs[call.get_array_index(array.counted_by)].get(), sizeof count);
  return count;
}

}  // namespace bench
