#include "emulator/core/sites.h"

#include <cpptrace/basic.hpp>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <mutex>
#include <unordered_map>

namespace emulator {
namespace {

constexpr std::size_t kMaxHostFrames = 64;

// The frames of `inner`, a device frame, the host frames, and the frames of `outer`. Each part is optional.
struct SiteNode {
  Site inner = 0;
  const std::string* file = nullptr;
  unsigned line = 0;
  std::vector<std::uintptr_t> host_addresses;  // Addresses within the calling instructions, innermost first.
  Site outer = 0;

  bool operator==(const SiteNode&) const = default;
};

struct SiteNodeHash {
  std::size_t operator()(const SiteNode& node) const {
    std::uint64_t hash = 0;
    const auto mix = [&](std::uint64_t value) { hash = (hash ^ (hash >> 29) ^ value) * 0x9e3779b97f4a7c15; };
    mix(std::uint64_t{node.inner} << 32 | node.outer);
    mix(reinterpret_cast<std::uintptr_t>(node.file));
    mix(node.line);
    for (const std::uintptr_t address : node.host_addresses) mix(address);
    return hash;
  }
};

// The debug information of these objects, if it is installed, is slow to read and has relative paths.
bool is_system_object(const std::filesystem::path& path) {
  static constexpr auto kPrefixes = std::to_array<std::string_view>(
      {"libc.so", "libc-2.", "libm.so", "libpthread", "ld-linux", "libstdc++", "libgcc_s", "libgomp", "libprimlab_"});
  const std::string name = path.filename();
  return std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

struct SiteTable {
  std::recursive_mutex mutex;
  std::unordered_map<std::string, std::string> normalized_files;
  std::unordered_map<SiteNode, Site, SiteNodeHash> sites;
  std::vector<const SiteNode*> nodes{nullptr};  // Indexed by Site.
  std::unordered_map<std::uintptr_t, std::vector<SourceLine>> lines_by_host_address;

  Site intern(SiteNode node) {
    const auto [entry, is_new] = sites.try_emplace(std::move(node), nodes.size());
    if (is_new) nodes.push_back(&entry->first);
    return entry->second;
  }

  const std::string& normalize_file(const std::string& file) {
    const auto [entry, is_new] = normalized_files.try_emplace(file);
    if (is_new) entry->second = std::filesystem::path(file).lexically_normal();
    return entry->second;
  }

  // Returns the source lines of the instruction at `address`, innermost first. Inlining can produce several.
  const std::vector<SourceLine>& resolve_host_address(std::uintptr_t address) {
    const auto [entry, is_new] = lines_by_host_address.try_emplace(address);
    if (!is_new) return entry->second;
    const cpptrace::object_trace trace = cpptrace::raw_trace{{address}}.resolve_object_trace();
    if (!is_system_object(trace.frames.front().object_path)) {
      for (const cpptrace::stacktrace_frame& frame : trace.resolve()) {
        if (frame.line.value_or(0) != 0) entry->second.push_back({normalize_file(frame.filename), frame.line.value()});
      }
    }
    return entry->second;
  }

  // Appends the nodes of `site` to `chain`, innermost first.
  void list_nodes(Site site, std::vector<const SiteNode*>& chain) const {
    for (; site != 0; site = nodes[site]->outer) {
      list_nodes(nodes[site]->inner, chain);
      chain.push_back(nodes[site]);
    }
  }
};

// Never destroyed, because a program's static destructors call CUDA.
SiteTable& get_site_table() {
  static auto* const table = new SiteTable;
  return *table;
}

}  // namespace

Site make_device_site(const SourceLine& line, Site caller) {
  SiteTable& table = get_site_table();
  const std::scoped_lock lock(table.mutex);
  return table.intern({.file = &table.normalize_file(line.file), .line = line.line, .outer = caller});
}

Site nest_sites(Site inner, Site outer) {
  if (inner == 0 || outer == 0) return inner + outer;
  SiteTable& table = get_site_table();
  const std::scoped_lock lock(table.mutex);
  return table.intern({.inner = inner, .outer = outer});
}

Site capture_host_site() {
  SiteNode node;
  node.host_addresses.reserve(16);
  const auto append_frame = [](_Unwind_Context* context, void* argument) {
    auto& addresses = *static_cast<std::vector<std::uintptr_t>*>(argument);
    int is_interrupted = 0;
    const std::uintptr_t address = _Unwind_GetIPInfo(context, &is_interrupted);
    if (address != 0) addresses.push_back(is_interrupted != 0 ? address : address - 1);
    return addresses.size() < kMaxHostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(append_frame, &node.host_addresses);
  SiteTable& table = get_site_table();
  const std::scoped_lock lock(table.mutex);
  return table.intern(std::move(node));
}

SourceLine find_source_line(Site site, const std::function<bool(std::string_view file)>& accepts_file) {
  SiteTable& table = get_site_table();
  const std::scoped_lock lock(table.mutex);
  std::vector<const SiteNode*> chain;
  table.list_nodes(site, chain);
  for (const SiteNode* node : chain) {
    if (node->line != 0 && accepts_file(*node->file)) return {*node->file, node->line};
  }
  for (const SiteNode* node : chain) {
    for (const std::uintptr_t address : node->host_addresses) {
      for (const SourceLine& line : table.resolve_host_address(address)) {
        if (accepts_file(line.file)) return line;
      }
    }
  }
  return {};
}

bool is_library_file(std::string_view file) {
  static constexpr auto kInfixes =
      std::to_array<std::string_view>({"/include/cccl/", "/targets/x86_64-linux/include/", "/include/c++/", "/lib/gcc/",
                                       "/sysroot/usr/include/", "/include/gtest/", "/include/gmock/", "/include/fmt/",
                                       "external/toolchain/", "bench/harness/", ".cudafe1.", "/primlab-cuda-"});
  static constexpr auto kPrefixes =
      std::to_array<std::string_view>({"/usr/include/", "/usr/local/cuda", "emulator/core/", "emulator/runtime/",
                                       "emulator/interpreter/", "emulator/analysis/", "checker/runner/", "<"});
  constexpr std::string_view kBazelDirectory = "/proc/self/cwd/";
  if (file.starts_with(kBazelDirectory)) file.remove_prefix(kBazelDirectory.size());
  return std::ranges::any_of(kInfixes, [&](std::string_view infix) { return file.contains(infix); }) ||
         std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return file.starts_with(prefix); });
}

SourceLine resolve_source_line(Site site) {
  return find_source_line(site, [](std::string_view file) { return !is_library_file(file); });
}

}  // namespace emulator
