#include "checker/runner_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <system_error>
#include <utility>

#include "support/errors.h"

namespace checker {
namespace {

constexpr const char* kTimeoutCause =
    "A loop does not terminate, a thread spins on a condition that never holds, or the work grows as n * n.";

Finding make_termination_finding(const process::Result& result, const process::Limits& limits) {
  const std::string message = "the file " + process::describe_termination(result, limits);
  switch (result.exceeded_limit) {
    case process::ExceededLimit::kTime:
    case process::ExceededLimit::kDeadline:
      return {FindingKind::kTimeout, message, kTimeoutCause};
    case process::ExceededLimit::kOutput:
      return {FindingKind::kTimeout, message,
              "A printf is inside an infinite loop, or in a loop that every thread runs."};
    case process::ExceededLimit::kMemory:
      return {FindingKind::kCrash, message, "A loop allocates without freeing, or an array grows as n * n."};
    case process::ExceededLimit::kThreads:
      return {FindingKind::kCrash, message, "Do the work in a kernel, not in host threads."};
    case process::ExceededLimit::kNone:
      break;
  }
  return {
      FindingKind::kCrash, message,
      "Host code dereferenced an invalid pointer, overran an array or its stack, failed an assert, or called exit."};
}

// Returns the first line of `result.output`, or a description of the wait status if that line is empty. Used only for a
// runner that has not loaded a submission.
std::string get_first_output_line(const process::Result& result) {
  const std::string first_line = result.output.substr(0, result.output.find('\n'));
  return first_line.empty() ? "it " + process::describe_termination(result.wait_status) : first_line;
}

}  // namespace

RunnerProcess::SocketPair::SocketPair() {
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, descriptors.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot create a socket pair");
  }
}

RunnerProcess::SocketPair::~SocketPair() {
  for (const int descriptor : descriptors) close(descriptor);
}

RunnerProcess::RunnerProcess(const Isolation& isolation, const std::filesystem::path& work_directory,
                             const RunnerConfig& config, const process::Limits& limits, Handlers handlers)
    : step_(config.step),
      limits_(limits),
      handlers_(std::move(handlers)),
      child_(
          [&] {
            dup2(sockets_.descriptors[1], kRunnerSocket);
            fcntl(kRunnerSocket, F_SETFD, 0);
            isolation.exec_runner(work_directory, config);
          },
          limits),
      channel_(sockets_.descriptors[0],
               [this](short events) { return child_.wait_for_events(sockets_.descriptors[0], events); }) {
  close(std::exchange(sockets_.descriptors[1], -1));
  try {
    receive_reply();
  } catch (const ChannelClosed&) {
    const process::Result& result = wait_for_exit();
    if (result.exceeded_limit == process::ExceededLimit::kDeadline) return;  // The next call reports the timeout.
    throw support::EnvironmentError("cannot start a process for the file: " + get_first_output_line(result));
  }
}

void RunnerProcess::send_command(const Command& command, std::span<const std::byte> bytes) try {
  channel_.send_message(command);
  channel_.send_bytes(bytes);
} catch (const ChannelClosed&) {
  while (true) receive_reply();  // Drains the remaining messages, then throws ChannelClosed.
}

reports::Json RunnerProcess::receive_reply() {
  while (true) {
    reports::Json message = channel_.receive_message();
    if (message.contains("last_location")) {
      last_location_ = message["last_location"].get<Finding>();
    } else if (message.contains("instruction_limit")) {
      has_exceeded_instruction_limit_ = true;
    } else if (message.contains("source_line")) {
      handlers_.on_source_line(message["source_line"], message.at("text"));
    } else if (message.contains("launch_trace")) {
      receive_launch_trace(message["launch_trace"]);
    } else if (message.contains("finding")) {
      handlers_.on_finding(message["finding"]);
    } else if (message.contains("final_finding")) {
      final_finding_ = message["final_finding"].get<Finding>();
      throw ChannelClosed();
    } else {
      return message;
    }
  }
}

void RunnerProcess::receive_launch_trace(std::size_t bytes) {
  constexpr std::size_t kMaxTraceBytes = 128 << 20;
  if (!handlers_.on_launch_trace || bytes > kMaxTraceBytes - trace_bytes_) throw ChannelClosed();
  trace_bytes_ += bytes;
  std::string launch(bytes, '\0');
  receive_bytes(std::as_writable_bytes(std::span(launch)));
  handlers_.on_launch_trace(std::move(launch));
}

const process::Result& RunnerProcess::wait_for_exit() {
  shutdown(sockets_.descriptors[0], SHUT_RDWR);
  return child_.finish();
}

Termination RunnerProcess::describe_termination() {
  const process::Result& result = wait_for_exit();
  if (final_finding_) return {.finding = *final_finding_};
  if (result.was_killed()) {
    throw support::EnvironmentError(
        "the file was not judged: its process was killed externally, possibly by the out-of-memory killer");
  }
  if (step_ == RunnerConfig::kBuild) {
    if (result.exceeded_limit == process::ExceededLimit::kNone) {
      throw support::EnvironmentError("the file was not judged: " + get_first_output_line(result));
    }
    if (result.exceeded_limit == process::ExceededLimit::kDeadline) {
      return {.finding = {FindingKind::kUnsupported, "the compiler " + process::describe_termination(result, limits_),
                          "This may be a limitation of the grader, and not a fault of the file."}};
    }
    return {.finding = {FindingKind::kCompileError, "the compiler " + process::describe_termination(result, limits_),
                        "A template, a macro or an #include expands recursively without a limit."}};
  }
  using enum process::ExceededLimit;
  Termination termination{.finding = make_termination_finding(result, limits_)};
  if (has_exceeded_instruction_limit_) {
    termination = {Termination::kInstructionLimit,
                   {FindingKind::kTimeout, "the file exceeded its instruction limit", kTimeoutCause}};
  } else if (result.exceeded_limit == kMemory || result.exceeded_limit == kOutput ||
             result.exceeded_limit == kDeadline) {
    termination.cause = Termination::kResourceLimit;
  }
  termination.finding.lines = last_location_.lines;
  termination.finding.locations = last_location_.locations;
  return termination;
}

}  // namespace checker
