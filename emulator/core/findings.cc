#include "emulator/core/findings.h"

#include <algorithm>
#include <mutex>
#include <set>
#include <tuple>
#include <utility>

namespace emulator {
namespace {

struct FindingLog {
  std::recursive_mutex mutex;
  std::function<void(const Finding&)> handler;
  std::set<std::tuple<FindingKind, Site, Site>> reported;
};

// The log is never destroyed, because a program's static destructors may call the runtime API.
FindingLog& get_finding_log() {
  static FindingLog& log = *new FindingLog;
  return log;
}

}  // namespace

void set_finding_handler(std::function<void(const Finding&)> handler) {
  FindingLog& log = get_finding_log();
  const std::scoped_lock lock(log.mutex);
  log.handler = std::move(handler);
  log.reported.clear();
}

void report_finding(FindingKind kind, const std::vector<Site>& sites, std::string_view usual_cause,
                    const std::function<std::string()>& format_message) {
  FindingLog& log = get_finding_log();
  const std::scoped_lock lock(log.mutex);
  const auto [min_site, max_site] = std::minmax(sites.front(), sites.back());
  if (log.reported.emplace(kind, min_site, max_site).second && log.handler) {
    log.handler({kind, format_message(), std::string(usual_cause), sites});
  }
}

void report_unsupported(Site site, std::string_view feature) {
  report_finding(FindingKind::kUnsupported, {site},
                 "This is a limitation of the emulator, not a fault of the file; check it on a machine with a GPU.",
                 [&] { return "the emulator does not implement " + std::string(feature); });
}

}  // namespace emulator
