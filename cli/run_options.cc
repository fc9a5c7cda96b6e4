#include "cli/run_options.h"

#include <memory>

#include "cli/new_command.h"
#include "cli/options.h"
#include "cli/parse_size.h"
#include "cli/problem_arguments.h"

namespace cli {

void add_case_options(CLI::App& command, RunOptions& options, const std::string& default_variants,
                      const std::string& default_samples) {
  bench::Request& request = options.request;
  command.add_option("targets", request.targets, "Labs, problems or problem directories to run (default: every lab)")
      ->type_name("LAB[/PROBLEM]|DIRECTORY");
  add_list_option(command, "--variant", request.variants, "V",
                  "Variants, such as cpu,prim or 'kernel*' (default: " + default_variants + ")");
  const auto sizes = std::make_shared<std::vector<std::string>>();
  add_list_option(command, "--size", *sizes, "N",
                  "Such as 1000000, 1e6, 2^20+1 or 16M (default: 2^24, or less with no GPU)");
  command.get_option("--size")->each(
      [sizes, &request](const std::string& size) { request.sizes.push_back(parse_size(size)); });
  add_list_option(command, "--dtype", request.dtypes, "T",
                  "i8 u8 i16 i32 u32 i64 u64 f32 f64 (default: the problem's)");
  add_list_option(command, "--input", request.inputs, "I",
                  "Input distributions; see 'primlab list' (default: uniform)");
  add_device_option(command, options.device, {"auto", "gpu", "emulator", "cpu"},
                    "Where GPU variants run: auto, gpu, emulator, or cpu to skip them");
  command.add_option_function<std::uint32_t>(
      "--seed", [&request](std::uint32_t seed) { request.seed = seed; }, "Seed of the inputs (default: 1)");
  command.add_option("--samples", options.measure.samples, "Timed calls (default: " + default_samples + ")")
      ->check(CLI::Range(1, 10'000));
}

void add_output_path_option(CLI::App& command, RunOptions& options, const std::string& type_name,
                            const std::string& help) {
  command.add_option_function<std::string>(
             "--out", [&options](const std::string& out) { options.out = out; }, help)
      ->type_name(type_name);
}

void add_run_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<RunOptions>();
  CLI::App& run =
      *app.add_subcommand("run", "Verify and time variants, print a table, write a JSON and an HTML report");
  add_case_options(run, *options, "all", "15, fewer for a slow variant");
  run.add_flag("--sweep", options->sweep, "Run sizes from 2^8 upward, to find the CPU/GPU crossover size")
      ->excludes("--size");
  run.add_option("--shape", options->request.shape, "Extents of the problem's dimensions, such as rows=1024,columns=64")
      ->type_name("NAME=N,...");
  add_output_path_option(run, *options, "FILE", "Path of the JSON report (default: a new file in primlab-reports/)");
  run.add_flag("--no-page", options->no_page, "Do not write the HTML report")->envname(kNoPageVariable);
  run.add_option("--same-gpu-as", options->gpu_info_report)->envname(kSameGpuVariable)->group("");
  run.add_flag("--fresh-inputs", options->measure.fresh_inputs, "Give every timed call new data");
  add_unguarded_flag(run, options->measure.guarded);
  run.callback([options, &status] {
    load_directory_targets(options->request.targets);
    status = run_benchmarks(*options);
  });
}

void add_new_command(CLI::App& app, int& /*status*/) {
  const auto directory = std::make_shared<std::string>();
  CLI::App& command = *app.add_subcommand("new", "Write a working problem to edit: a loop with CPU and GPU variants");
  command.add_option("directory", *directory, "A new or empty directory")->type_name("DIRECTORY")->required();
  command.callback([directory] { write_new_problem(*directory); });
}

}  // namespace cli
