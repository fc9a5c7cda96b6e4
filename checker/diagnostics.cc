#include "checker/diagnostics.h"

#include <algorithm>
#include <array>
#include <regex>
#include <sstream>
#include <utility>

namespace checker {
namespace {

constexpr std::size_t kMaxMessageLength = 400;
constexpr std::size_t kMaxMatchedLength = 1000;  // std::regex recurses once for each character.

struct Diagnostic {
  bool is_error = false;
  int number = 0;  // The number of a warning of nvcc's front end, or 0.
  std::string message;
  std::vector<Location> locations;  // Its own, then those that instantiate or include it, from the innermost.
};

// A range of nvcc's warning numbers that indicate a fault.
struct FaultWarning {
  int min_number;
  int max_number;
  FindingKind kind;
  bool can_run;
  const char* cause;
};

constexpr std::array kFaultWarnings{
    FaultWarning{549, 549, FindingKind::kUninitializedRead, true,
                 "A local variable has no default value; initialize it where it is declared."},
    FaultWarning{20011, 20015, FindingKind::kCompileError, false,
                 "nvcc only warns, but the call is undefined on a GPU. Declare the called function __device__, or "
                 "__host__ __device__."},
    FaultWarning{20091, 20093, FindingKind::kCompileError, true,
                 "nvcc only warns, but host code accesses a separate copy that no kernel uses. Use cudaMemcpyToSymbol "
                 "or cudaMemcpyFromSymbol."},
    FaultWarning{
        20094, 20096, FindingKind::kCompileError, false,
        "nvcc only warns, but device code cannot access a host variable. Pass it as an argument, or declare it "
        "constexpr or __device__."},
};
constexpr int kUnrelatedWarning = 20012;  // An ignored annotation on a defaulted function.

Location parse_location(const std::ssub_match& file, const std::ssub_match& line) {
  return {file.str(), line.matched ? static_cast<unsigned>(std::stoul(line.str())) : 0};
}

// nvcc's front end prints "FILE(LINE): error: ...", followed by "instantiation of ... at line LINE of FILE". g++ prints
// "FILE:LINE:COLUMN: error: ...", preceded by "In file included from FILE:LINE" or "FILE:LINE:COLUMN: required from".
// Both indent the source lines that they quote. ptxas prints "ptxas error   : ...".
std::vector<Diagnostic> parse_diagnostics(const std::string& output) {
  static const std::regex kHeadingPattern(
      R"(^(?:(\S.*?)[(:](\d{1,9})(?:\)|:\d+)?: |\S.*? )??(?:fatal |catastrophic )?([Ee]rror|fatal|warning)(?: #(\d{1,9})(?:-D)?)? *: (.*))");
  static const std::regex kContextPattern(
      R"(^(?:(?:In file included| +) from (.*?):(\d{1,9})[:,]|(\S.*?):(\d{1,9}):\d+: +required from))");
  static const std::regex kInstantiationPattern(R"( at line (\d{1,9})(?: of (.*?))? *$)");
  std::vector<Diagnostic> diagnostics;
  std::vector<Location> context;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    const std::string head = line.substr(0, kMaxMatchedLength);
    const std::string tail = line.substr(std::min(line.rfind(" at line "), line.size()), kMaxMatchedLength);
    if (std::smatch match; std::regex_search(head, match, kHeadingPattern)) {
      context.insert(context.begin(), parse_location(match[1], match[2]));
      diagnostics.push_back({match[3] != "warning", match[4].matched ? std::stoi(match[4]) : 0,
                             match.str(5).substr(0, kMaxMessageLength), std::exchange(context, {})});
    } else if (std::regex_search(head, match, kContextPattern)) {
      context.push_back(match[1].matched ? parse_location(match[1], match[2]) : parse_location(match[3], match[4]));
    } else if (!diagnostics.empty() && std::regex_search(tail, match, kInstantiationPattern)) {
      std::vector<Location>& locations = diagnostics.back().locations;
      locations.push_back(parse_location(match[2], match[1]));
      if (!match[2].matched) locations.back().file = locations.front().file;
    }
  }
  return diagnostics;
}

Finding make_error_finding(const std::string& message) {
  static const std::regex kMissingLibraryPattern(
      R"(^(cu(blas|rand|fft|sparse|solver|dnn|da_profiler)|nvtx|nvToolsExt|nccl)\S*: No such file.*)");
  if (std::regex_match(message, kMissingLibraryPattern)) {
    return make_unsupported_finding("primlab's toolchain does not provide " + message.substr(0, message.find(':')));
  }
  if (message.starts_with("calling a __host__ function")) {
    return {FindingKind::kCompileError, message, "Declare the called function __device__, or __host__ __device__."};
  }
  return {FindingKind::kCompileError, message,
          "Fix the first error and check again; any later ones often follow from it."};
}

}  // namespace

BuildDiagnosis diagnose_build(const NvccResult& result, const FileFilter& accepts_file) {
  BuildDiagnosis diagnosis{.can_run = result.succeeded};
  const auto add_finding = [&](Finding finding, const std::vector<Location>& locations) {
    if (const auto accepted = std::ranges::find_if(locations, accepts_file, &Location::file);
        accepted != locations.end()) {
      finding.add_location(*accepted);
    }
    const bool is_duplicate = std::ranges::any_of(diagnosis.findings, [&](const Finding& other) {
      return other.kind == finding.kind && (finding.locations.empty() || other.locations == finding.locations);
    });
    if (!is_duplicate) diagnosis.findings.push_back(std::move(finding));
  };

  const std::vector<Diagnostic> diagnostics = parse_diagnostics(result.output);
  if (!result.succeeded) {
    const auto error = std::ranges::find_if(diagnostics, &Diagnostic::is_error);
    if (error != diagnostics.end()) {
      add_finding(make_error_finding(error->message), error->locations);
    } else {
      add_finding(make_error_finding(result.output.substr(0, std::min(result.output.find('\n'), kMaxMessageLength))),
                  {});
    }
    return diagnosis;
  }
  for (const Diagnostic& diagnostic : diagnostics) {
    const auto warning = std::ranges::find_if(kFaultWarnings, [&](const FaultWarning& range) {
      return range.min_number <= diagnostic.number && diagnostic.number <= range.max_number;
    });
    if (warning == kFaultWarnings.end() || diagnostic.number == kUnrelatedWarning) continue;
    add_finding({warning->kind, diagnostic.message, warning->cause}, diagnostic.locations);
    diagnosis.can_run = diagnosis.can_run && warning->can_run;
  }
  return diagnosis;
}

}  // namespace checker
