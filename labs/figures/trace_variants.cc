// Runs variants on the emulator, and prints one page with the launches of all of them. The script `update` calls it in
// the repository's root, with the arguments LAB/PROBLEM VARIANT SIZE for each figure.
#include <exception>
#include <iostream>
#include <span>

#include "bench/harness/emulation.h"
#include "bench/harness/plan.h"
#include "bench/harness/variant_modules.h"
#include "support/read_file.h"
#include "view/page.h"
#include "view/trace_encoder.h"

namespace {

// nvcc records the path of a file in Bazel's execution root.
std::optional<std::string> find_lab_path(std::string_view file) {
  const std::size_t offset = file.rfind("labs/");
  return offset == std::string_view::npos ? std::nullopt : std::optional(std::string(file.substr(offset)));
}

void trace_variant(const bench::Request& request, view::RunTrace& run) {
  const bench::Job job = plan_jobs(bench::get_registered_problems(), request, bench::Processor::kEmulator).at(0);
  const bench::Dataset data(job.problem->create_case(job.spec));
  view::start_tracing(
      {find_lab_path, [](std::string_view file) { return support::read_file(find_lab_path(file).value_or("")); }},
      [&](const std::string& launch) { run.launches.push_back(launch); });
  bench::EmulatedDevice device(nullptr);
  bench::Trial(load_solver(job, data.call()), device, bench::Placement::kDevice, /*guarded=*/false).run(data);
}

}  // namespace

int main(int argc, char** argv) try {
  view::Page page{.title = "Figures"};
  for (std::span words(argv + 1, argv + argc); words.size() >= 3; words = words.subspan(3))
    trace_variant({.targets = {words[0]}, .variants = {words[1]}, .sizes = {std::stoull(words[2])}}, page.run);
  std::cout << view::render_page(page);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
