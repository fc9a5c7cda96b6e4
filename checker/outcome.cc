#include "checker/outcome.h"

#include <algorithm>
#include <utility>

namespace checker {

void Outcome::add_finding(Finding finding) {
  constexpr std::size_t kMaxFindings = 50;
  const auto duplicate = std::ranges::find_if(findings, [&](const Finding& other) {
    return other.kind == finding.kind && std::ranges::is_permutation(other.locations, finding.locations);
  });
  if (duplicate == findings.end()) {
    if (findings.size() < kMaxFindings) findings.push_back(std::move(finding));
  } else if (finding.size < duplicate->size) {
    *duplicate = std::move(finding);
  }
}

}  // namespace checker
