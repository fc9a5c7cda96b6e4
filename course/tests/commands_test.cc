// End-to-end tests of the student and instructor commands. Each runs the bundle in a temporary home directory.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <algorithm>
#include <filesystem>
#include <regex>
#include <string>
#include <vector>

#include "course/archive.h"
#include "course/files.h"
#include "reports/report.h"
#include "support/process.h"
#include "support/temporary_directory.h"

namespace course {
namespace {

namespace fs = std::filesystem;
using reports::Json;
using ::testing::HasSubstr;
using ::testing::Not;

class Commands : public ::testing::Test {
 protected:
  // Runs `script` with the bundle on PATH and no visible GPU, sets `output`, and returns the exit status.
  int run_script(const std::string& script) {
    const process::Result result = process::run(
        {"env", "-u", "TEST_SRCDIR", "-C", home_directory.path(),
         "CUDA_VISIBLE_DEVICES=", "HOME=" + home_directory.path().string(), "SOURCES=" + fs::current_path().string(),
         "PATH=" + fs::canonical("bundle/primlab").parent_path().string() + ":/usr/bin:/bin", "bash", "-ec", script},
        {.cpu_seconds = 300, .memory_bytes = std::size_t{8} << 30, .output_bytes = 1 << 20});
    output = result.output;
    return WEXITSTATUS(result.wait_status);
  }

  void save_file(const fs::path& name, const std::string& text) const {
    write_file(home_directory.path() / name, text);
  }
  [[nodiscard]] std::string read_home_file(const fs::path& name) const {
    return read_file(home_directory.path() / name);
  }

  // Grades `source` as one student's sum.cu, with `settings` appended to the course file. Returns the feedback.
  std::string grade_sum(const std::string& source, const std::string& settings = "") {
    save_file("course.toml", "seed = 'hush'\ntime_limit = 5\n[[exercise]]\nname = 'sum'\n" + settings);
    save_file("class/student/reduce/sum.cu", source);
    EXPECT_EQ(run_script("SECRET=hush primlab grade course.toml class"), 0) << output;
    return read_home_file("grades/students/student/feedback.txt");
  }

