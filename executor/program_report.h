// The JSON report of `primlab exec`.
#pragma once

#include <filesystem>
#include <string>

#include "executor/program_run.h"
#include "reports/report.h"

namespace executor {

// Returns the text of the report on `outcome`, with `context` as its context. Its "emulated" rows, which `compare`
// reads, hold the counts of the whole program and of each kernel.
std::string format_program_report(const ProgramOutcome& outcome, const reports::Json& context);

}  // namespace executor
