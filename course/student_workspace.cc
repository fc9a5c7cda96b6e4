#include "course/student_workspace.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "checker/compilers.h"
#include "course/course_file.h"
#include "course/files.h"
#include "reports/report.h"
#include "support/errors.h"
#include "support/resources.h"

namespace course {

namespace fs = std::filesystem;

namespace {

// Identifies a check of `text`. A verdict of another engine of the emulator is out of date.
std::string compute_check_digest(const std::string& text) {
  return compute_sha256(fmt::format("{}\n{}", reports::kEmulatorEngine, text));
}

}  // namespace

std::optional<StudentWorkspace> StudentWorkspace::find_current() {
  if (const char* const workspace_path = std::getenv("PRIMLAB_STUDENT_WORKSPACE"))
    return StudentWorkspace(workspace_path);
  for (fs::path directory = fs::current_path();; directory = directory.parent_path()) {
    // Ignores another user's workspace, because its course file could load a private problem and so execute code.
    struct stat file_status = {};
    if (stat((directory / kStateDirectoryName).c_str(), &file_status) == 0 && file_status.st_uid == geteuid()) {
      return StudentWorkspace(directory);
    }
    if (directory == directory.parent_path()) return std::nullopt;
  }
}

StudentWorkspace StudentWorkspace::open_fallback_workspace() {
  for (const auto& [variable, subdirectory] :
       {std::pair{"PRIMLAB_CACHE", ""}, {"XDG_CACHE_HOME", "primlab"}, {"HOME", ".cache/primlab"}}) {
    if (const char* const base_directory = std::getenv(variable)) {
      return StudentWorkspace(fs::path(base_directory) / subdirectory / "learner");
    }
  }
  throw support::UsageError(kNoWorkspaceMessage);
}

Course StudentWorkspace::load_course() const {
  const fs::path course_path = root_ / kStateDirectoryName / kCourseFileName;
  return fs::exists(course_path) ? read_course_file(course_path) : load_built_in_course();
}

fs::path StudentWorkspace::get_answer_path(const Exercise& exercise) const {
  return fs::proximate(root_ / exercise.file_name());
}

std::size_t StudentWorkspace::write_starters(const Course& course) const {
  fs::create_directories(root_ / kStateDirectoryName);
  return static_cast<std::size_t>(std::ranges::count_if(course.exercises, [&](const Exercise& exercise) {
    for (const std::string_view header : exercise.problem().headers) {
      write_new_file((root_ / exercise.file_name()).parent_path() / header, read_file(exercise.directory / header));
    }
    return write_new_file(root_ / exercise.file_name(), exercise.load_starter());
  }));
}

void StudentWorkspace::write_editor_settings() const {
  const fs::path settings_path = root_ / "compile_flags.txt";
  const fs::path last_written_path = root_ / kStateDirectoryName / "compile_flags.txt";
  if (fs::exists(settings_path) &&
      (!fs::exists(last_written_path) || read_file(settings_path) != read_file(last_written_path))) {
    return;
  }

  const fs::path prefix = checker::find_compilers().cuda_prefix;
  const fs::path stub_directory = fs::path(kStateDirectoryName) / "editor";
  std::vector<std::string> flags{"-xcuda",
                                 "-std=c++20",
                                 "--cuda-host-only",
                                 "--cuda-gpu-arch=sm_90",
                                 "-nocudalib",
                                 "-Wno-unknown-cuda-version",
                                 "-isystem" + (prefix / "include/cccl").string(),
                                 "-isystem" + stub_directory.string(),
                                 "-I" + support::get_resource_root().string()};
  if (const fs::path sysroot = prefix / "x86_64-conda-linux-gnu/sysroot"; fs::exists(sysroot)) {
    flags.insert(flags.end(),
                 {"--cuda-path=" + (prefix / "targets/x86_64-linux").string(), "--gcc-toolchain=" + prefix.string(),
                  "--target=x86_64-conda-linux-gnu", "--sysroot=" + sysroot.string()});
  } else {
    flags.push_back("--cuda-path=" + prefix.string());
  }
  const std::string text = fmt::format("{}\n", fmt::join(flags, "\n"));
  if (fs::exists(settings_path) && read_file(settings_path) == text) return;
  // Clang's CUDA mode includes two headers that the toolchain lacks, so empty stubs replace them.
  for (const char* name : {"curand_mtgp32_kernel.h", "texture_fetch_functions.h"}) {
    write_file(root_ / stub_directory / name, "");
  }
  write_file(last_written_path, text);
  write_file(settings_path, text);
}

fs::path StudentWorkspace::get_state_path(const char* category, const Exercise& exercise) const {
  return root_ / kStateDirectoryName / category / exercise.name;
}

std::string StudentWorkspace::read_state(const char* category, const Exercise& exercise) const {
  return fs::exists(get_state_path(category, exercise)) ? read_file(get_state_path(category, exercise)) : "";
}

std::string StudentWorkspace::read_answer(const Exercise& exercise) const try {
  return checker::Submission(get_answer_path(exercise)).text();
} catch (const support::UsageError&) {
  return "";
}

bool StudentWorkspace::is_unmodified_starter(const Exercise& exercise) const {
  return read_answer(exercise) == exercise.load_starter();
}

std::optional<bool> StudentWorkspace::has_passed(const Exercise& exercise) const {
  const std::string text = read_answer(exercise);
  if (text.empty() || text == exercise.load_starter()) return false;
  const std::string last_check = read_state("checked", exercise);
  return last_check.starts_with(compute_check_digest(text)) ? std::optional(last_check.ends_with("passed"))
                                                            : std::nullopt;
}

void StudentWorkspace::record_check(const Exercise& exercise, const std::string& checked_text, bool is_passing) const {
  write_file(get_state_path("checked", exercise),
             compute_check_digest(checked_text) + (is_passing ? " passed" : " failed"));
}

const Exercise* StudentWorkspace::find_next_exercise(const Course& course) const {
  const auto pending_exercise =
      std::ranges::find_if(course.exercises, [&](const Exercise& exercise) { return has_passed(exercise) != true; });
  return pending_exercise == course.exercises.end() ? nullptr : &*pending_exercise;
}

std::string StudentWorkspace::format_progress(const Course& course) const {
  std::string text;
  std::string_view lab;
  std::size_t passed_count = 0;
  for (const Exercise& exercise : course.exercises) {
    if (std::exchange(lab, exercise.problem().lab) != exercise.problem().lab) text += fmt::format("\n  {:<12}", lab);
    const bool is_passing = has_passed(exercise) == true;
    passed_count += is_passing ? 1 : 0;
    text += fmt::format(" [{}] {}", is_passing ? 'x' : ' ', exercise.short_name());
  }
  const Exercise* const pending_exercise = find_next_exercise(course);
  const std::string next_step = pending_exercise == nullptr
                                    ? "All exercises pass."
                                    : fmt::format("Next: edit {}. For a hint, run: primlab hint {}",
                                                  get_answer_path(*pending_exercise).string(), pending_exercise->name);
  return fmt::format("{} of {} exercises pass{}\n{}\n", passed_count, course.exercises.size(), text, next_step);
}

// The state file contains one byte for each hint request, so its size is the request count.
std::size_t StudentWorkspace::increment_hint_count(const Exercise& exercise) const {
  const std::string request_marks = read_state("hints", exercise) + '|';
  write_file(get_state_path("hints", exercise), request_marks);
  return request_marks.size();
}

}  // namespace course
