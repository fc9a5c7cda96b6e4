// Reports the faults that the emulator detects.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/core/sites.h"
#include "support/finding_kind.h"

namespace emulator {

using support::FindingKind;

struct Finding {
  FindingKind kind;
  std::string message;
  std::string usual_cause;
  std::vector<Site> sites;  // In the order in which `message` mentions the accesses.
};

// Installs `handler`, which is called once for each combination of a finding kind and a set of sites. `handler` may be
// an empty function.
void set_finding_handler(std::function<void(const Finding&)> handler);

// Passes a finding to the handler, unless one with the same `kind` and `sites` has been reported. `format_message` is
// called only for a new finding. `sites` must not be empty.
void report_finding(FindingKind kind, const std::vector<Site>& sites, std::string_view usual_cause,
                    const std::function<std::string()>& format_message);

// Reports that the program executed `feature`, such as "cublasCreate", which the emulator does not implement.
void report_unsupported(Site site, std::string_view feature);

}  // namespace emulator
