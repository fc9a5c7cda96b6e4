// Source locations of device instructions and of host calls.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace emulator {

// Identifies a call stack, whose frames may be device code, host code or both. 0 means no site.
using Site = std::uint32_t;

struct SourceLine {
  std::string file;
  unsigned line = 0;

  auto operator<=>(const SourceLine&) const = default;
};

// Returns the site that consists of the frame `line`, called from `caller`.
Site make_device_site(const SourceLine& line, Site caller = 0);

// Returns the site that has the frames of `inner` followed by those of `outer`.
Site nest_sites(Site inner, Site outer);

// Returns the site of the calling host thread's stack. In a signal handler, it includes the interrupted frames.
Site capture_host_site();

// Returns the innermost frame of `site` for whose file `accepts_file` returns true. The result's `line` is 0 if there
// is none. Host frames are resolved from debug information only if no device frame is accepted.
SourceLine find_source_line(Site site, const std::function<bool(std::string_view file)>& accepts_file);

// Returns whether `file` is a header of the CUDA toolkit, CCCL or the system, or a source of the emulator or harness.
bool is_library_file(std::string_view file);

// Returns the innermost frame of `site` that is not in a library file.
SourceLine resolve_source_line(Site site);

}  // namespace emulator
