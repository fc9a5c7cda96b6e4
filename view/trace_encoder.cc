#include "view/trace_encoder.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "emulator/analysis/launch_trace.h"
#include "view/page.h"

namespace view {
namespace {

using Json = nlohmann::ordered_json;

// Events, nodes and steps are arrays, which are a third of the size of objects. They refer to source locations and to
// patterns of offsets by index.
class LaunchEncoder {
 public:
  LaunchEncoder(const emulator::LaunchTrace& trace, const SourceAccess& sources, std::set<std::string>& sent_files)
      : trace_(trace), sources_(sources), sent_files_(sent_files) {}

  Json encode_launch() {
    launch_ = {{"index", trace_.index},
               {"kernel", trace_.kernel},
               {"grid", trace_.grid},
               {"block", trace_.block},
               {"isAborted", trace_.is_aborted},
               {"isGraphTruncated", trace_.graph.is_truncated},
               {"kinds", emulator::kEventKinds.names},
               {"sources", Json::object()}};
    for (const char* field : {"locations", "patterns", "regions", "blocks", "races", "steps", "nodes"})
      launch_[field] = Json::array();
    for (const auto& [name, is_shared, address] : trace_.regions) {
      constexpr unsigned kBankRowBytes = 128;  // Also a multiple of the sector size.
      append("regions", {{"name", name}, {"isShared", is_shared}, {"misalignment", address % kBankRowBytes}});
    }
    for (const emulator::BlockTrace& block : trace_.blocks) append("blocks", encode_block(block));
    for (const emulator::RaceTrace& race : trace_.races) {
      append("races", {{"earlier", encode_access(race.earlier)},
                       {"later", encode_access(race.later)},
                       {"element", race.element},
                       {"region", race.region},
                       {"offset", race.offset},
                       {"barrierCount", race.barrier_count},
                       {"eventCount", race.event_count}});
    }
    for (const emulator::FlowStep& step : trace_.graph.steps)
      append("steps", {step.kind, encode_site(step.site), encode_region(step.region), step.barrier_count, step.level});
    for (const emulator::FlowNode& node : trace_.graph.nodes)
      append("nodes", {node.step, node.thread, node.element, node.has_input ? 1 : 0, node.value, node.sources});
    return std::move(launch_);
  }

 private:
  void append(const char* field, Json element) { launch_[field].push_back(std::move(element)); }

  static Json encode_region(const emulator::RegionIndex& region) { return region ? Json(*region) : Json(); }

  // Code of a library is attributed to the line that calls it, which may be the launch.
  std::size_t encode_site(emulator::Site site) {
    const auto [entry, is_new] = location_indices_.try_emplace(site, location_indices_.size());
    if (!is_new) return entry->second;
    const auto [file, line] =
        emulator::find_source_line(site == 0 ? 0 : emulator::nest_sites(site, trace_.site),
                                   [&](std::string_view name) { return sources_.find_display_path(name).has_value(); });
    const std::string display_path = line == 0 ? "" : sources_.find_display_path(file).value_or("");
    if (line != 0 && sent_files_.insert(display_path).second)
      launch_["sources"][display_path] = sources_.read_text(file).substr(0, kMaxDisplayedSourceBytes);
    append("locations", {{"file", display_path}, {"line", line}});
    return entry->second;
  }

  Json encode_access(const emulator::RacingAccess& access) {
    return {{"location", encode_site(access.site)},
            {"block", access.block},
            {"thread", access.thread},
            {"isWrite", access.is_write}};
  }

  // A pattern has the offset of each active lane, relative to that of the first one.
  Json encode_event(const emulator::WarpEvent& event) {
    std::vector<std::int64_t> pattern;
    std::uint64_t first_offset = 0;
    for (unsigned lane = 0; lane < event.offsets.size(); ++lane) {
      if ((event.lanes >> lane & 1) == 0) continue;
      if (pattern.empty()) first_offset = event.offsets[lane];
      pattern.push_back(static_cast<std::int64_t>(event.offsets[lane] - first_offset));
    }
    const auto [entry, is_new] = pattern_indices_.try_emplace(pattern, pattern_indices_.size());
    if (is_new) append("patterns", pattern);
    return {event.kind,           encode_site(event.site),
            event.instruction_id, event.warp,
            event.barrier_count,  event.lanes,
            event.invalid_lanes,  encode_region(event.region),
            event.bytes,          event.element_bytes,
            first_offset,         entry->second,
            event.counts.sectors, event.counts.bank_conflicts};
  }

  Json encode_block(const emulator::BlockTrace& block) {
    Json events = Json::array();
    for (const emulator::WarpEvent& event : block.events) events.push_back(encode_event(event));
    Json barriers = Json::array();
    for (const emulator::Site site : block.barriers) barriers.push_back(encode_site(site));
    return {{"index", block.index},
            {"events", std::move(events)},
            {"barriers", std::move(barriers)},
            {"barrierCount", block.barrier_count},
            {"omittedEventCount", block.omitted_event_count}};
  }

  const emulator::LaunchTrace& trace_;
  const SourceAccess& sources_;
  std::set<std::string>& sent_files_;
  Json launch_;
  std::map<emulator::Site, std::size_t> location_indices_;
  std::map<std::vector<std::int64_t>, std::size_t> pattern_indices_;
};

}  // namespace

void start_tracing(SourceAccess sources, std::function<void(const std::string& json)> write_launch) {
  emulator::set_launch_trace_handler([sources = std::move(sources), write_launch = std::move(write_launch),
                                      sent_files =
                                          std::set<std::string>()](const emulator::LaunchTrace& trace) mutable {
    write_launch(
        LaunchEncoder(trace, sources, sent_files).encode_launch().dump(-1, ' ', false, Json::error_handler_t::replace));
  });
}

}  // namespace view
