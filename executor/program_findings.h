// The findings of a whole program, as both `primlab exec` and the start-up library present them.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "checker/finding.h"

namespace executor {

inline constexpr int kExitFinding = 1;
inline constexpr int kExitNotEmulated = 2;

// Returns the exit status that `findings` require, or nullopt if there is none and the program's own status applies.
std::optional<int> get_exit_status(std::span<const checker::Finding> findings);

// Returns whether `file` may be a source of the user's program, as opposed to a header of CUDA or the system.
bool is_program_file(std::string_view file);

// Returns `file` relative to `directory` if it is inside that directory, and otherwise unchanged.
std::string shorten_path(const std::string& file, const std::filesystem::path& directory);

checker::Finding make_timeout_finding(unsigned time_limit_seconds);
checker::Finding make_crash_finding(int signal_number);

// Formats `finding` for a terminal. It reads the source lines from files relative to `directory`, and names
// `program_name` if the finding has no location.
std::string format_program_finding(const checker::Finding& finding, std::string_view program_name,
                                   const std::filesystem::path& directory = ".");

// Returns the last line of a run, such as "primlab: scan: 2 findings\n".
std::string format_conclusion(std::string_view program_name, std::span<const checker::Finding> findings);

}  // namespace executor
