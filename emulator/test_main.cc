// Runs GoogleTest cases whose CUDA code executes on the emulator. A finding fails the test during which it is reported.
#include <gtest/gtest.h>

#include "emulator/emulator.h"

int main(int argc, char** argv) {
  ::testing::InitGoogleTest(&argc, argv);
  emulator::set_finding_handler([](const emulator::Finding& finding) {
    if (finding.kind == emulator::FindingKind::kCudaError) return;  // Tests check CUDA error codes themselves.
    for (const emulator::Site site : finding.sites) {
      const auto [file, line] = emulator::resolve_source_line(site);
      ADD_FAILURE_AT(file.c_str(), static_cast<int>(line))
          << support::kFindingKinds.get_name(finding.kind) << ": " << finding.message;
    }
  });
  return RUN_ALL_TESTS();
}