  const std::string correct_sum_source = read_file("labs/reduce/sum/exercise/solution.cu");
  support::TemporaryDirectory home_directory;
  std::string output;
};

std::vector<fs::path> list_solutions() {
  std::vector<fs::path> files;
  for (const fs::path& file : fs::recursive_directory_iterator("labs")) {
    if (file.filename() == "solution.cu") files.push_back(file);
  }
  std::ranges::sort(files);
  return files;
}

// Returns the exercise that `solution` belongs to, such as reduce/sum or reduce/sum-banks.
std::string get_exercise_name(const fs::path& solution) {
  return std::regex_replace(solution.string(), std::regex("^labs/|/exercise|/solution.cu$"), "");
}

class EachExercise : public Commands, public ::testing::WithParamInterface<fs::path> {};

TEST_P(EachExercise, StarterCompilesAndScoresZeroAndSolutionScoresFullCredit) {
  const std::string name = get_exercise_name(GetParam());
  save_file("course.toml", "[[exercise]]\nname = '" + name + "'\n");
  const std::string check_command = "primlab check --course course.toml " + name + ' ';
  EXPECT_EQ(run_script("primlab start . >/dev/null; " + check_command), 1) << output;
  EXPECT_THAT(output, Not(::testing::ContainsRegex("compile-error|not-allowed|unsupported|timeout| [1-9][0-9.]* / ")));
  EXPECT_EQ(run_script(check_command + "$SOURCES/" + GetParam().string()), 0) << output;
  EXPECT_THAT(output, Not(::testing::ContainsRegex(" [0?] / ")));
  EXPECT_EQ(run_script("primlab hint " + name), 0);
  EXPECT_THAT(output, ::testing::ContainsRegex("hint 1 of [3-9]"));
}

INSTANTIATE_TEST_SUITE_P(Course, EachExercise, ::testing::ValuesIn(list_solutions()), [](const auto& parameter_info) {
  return std::regex_replace(get_exercise_name(parameter_info.param), std::regex("[-/]"), "_");
});

TEST_F(Commands, StartWritesAStarterForEachSolutionAndOverwritesNothing) {
  save_file("my côurse/reduce/sum.cu", "my work");
  save_file("my côurse/compile_flags.txt", "my flags");
  ASSERT_EQ(run_script("primlab start 'my côurse'"), 0) << output;
  // reduce_by_key, lower_bound, segmented and top_k have a generated starter and no model solution.
  constexpr std::size_t kGeneratedStarterCount = 4;
  EXPECT_THAT(output,
              HasSubstr("Wrote " + std::to_string(list_solutions().size() + kGeneratedStarterCount - 1) + " starters"));
  EXPECT_EQ(read_home_file("my côurse/reduce/sum.cu"), "my work");
  EXPECT_EQ(read_home_file("my côurse/compile_flags.txt"), "my flags");
}

TEST_F(Commands, PrintsOneHintPerRequest) {
  ASSERT_EQ(run_script("primlab start .; cd scan; primlab hint"), 0) << output;
  EXPECT_THAT(output, ::testing::AllOf(HasSubstr("transform/vector_add, hint 1 of"), Not(HasSubstr("hint 2"))));
  run_script("primlab hint Vector_Add");
  EXPECT_THAT(output, ::testing::AllOf(HasSubstr("hint 2 of"), Not(HasSubstr("hint 1"))));
}

TEST_F(Commands, InfersExerciseFromFileNameAndRecordsOnlyWorkspaceFiles) {
  save_file("elsewhere/Sum.cu", correct_sum_source);
  EXPECT_EQ(run_script("primlab start course; cd course/reduce; primlab check ../../elsewhere/Sum.cu"), 0) << output;
  EXPECT_FALSE(fs::exists(home_directory.path() / "course/.primlab/checked"));
  EXPECT_EQ(run_script("cd course/reduce; cp ../../elsewhere/Sum.cu sum.cu; primlab check ./sum.cu"), 0) << output;
  EXPECT_THAT(read_home_file("course/.primlab/checked/reduce/sum"), HasSubstr("passed"));
}

TEST_F(Commands, WatchChecksASavedFileAndShowsProgress) {
  EXPECT_EQ(run_script(R"(
    primlab start course; cd course; mkdir ../tmp
    TMPDIR=../tmp primlab check --watch >../log 2>&1 &
    wait_for_log() { until grep -q "$1" ../log; do kill -0 $!; sleep 0.1; done; }
    wait_for_log '^0 of .* exercises pass'
    cp $SOURCES/labs/reduce/sum/exercise/solution.cu swap; mv swap reduce/sum.cu
    wait_for_log '^1 of .* exercises pass'
    echo 'int forever = [] { for (volatile int on = 1; on;) {} return 0; }();' >>reduce/max.cu
    wait_for_log 'Checking reduce/max.cu'
    sleep 1; kill $!; wait $! || echo "status $?"
    rmdir ../tmp; cat ../log)"),
            0)
      << output;
  EXPECT_THAT(output,
              ::testing::AllOf(HasSubstr("reduce/sum: passed"), HasSubstr("[x] sum "), HasSubstr("status 143")));
}

TEST_F(Commands, HandoutContainsNoSolutionAndOnlyAutograderContainsSeed) {
  ASSERT_EQ(run_script("primlab handout $SOURCES/docs/example-course/course.toml"), 0) << output;
  std::vector<std::string> secret_texts{"in[i] - (i == 0", "i == 0 ? in[0]", "sum_blocks", "namespace prim"};
  for (const fs::path& solution : list_solutions()) secret_texts.push_back(read_file(solution));
  int file_count = 0;
  int seeded_file_count = 0;
  const auto inspect_file = [&](const fs::path& path, const std::string& bytes) {
    ++file_count;
    seeded_file_count += bytes.contains("put a secret") ? 1 : 0;
    EXPECT_TRUE(path.extension() != ".cu" || bytes.contains("TODO")) << path;
    EXPECT_NE(path.filename(), "emulated.so");
    for (const std::string& text : secret_texts) EXPECT_EQ(bytes.find(text), std::string::npos) << path << text;
  };
  for (const auto& entry : fs::recursive_directory_iterator(home_directory.path() / "handout/student")) {
    if (!entry.is_directory()) inspect_file(entry.path(), read_file(entry));
  }
  EXPECT_EQ(seeded_file_count, 0);
  ExtractionQuota quota{.remaining_entries = 1000, .remaining_bytes = 1 << 30};
  read_archive_file(
      home_directory.path() / "handout/autograder.zip", quota,
      [&](const fs::path& path, const PrefixReader& read_prefix) { inspect_file(path, read_prefix(1 << 30)); });
  EXPECT_EQ(seeded_file_count, 1);
  EXPECT_GT(file_count, 40);

  // The handout's program judges the private problem by loading its compiled library.
  EXPECT_EQ(run_script(R"(mv handout/student moved; cd moved
                     cp $SOURCES/docs/example-course/differences/solution.cu stencil/differences.cu
                     .primlab/program/primlab hint differences; .primlab/program/primlab check)"),
            1);
  EXPECT_THAT(output, ::testing::AllOf(HasSubstr("hint 1 of 2"), HasSubstr("10 of 30 points")));
  EXPECT_EQ(run_script("primlab handout $SOURCES/docs/example-course/course.toml --out moved"), 2);
}

TEST_F(Commands, HandoutNeedsAPassingSolutionAndCarriesHeadersFilesAndStatement) {
  save_file("course.toml", "seed = 1\nexercise = [{ folder = 'blur' }]");
  save_file("class/Ada/blur.cu", "\n");
  ASSERT_EQ(run_script("cp -rL $SOURCES/docs/example-course/blur .; chmod -R u+w blur; primlab handout course.toml"), 0)
      << output;
  EXPECT_THAT(read_home_file("handout/student/README.md"),
              ::testing::AllOf(HasSubstr("Blur a grayscale image."), HasSubstr("radius is from 0 to 3.")));
  EXPECT_THAT(read_home_file("handout/student/stencil/blur.cu"), HasSubstr("#include \"border.h\""));

  // The fault appears only if there are more rows than columns, and the student's copy of the header is ignored.
  EXPECT_EQ(run_script(R"(sed -i 's/(rows + kTileWidth/(columns + kTileWidth/' blur/solution.cu
                          cp blur/solution.cu handout/student/stencil/blur.cu; cd handout/student
                          sed -i 's/extent - 1/extent/' stencil/border.h
                          .primlab/program/primlab check blur --shape rows=17,columns=2 --input disc)"),
            1);
  const auto names_unwritten_row = HasSubstr("out[row 16, column 0] should be");
  EXPECT_THAT(output, ::testing::AllOf(names_unwritten_row, HasSubstr("(shape rows=17,columns=2,radius=1, disc input)"),
                                       Not(HasSubstr("out-of-bounds"))));
  EXPECT_EQ(run_script("primlab grade course.toml class"), 2);
  EXPECT_THAT(output, ::testing::AllOf(HasSubstr("stencil/blur fails its own solution"), names_unwritten_row));
  EXPECT_FALSE(fs::exists(home_directory.path() / "grades/gradebook.csv"));
}

TEST_F(Commands, GradesZipExportWithPrivateProblemAndCachesResults) {
  save_file("export/Ada/common.h", "#define FIRST 0\n");
  save_file("export/Ada/stencil/differences.cu",
            "#include \"../common.h\"\n" + read_file("docs/example-course/differences/solution.cu"));
  save_file("export/Bo/sum.cu", "\n");
  write_zip(home_directory.path() / "export", home_directory.path() / "export.zip");
  const std::string grade_command = "primlab grade $SOURCES/docs/example-course/course.toml export.zip";
  ASSERT_EQ(run_script(grade_command), 0) << output;
  EXPECT_THAT(read_home_file("grades/gradebook.csv"),
              HasSubstr("\"Ada\",\"\",10,30,0,0,10,\"sum: missing; weighted_scan: missing\""));
  EXPECT_THAT(read_home_file("grades/students/Bo/feedback.txt"), HasSubstr("it is empty"));
  EXPECT_EQ(Json::parse(read_home_file("grades/students/Ada/results.json"))["score"], 10);
  ASSERT_EQ(run_script(grade_command), 0);
  EXPECT_THAT(output, HasSubstr("files: 2; cached results: 2"));
}

TEST_F(Commands, EveryAssignmentOfTheReadyCourseNamesExistingExercises) {
  save_file("class/student/notes.txt", "");
  EXPECT_EQ(
      run_script(
          R"(for week in {01..12}; do primlab export-sources $SOURCES/docs/course/week$week.toml class --out $week; done
                          ls 12/base)"),
      0)
      << output;
  EXPECT_THAT(output, HasSubstr("matmul.cpp"));
}

TEST_F(Commands, SandboxIsolatesSubmission) {
  save_file("class/other/max.cu", "// Another student's file.");
  const std::string feedback =
      grade_sum(R"(
    #include <cstdio>
    #include <cstdlib>
    #include <sys/socket.h>
    #include <unistd.h>
    void solve(const int*, long long*, size_t) {
      const auto sees = [](const char* path) { return access(path, F_OK) == 0; };
      printf("home %d, bundle %d, write %d, secret %d, socket %d, fork %d.", sees(")" +
                home_directory.path().string() + R"("), sees(")" + fs::canonical("bundle/primlab").string() +
                R"("), !!fopen("new", "w") + !!fopen("/dev/shm/new", "w"), !!getenv("SECRET"),
             socket(AF_INET, SOCK_STREAM, 0), fork());
    })");
  EXPECT_THAT(feedback, HasSubstr("home 0, bundle 0, write 0, secret 0, socket -1, fork -1."));
}

TEST_F(Commands, EnforcesResourceLimitsAndRejectsForgedVerdicts) {
  const auto grade_body = [&](const std::string& body) {
    return grade_sum(
        "#include <pthread.h>\n#include <unistd.h>\n#include <vector>\nvoid solve(const int*, long long*, size_t) {" +
        body + '}');
  };
  EXPECT_THAT(grade_body("while (true) new std::vector<char>(1 << 24, 1);"), HasSubstr("its 512 MiB"));
  EXPECT_THAT(
      grade_body(
          "for (pthread_t id;; usleep(100)) pthread_create(&id, 0, reinterpret_cast<void* (*)(void*)>(pause), 0);"),
      HasSubstr("64 host threads"));
  EXPECT_THAT(grade_body(R"(write(3, "\x14\0\0\0{\"verdict\":\"passed\"}", 24);)"),
              ::testing::AllOf(HasSubstr("0 of 10 points\n"), HasSubstr("checker's own socket")));
}

TEST_F(Commands, RetriesExternallyKilledSubmission) {
  save_file("course.toml", "seed = 1\n[[exercise]]\nname = 'sum'");
  save_file("class/student/sum.cu", "#include <unistd.h>\nint slow_to_start = sleep(1);\n" + correct_sum_source);
  // Simulates the out-of-memory killer, first during compilation (step 0) and then during execution (step 1).
  for (const std::string step : {"0", "1"}) {
    save_file("killer", R"(#!/bin/bash
      [[ $* != *'"step":)" + step +
                            R"('* ]] || ! grep -q sum primlab-submission.cu || (sleep 0.15; kill -KILL $$) &
      exec ')" + fs::canonical("bundle/bin/bwrap").string() +
                            R"(' "$@")");
    EXPECT_EQ(run_script("chmod +x killer; PRIMLAB_BWRAP=killer primlab grade course.toml class"), 2) << output;
    EXPECT_THAT(read_home_file("grades/gradebook.csv"), HasSubstr(",,10,,\"sum: review: not judged"));
  }
  EXPECT_EQ(run_script("primlab grade course.toml class"), 0) << output;
  EXPECT_THAT(read_home_file("grades/gradebook.csv"), HasSubstr(",10,10,10,"));
}

TEST_F(Commands, FullDiskIsNotReportedAsCompileError) {
  save_file("sum.cu", correct_sum_source);
  EXPECT_EQ(run_script("mkdir small; $SOURCES/bundle/bin/bwrap --dev-bind / / --size 1000000 --tmpfs $PWD/small "
                       "env TMPDIR=$PWD/small primlab check sum sum.cu"),
            2);
  EXPECT_THAT(output, HasSubstr("disk nearly full"));
}

TEST_F(Commands, CorruptArchiveNeedsReviewUnlessAnswerPasses) {
  save_file("class/student/work.zip", "not a zip");
  EXPECT_THAT(grade_sum("#include \"lost.h\"\n" + correct_sum_source), HasSubstr("cannot be read: work.zip"));
  EXPECT_THAT(read_home_file("grades/gradebook.csv"), HasSubstr(",,10,,\"sum: review: unreadable"));
  EXPECT_THAT(grade_sum(correct_sum_source), HasSubstr("student: 10 of 10"));
}

TEST_F(Commands, GradesNotebookCellsAndUtf16AndLeavesUnreadableWorkForReview) {
  const auto encode_utf16 = [](const std::string& ascii_text) {
    std::string bytes = "\xff\xfe";
    for (const char character : ascii_text) bytes += {character, '\0'};
    return bytes;
  };
  save_file("class/notebook/sum.cpp", "%%writefile sum.cu\n#include \"types.h\"\n" + correct_sum_source);
  save_file("class/notebook/types.h", encode_utf16("#include <cstddef>\r\n"));
  save_file("class/notebook/sum_old.cpp", "void solve() {}");
  save_file("class/binary/sum.cu", encode_utf16(correct_sum_source).substr(2));
  save_file("class/versions/sum.cu", "syntax error");
  save_file("class/versions/sum_v2.cu", correct_sum_source);
  EXPECT_THAT(grade_sum(encode_utf16(correct_sum_source)), HasSubstr("student: 10 of 10"));
  const std::string gradebook = read_home_file("grades/gradebook.csv");
  EXPECT_THAT(gradebook, HasSubstr("\"notebook\",\"\",10,10,10,"));
  EXPECT_THAT(gradebook, HasSubstr("\"binary\",\"\",,10,,\"sum: review: not source"));
  EXPECT_THAT(gradebook, HasSubstr("\"versions\",\"\",,10,,\"sum: review: other files"));

  save_file("other.toml", "seed = 1\n[[exercise]]\nname = 'max'");
  EXPECT_EQ(run_script("primlab grade other.toml class"), 2);
  EXPECT_EQ(read_home_file("grades/gradebook.csv"), gradebook);
}

TEST_F(Commands, EnforcesCourseRules) {
  const std::string lib_source =
      "#include \"lib/prim.cuh\"\nvoid solve(const int* in, long long* out, size_t n) { prim::reduce(in, out, n, 0LL); "
      "}";
  EXPECT_THAT(grade_sum(lib_source), HasSubstr("sum.cu:1: not-allowed: this assignment does not allow lib"));
  EXPECT_THAT(grade_sum(lib_source, "allow = ['lib']"), HasSubstr("student: 10 of 10"));
  EXPECT_THAT(grade_sum("// #include <thrust/reduce.h>\n" + correct_sum_source), HasSubstr("student: 10 of 10"));
  EXPECT_THAT(grade_sum(R"(#include <numeric>
    #include <vector>
    void solve(const int* in, long long* out, size_t n) {
      std::vector<int> copy(n);
      cudaMemcpy(copy.data(), in, n * sizeof *in, cudaMemcpyDeviceToHost);
      const long long sum = std::accumulate(copy.begin(), copy.end(), 0LL);
      cudaMemcpy(out, &sum, sizeof sum, cudaMemcpyHostToDevice);
    })"),
              ::testing::AllOf(HasSubstr("student: 0 of 10"), HasSubstr("must be done on the GPU")));
  EXPECT_THAT(grade_sum(R"(__global__ void add(const int* in, long long* out, size_t n) {
      long long sum = 0;
      for (size_t i = 0; i < n; ++i) sum += in[i];
      *out = sum;
    }
    void solve(const int* in, long long* out, size_t n) { add<<<1, 1>>>(in, out, n); })"),
              ::testing::AllOf(HasSubstr("student: 7.5 of 10"), HasSubstr("The computation is serial")));
  EXPECT_THAT(grade_sum(correct_sum_source, "goals = [{ ceiling_fraction = 0.1, points = 1 }]"),
              HasSubstr("(needs a GPU)"));
  EXPECT_THAT(output, HasSubstr("speed goals are left for review"));
}

TEST_F(Commands, GradeRejectsInvalidArgumentsAndBrokenSandbox) {
  save_file("course.toml", "seed = 1\n[[exercise]]\nname = 'sum'");
  save_file("class/student/sum.cu", correct_sum_source);
  save_file("no-namespaces", "#!/bin/sh\necho 'bwrap: No permissions to create a new namespace' >&2; exit 1");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"chmod +x no-namespaces; PRIMLAB_BWRAP=no-namespaces primlab grade course.toml class", "only under bubblewrap"},
      {"PRIMLAB_TOOLCHAIN=/nowhere primlab grade course.toml class", "needs nvcc"},
      {"primlab grade course.toml class --out class/grades", "is inside the submissions directory"},
      {"primlab grade course.toml class/student --out class", "contains other files"},
      {"primlab grade course.toml nowhere", "\"nowhere\" does not exist"},
      {"primlab grade course.toml course.toml", "cannot read the submissions"},
  };
  for (const auto& [script, expected_message] : cases) {
    EXPECT_EQ(run_script(script), 2) << script;
    EXPECT_THAT(output, HasSubstr(expected_message));
    EXPECT_FALSE(fs::exists(home_directory.path() / "grades/gradebook.csv"));
  }
}

}  // namespace
}  // namespace course
