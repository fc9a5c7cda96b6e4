#pragma once

#include "checker/finding.h"
#include "emulator/core/findings.h"

namespace checker {

// Converts `emulator_finding`. The location of each of its sites is the innermost frame that `accepts_file` accepts.
inline Finding convert_finding(const emulator::Finding& emulator_finding, const FileFilter& accepts_file) {
  Finding finding{emulator_finding.kind, emulator_finding.message, emulator_finding.usual_cause};
  for (const emulator::Site site : emulator_finding.sites) {
    const auto [file, line] = emulator::find_source_line(site, accepts_file);
    finding.add_location({file, line});
  }
  return finding;
}

}  // namespace checker
