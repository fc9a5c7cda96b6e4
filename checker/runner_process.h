// Implements the judge's endpoint of the protocol in protocol.h.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "checker/channel.h"
#include "checker/isolation.h"
#include "checker/protocol.h"
#include "support/process.h"

namespace checker {

// The reason for which a runner terminated early.
struct Termination {
  enum Cause : std::uint8_t {
    kFault,
    kInstructionLimit,  // A call exceeded CallOptions::instruction_limit.
    kResourceLimit,     // It exceeded the limit on memory or on output, or the deadline.
  };
  Cause cause = kFault;
  Finding finding;
};

// One runner process. Sending and receiving throw ChannelClosed after the process has terminated.
class RunnerProcess {
 public:
  struct Handlers {
    std::function<void(Finding finding)> on_finding;
    std::function<void(const Location& location, const std::string& text)> on_source_line;
    std::function<void(std::string launch)> on_launch_trace;  // If empty, such a message closes the channel.
  };

  // Starts a runner in `work_directory` under `limits`. `handlers` receive the messages that are not replies.
  // Throws EnvironmentError if the runner terminates before it is ready.
  RunnerProcess(const Isolation& isolation, const std::filesystem::path& work_directory, const RunnerConfig& config,
                const process::Limits& limits, Handlers handlers);

  // Sends `command`, followed by the raw `bytes`.
  void send_command(const Command& command, std::span<const std::byte> bytes = {});

  // Returns the next reply. Handles any other messages that precede it.
  reports::Json receive_reply();
  void receive_bytes(std::span<std::byte> bytes) { channel_.receive_bytes(bytes); }

  // Shuts down the socket and waits for the process to exit.
  const process::Result& wait_for_exit();

  // Call after ChannelClosed. Throws EnvironmentError if the submission did not cause the termination.
  Termination describe_termination();

 private:
  struct SocketPair {
    SocketPair();
    SocketPair(const SocketPair&) = delete;
    SocketPair& operator=(const SocketPair&) = delete;
    ~SocketPair();
    std::array<int, 2> descriptors{};
  };

  void receive_launch_trace(std::size_t bytes);

  RunnerConfig::Step step_;
  process::Limits limits_;
  Handlers handlers_;
  SocketPair sockets_;
  process::Child child_;
  Channel channel_;
  Finding last_location_;
  std::optional<Finding> final_finding_;
  std::size_t trace_bytes_ = 0;
  bool has_exceeded_instruction_limit_ = false;
};

}  // namespace checker
