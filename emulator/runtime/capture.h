// Stream capture. Each check fails the current call, and invalidates the captures that the call conflicts with.
#pragma once

#include "emulator/runtime/streams.h"

namespace emulator::runtime {

// Adds `work` to the graph that `stream` is captured into.
void capture_work(Stream& stream, const SharedWork& work);

// Makes `stream` wait for `event`. At least one of them belongs to a capture.
void join_capture(Stream& stream, const Event& event);

// Ends the capture that `stream` began, or removes `stream` from one that it joined.
void abort_capture(Stream& stream);
void abort_all_captures();

// Checks that `stream` is not the legacy default stream while a blocking stream is captured.
void check_implicit_capture_dependency(const Stream& stream);

// Check that the host may wait for `stream`, for `event`, or for the whole device.
void check_not_captured(const Stream& stream);
void check_not_captured(const Event& event);
void check_no_capture();

// Checks that the capture modes allow a call that is not ordered in a stream, such as cudaMalloc.
void check_unsafe_call();

}  // namespace emulator::runtime
