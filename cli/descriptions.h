#pragma once

#include "bench/harness/problem.h"
#include "reports/report.h"

namespace cli {

// Returns the description of each registered problem and variant, by LAB/PROBLEM and LAB/PROBLEM/VARIANT.
inline reports::Json collect_descriptions() {
  reports::Json descriptions_by_name;
  for (const bench::Problem& problem : bench::get_registered_problems()) {
    descriptions_by_name[problem.full_name()] = problem.summary;
    for (const bench::Variant& variant : problem.variants) {
      descriptions_by_name[problem.full_name() + '/' + std::string(variant.name)] = variant.description;
    }
  }
  return descriptions_by_name;
}

}  // namespace cli
