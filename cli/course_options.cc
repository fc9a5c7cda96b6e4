// Registers the commands that set up and grade a course.
#include <iostream>
#include <memory>

#include "cli/grade_command.h"
#include "cli/learn_command.h"
#include "cli/options.h"
#include "course/course_file.h"
#include "course/handout.h"

namespace cli {
namespace {

void add_start_command(CLI::App& app) {
  const auto directory = std::make_shared<std::filesystem::path>();
  CLI::App& start =
      *app.add_subcommand("start", "Write a starter for each exercise; existing files are not overwritten");
  start.add_option("directory", *directory, "The course directory to create")->type_name("DIR")->required();
  start.callback([directory] { run_start_command(*directory); });
}

void add_handout_command(CLI::App& app) {
  struct HandoutOptions {
    std::filesystem::path course_file;
    std::filesystem::path output_directory = "handout";
  };
  const auto options = std::make_shared<HandoutOptions>();
  CLI::App& handout =
      *app.add_subcommand("handout", "Write an assignment's student directory and Gradescope autograder");
  handout.add_option("course", options->course_file, "The course file")->type_name("COURSE.toml")->required();
  handout.add_option("--out", options->output_directory, "A new or empty output directory (default: handout)")
      ->type_name("DIR");
  handout.callback([options] {
    write_handout(course::read_seeded_course_file(options->course_file), options->output_directory);
    std::cout << "For the students: " << (options->output_directory / "student").string()
              << "\nFor Gradescope (contains the secret seed): "
              << (options->output_directory / "autograder.zip").string() << '\n';
  });
}

// Adds the arguments COURSE.toml and SUBMISSIONS to `command`, and returns the object that receives them.
std::shared_ptr<GradeOptions> add_class_arguments(CLI::App& command) {
  const auto options = std::make_shared<GradeOptions>();
  command.add_option("course", options->course_file, "The course file")->type_name("COURSE.toml")->required();
  command
      .add_option("submissions", options->input_path, "A directory or an archive exported from an LMS, such as Canvas")
      ->type_name("DIR")
      ->required();
  return options;
}

// Adds the options that grade and grade-shard have in common to `command`, and returns the object that receives them.
std::shared_ptr<GradeOptions> add_grade_options(CLI::App& command) {
  const auto options = add_class_arguments(command);
  command
      .add_option("--out", options->output_directory,
                  "The output directory; an interrupted run in it is resumed (default: grades)")
      ->type_name("DIR");
  add_device_option(command, options->device, {"auto", "gpu", "emulator"},
                    "For speed goals: auto, gpu to require a GPU, or emulator to leave them for review");
  return options;
}

void add_grade_commands(CLI::App& app, int& exit_status) {
  CLI::App& grade = *app.add_subcommand("grade", "Grade a class's submissions in a sandbox, and write a gradebook");
  const auto options = add_grade_options(grade);
  grade
      .add_option("--roster", options->roster_file,
                  "The enrolled students: a CSV file from Canvas or Moodle, or a plain list")
      ->type_name("FILE");
  CLI::Option* const slurm_flag = grade.add_flag("--slurm", options->use_slurm, "Judge the files in a Slurm job array");
  grade.add_option("--sbatch", options->sbatch_options, "An option for sbatch, as in --sbatch=--gres=gpu:1")
      ->type_name("OPTION")
      ->allow_extra_args(false)
      ->needs(slurm_flag);
  grade
      .add_option("--jobs", options->job_count, "The number of files to judge in parallel (default: one for each core)")
      ->check(CLI::Range(1, 4096))
      ->excludes(slurm_flag);
  grade.callback([options, &exit_status] { exit_status = run_grade_command(*options); });

  // Only the Slurm job array runs this command, so the empty group hides it from the help text.
  CLI::App& grade_shard = *app.add_subcommand("grade-shard")->group("");
  grade_shard.callback([shard_options = add_grade_options(grade_shard), &exit_status] {
    exit_status = run_grade_shard_command(*shard_options);
  });
}

void add_export_sources_command(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("export-sources", "Write a class's answers in the layout that JPlag and MOSS read");
  const auto options = add_class_arguments(command);
  options->output_directory = "similarity";
  command.add_option("--out", options->output_directory, "A new or empty output directory (default: similarity)")
      ->type_name("DIR");
  command.callback([options] { run_export_sources_command(*options); });
}

}  // namespace

void add_course_commands(CLI::App& app, int& status) {
  add_start_command(app);
  add_handout_command(app);
  add_grade_commands(app, status);
  add_export_sources_command(app);
}

}  // namespace cli
