#include "course/class_export.h"

#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <chrono>
#include <ctime>
#include <map>
#include <random>

#include "course/answers.h"
#include "course/store.h"
#include "course/tests/fixture.h"
#include "support/errors.h"

namespace course {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Files = std::vector<std::pair<std::string, std::string>>;

// Returns a zip archive of `files`. A text of the form "->TARGET" creates a symbolic link.
std::string make_zip(const Files& files) {
  std::string bytes(8 << 20, '\0');
  std::size_t archive_size = 0;
  archive* const writer = archive_write_new();
  archive_write_set_format_zip(writer);
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &archive_size);
  for (const auto& [name, text] : files) {
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, (text.starts_with("->") ? AE_IFLNK : AE_IFREG) | 0644);
    if (text.starts_with("->")) archive_entry_set_symlink(entry, text.c_str() + 2);
    archive_entry_set_size(entry, std::ssize(text));
    archive_write_header(writer, entry);
    archive_write_data(writer, text.data(), text.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, archive_size);
}

// Returns a definition of solve that contains `marker`.
std::string make_solution(const std::string& marker) { return "void solve(int* out) { " + marker + "; }"; }

class Export : public CourseTest {
 protected:
  // Returns, for each student, the concatenated texts of the answers to the first exercise of `course`.
  std::map<std::string, std::string> read_answers(const Course& course) {
    std::map<std::string, std::string> answers_by_student;
    for (const Student& student : read_class_export(directory.path(), course).students) {
      const Sources sources = read_sources(student.uploads);
      const std::string id = student.identity.get_display_id();
      std::string& text = answers_by_student[student.name + (id.empty() ? "" : '#' + id)];
      for (const fs::path& path : select_answer(sources, course.exercises[0], course).answers) {
        text += sources.files.at(path).text;
      }
    }
    return answers_by_student;
  }

  // Replaces the contents of the export with `files`.
  void save_export(const Files& files) {
    fs::remove_all(directory.path());
    fs::create_directory(directory.path());
    for (const auto& [name, text] : files) save_file(name, text);
  }

  Sources read_first_student(const Files& files) {
    save_export(files);
    return read_sources(read_class_export(directory.path(), make_two_exercise_course()).students.at(0).uploads);
  }

  Sources read_zip_sources(const std::string& bytes) {
    return read_sources({{save_file("upload", bytes), "work.zip"}});
  }
};

TEST_F(Export, ParsesTheNamesOfEachLms) {
  for (const auto& [name, text] : Files{
           {"canvas_LATE_11_901_sum-1.cu", "a"},
           {"canvas_LATE_11_902_max.cu", "x"},
           {"canvas_12_903_hw.zip", make_zip({{"hw/SUM.CU", "b"}, {"__MACOSX/hw/._SUM.CU", "x"}})},
           {"eighth_16_904_sum-0b5e7c1a-93f2-4d6e-8a41-123456789012.cu", "i"},
           {"linked_17_link.html", "x"},
           {"LATE_anon_xY3k9_905_sum.cu", "j"},
           {"LATE_anon_xY3k9_906_max.cu", "x"},
           {"Default group_assignsubmission_file_sum.cu", "k"},
           {"Zoë Moodle_13_assignsubmission_file_/sum (1).cu", "c"},
           {"Flat Moodle_14_assignsubmission_file_sum.cu", "d"},
           {"HW 2_board_attempt_2027-01-01-09-00-00_sum.cu", "x"},
           {"HW 2_board_attempt_2027-01-02-08-00-00_sum.cu", "e"},
           {"HW 2_board_attempt_2027-01-02-08-00-00.txt", "x"},
           {"15-77 - Bright-Space - Jan 2, 2027 1030 AM/sum.cu.txt", "f"},
           {"loose_sum.cu", "g"},
           {"loose_max.cu", "x"},
           {"nested.zip", make_zip({{"a\\b.zip", make_zip({{"c/nested_sum.cu", "h"}})}})},
           {"nothing/report.pdf", "x"},
           {"__MACOSX/sum.cu", "x"},
           {"index.html", "x"},
       }) {
    save_file(name, text);
  }
  EXPECT_EQ(read_answers(make_two_exercise_course()), (std::map<std::string, std::string>{{"canvas#11", "a"},
                                                                                          {"canvas#12", "b"},
                                                                                          {"eighth#16", "i"},
                                                                                          {"linked#17", ""},
                                                                                          {"anon#xY3k9", "j"},
                                                                                          {"Default group", "k"},
                                                                                          {"Zoë Moodle#13", "c"},
                                                                                          {"Flat Moodle#14", "d"},
                                                                                          {"board", "e"},
                                                                                          {"Bright-Space#15", "f"},
                                                                                          {"loose", "g"},
                                                                                          {"nested", "h"},
                                                                                          {"nothing", ""}}));
  EXPECT_THAT(read_class_export(directory.path(), make_two_exercise_course()).skipped_paths, ElementsAre("index.html"));
}

TEST_F(Export, ReadsNamesAndGroupsFromGradescopeMetadata) {
  save_file("assignment_7_export/submission_1/sum.cu", "a");
  save_file("assignment_7_export/submission_2/sum.cu", "b");
  save_file("assignment_7_export/submission_3/sum.cu", "c");
  const std::string metadata_path = "assignment_7_export/submission_metadata.yml";
  save_file(metadata_path, R"(---
submission_1:
  :submitters:
  - :name: Zoë
    :sid: '011'
  - :name: Partner
    :sid:
    :email: partner@example.org
  :created_at: 2027-01-02 10:30:00.123456000 Z
submission_2:
  :submitters: []
)");
  EXPECT_THAT(read_answers(make_two_exercise_course()),
              ElementsAre(std::pair("Partner#partner@example.org", "a"), std::pair("Zoë#011", "a"),
                          std::pair("submission_2", "b"), std::pair("submission_3", "c")));
  for (const std::string& invalid_yaml : {std::string("submission_1: [oops"), std::string(100'000, '[')}) {
    save_file(metadata_path, invalid_yaml);
    EXPECT_THAT([&] { read_answers(make_two_exercise_course()); },
                ::testing::ThrowsMessage<support::UsageError>(HasSubstr("submission_metadata.yml")));
  }
}

TEST_F(Export, RestoresTheOriginalNameOfAResubmittedHeader) {
  const Sources sources = read_zip_sources(
      make_zip({{"common-2.h", "a"}, {"own.h", "b"}, {"own (1).h", "x"}, {"step-1.h", "x"}, {"step-2.h", "x"}}));
  EXPECT_EQ(sources.files.at("work.zip/common.h").text, "a");
  EXPECT_EQ(sources.files.at("work.zip/common-2.h").text, "a");
  EXPECT_EQ(sources.files.at("work.zip/own.h").text, "b");
  EXPECT_FALSE(sources.files.contains("work.zip/step.h"));
}

TEST_F(Export, MatchesManyCopySuffixesWithoutExcessiveBacktracking) {
  std::string name = "sum";
  for (int index = 0; index < 27; ++index) name += "-12345678-1234-1234-1234-123456789012";
  const auto start_time = std::chrono::steady_clock::now();
  EXPECT_EQ(read_zip_sources(make_zip({{name + "x.h", "a"}})).files.size(), 1U);
  EXPECT_LT(std::chrono::steady_clock::now() - start_time, std::chrono::seconds(5));
}

TEST_F(Export, DistinguishesAClassDirectoryFromASingleStudent) {
  save_file("only/reduce/sum.cu", "a");
  save_file("only/other/max.cu", "x");
  EXPECT_THAT(read_answers(make_two_exercise_course()), ElementsAre(std::pair("only", "a")));
  save_file("only/other/sum.cu", "b");
  EXPECT_THAT(read_answers(make_two_exercise_course()), ElementsAre(std::pair("other", "b"), std::pair("reduce", "a")));
}

TEST_F(Export, IgnoresStartersDuplicatesAndLinks) {
  const Course course = parse_course("exercise = [{ name = 'max' }, { name = 'sum' }]");
  save_file("starter/max.cu", course.exercises[0].load_starter());
  save_file("starter/max copy.cu", "a");
  save_file("other/pair_max.cu", "x");
  save_file("copies/1/max.cu", "a\n");
  save_file("copies/2/max.cu", "a\r\n");
  save_file("ambiguous/1/max.cu", "a");
  save_file("ambiguous/2/max.cu", "b");
  fs::create_directory(directory.path() / "linked");
  fs::create_symlink("../ambiguous/1/max.cu", directory.path() / "linked/max.cu");
  EXPECT_EQ(read_answers(course),
            (std::map<std::string, std::string>{
                {"starter", "a"}, {"other", ""}, {"copies", "a\n"}, {"ambiguous", "ab"}, {"linked", ""}}));
}

TEST_F(Export, ReportsALinkedAnswerForReview) {
  const Course course = make_two_exercise_course();
  fs::create_directory(directory.path() / "ada");
  fs::create_symlink(save_file("elsewhere.txt", make_solution("a")), directory.path() / "ada/sum.cu");
  for (const Sources& sources :
       {read_sources({{directory.path() / "ada", ""}}), read_zip_sources(make_zip({{"sum.cu", "->elsewhere.txt"}}))}) {
    const AnswerSelection selection = select_answer(sources, course.exercises[0], course);
    EXPECT_TRUE(sources.files.empty());
    EXPECT_THAT(selection.alternatives, ElementsAre(::testing::EndsWith("sum.cu (link)")));
  }
}

TEST_F(Export, SelectsTheLatestUploadOfEachExercise) {
  const std::string latest = make_solution("latest");
  const std::string earlier = make_solution("earlier");
  const std::vector<Files> exports{
      {{"kim_104_5005_sum.cu", earlier}, {"kim_LATE_104_5099_sum-2.cu", latest}},
      {{"kim_104_999_sum-1.cu", earlier}, {"kim_104_1000_sum.cu", latest}},
      {{"kim_104_5005_sum.cu", earlier}, {"kim_LATE_104_5099_sum_v2.cpp", latest}},
      {{"kim_104_5005_sum.cu", latest}, {"kim_104_5006_sum_old.cu", earlier}},
      {{"kim_104_5005_sum.cu.txt", earlier}, {"kim_104_5099_sum.cu-1.txt", latest}},
      {{"kim_104_5005_hw.zip", make_zip({{"sum.cu", earlier}})},
       {"kim_104_5099_hw-1.zip", make_zip({{"sum.cu", latest}})}},
      {{"kim_104_5005_sum.cu", latest}, {"kim_104_5099_sum-1.cu", "\n"}},
      {{"on time/kim_104_5005_sum.cu", earlier}, {"late/kim_LATE_104_5099_sum.cu", latest}},
      {{"1-7 - Kim - Jan 2, 2027 930 AM/sum.cu", earlier}, {"1-7 - Kim - Jan 2, 2027 1030 AM/sum.cu", latest}},
      {{"1-7 - Kim - Jan 2, 2027 1259 PM - sum.cu", earlier}, {"1-7 - Kim - Jan 2, 2027 100 PM - sum.cu", latest}},
      {{"1-7 - Kim - Jan 2, 2027 1205 AM/sum.cu", earlier}, {"1-7 - Kim - Jan 2, 2027 105 AM/sum (1).cu", latest}},
      {{"1-7 - Kim - 30 March 2027 2310/sum.cu", earlier}, {"1-7 - Kim - 1 April 2027 0800/sum.cu", latest}},
      {{"HW_kim_attempt_2027-01-01-09-00-00_sum.cu", latest}, {"HW_kim_attempt_2027-01-02-08-00-00_max.cu", earlier}},
      {{"kim/sum.cu", ""}, {"kim/sum (1).cu", latest}},
  };
  for (const Files& files : exports) {
    save_export(files);
    EXPECT_THAT(read_answers(make_two_exercise_course()), ElementsAre(::testing::Pair(::testing::_, latest)))
        << files[1].first;
  }
}

TEST_F(Export, BrightspaceDatesSortChronologically) {
  std::mt19937 random_engine(1);
  for (int iteration = 0; iteration < 30; ++iteration) {
    std::time_t time = 1'790'000'000 + static_cast<std::time_t>(random_engine() % 40'000'000);
    Files files;
    for (const char* text : {"earlier", "latest"}) {
      std::array<char, 64> name{};
      std::strftime(name.data(), name.size(), "1-7 - Kim - %b %d, %Y %I%M %p/sum.cu", std::gmtime(&time));
      files.emplace_back(name.data(), text);
      time += std::time_t{60} << (random_engine() % 20);
    }
    save_export(files);
    EXPECT_THAT(read_answers(make_two_exercise_course()), ElementsAre(std::pair("Kim#1", "latest")))
        << files[0].first << files[1].first;
  }
}

TEST_F(Export, UsesTheLatestVersionOfAHeader) {
  const Sources sources = read_first_student({{"kim_1_10_sum.cu", "#include \"a.h\"\n#include \"b-2.h\""},
                                              {"kim_1_11_a.h", "earlier"},
                                              {"kim_1_12_b.h", "first"},
                                              {"kim_1_13_b-2.h", "second"},
                                              {"kim_1_20_a-1.h", "latest"}});
  EXPECT_EQ(sources.files.at("a.h").text, "latest");
  EXPECT_EQ(sources.files.at("b.h").text, "first");
}

TEST_F(Export, AcceptsAnyFileNameThatContainsTheExerciseName) {
  for (const std::string name : {"sum.cpp", "sum_vic.cu", "HW2 sum v2.cu", "hw2Sum.CC", "sum2.c", "sum.cu.cu"}) {
    save_export({{"vic/" + name, make_solution("sum")}, {"vic/checksum.cu", "x"}, {"vic/sum.cuh", "x"}});
    EXPECT_THAT(read_answers(make_two_exercise_course()), ElementsAre(std::pair("vic", make_solution("sum")))) << name;
  }
  save_export({{"sum_vic.cu", "a"}, {"Ada_max.cu", "x"}, {"ada_sum (1).cpp", "b"}, {"max_sum_v2.cu", "c"}});
  EXPECT_THAT(read_answers(make_two_exercise_course()),
              ElementsAre(std::pair("Ada", "b"), std::pair("max", "c"), std::pair("vic", "a")));
}

TEST_F(Export, RequestsReviewIfAnUngradedFileMayContainTheAnswer) {
  const Course course = make_two_exercise_course();
  const support::TemporaryDirectory store_directory;
  const ResultStore store(store_directory.path(), course);
  const std::string first = make_solution("first");
  const std::string second = make_solution("second");
  // Each entry has the files of one student, and a path that the feedback must list.
  const std::vector<std::pair<Files, std::string>> cases{
      {{{"kim/sum.cu", first}, {"kim/sum (1).cu", second}}, "kim/sum (1).cu"},
      {{{"kim/v1/sum.cu", first}, {"kim/v2/sum.cu", second}}, "kim/v1/sum.cu"},
      {{{"1-7 - Kim - 2 mai 2027 930/sum.cu", first}, {"1-7 - Kim - 3 juin 2027 930/sum.cu", second}}, "930/sum.cu"},
      {{{"kim/homework.cu", first}}, "kim/homework.cu"},
      {{{"kim/sum.cuh", first}}, "kim/sum.cuh"},
      {{{"kim/code.txt", first}}, "kim/code.txt"},
      {{{"kim/Untitled.ipynb", "{}"}}, "kim/Untitled.ipynb"},
      {{{"kim/sum.docx", "x"}}, "kim/sum.docx"},
      {{{"kim_1_link.html", "x"}}, "kim_1_link.html"},
  };
  for (const auto& [files, listed_path] : cases) {
    const Result result = store.get_result(store.add_submission(read_first_student(files)).at(0));
    EXPECT_EQ(result.status, Result::kNeedsReview) << listed_path;
    EXPECT_THAT(result.feedback, HasSubstr(listed_path));
  }

  const Sources versions = read_first_student({{"kim/sum.cu", first}, {"kim/sum_v2.cu", second}});
  EXPECT_THAT(store.add_submission(versions).at(0).review_reason, HasSubstr("kim/sum_v2.cu"));
  const Sources headers =
      read_first_student({{"kim/sum.cu", "#include \"a.h\""}, {"kim/a.h", "1"}, {"kim/a (1).h", "2"}});
  EXPECT_THAT(store.add_submission(headers).at(0).review_reason, HasSubstr("a.h"));

  const Sources unrelated =
      read_first_student({{"kim/max.cu", first}, {"kim/main.cu", "int main() { solve(0); }"}, {"kim/report.pdf", "x"}});
  const Result missing = store.get_result(store.add_submission(unrelated).at(0));
  EXPECT_EQ(missing.status, Result::kMissing);
  EXPECT_THAT(missing.feedback, HasSubstr("Files found: kim/main.cu, kim/max.cu, kim/report.pdf"));
}

TEST_F(Export, SeparatesTheStudentsOfSections) {
  using Answers = std::map<std::string, std::string>;
  const std::vector<std::pair<Files, Answers>> cases{
      {{{"section1/ada/sum.cu", "a"}, {"section1/bob/max.cu", "x"}, {"cy/sum.cu", "c"}},
       {{"ada", "a"}, {"bob", ""}, {"cy", "c"}}},
      {{{"export/hw2/mon/ada/sum.cu", "a"}, {"export/hw2/mon/bob_sum.cu", "b"}, {"export/hw2/tue/cy/sum.cu", "c"}},
       {{"ada", "a"}, {"bob", "b"}, {"cy", "c"}}},
      {{{"Section A/ada/sum.cu", "a"}, {"Section B/ada/sum.cu", "b"}},
       {{"Section A/ada", "a"}, {"Section B/ada", "b"}}},
      {{{"mon/ada_1_10_sum.cu", "a"}, {"mon/bob_2_11_sum.cu", "b"}, {"cy/sum.cu", "c"}},
       {{"ada#1", "a"}, {"bob#2", "b"}, {"cy", "c"}}},
      {{{"ada/repository/sum.cu", "a"}, {"bob/repository/sum.cu", "b"}}, {{"ada", "a"}, {"bob", "b"}}},
  };
  for (const auto& [files, expected] : cases) {
    save_export(files);
    EXPECT_EQ(read_answers(make_two_exercise_course()), expected) << files[0].first;
  }
}

TEST_F(Export, SeparatesBlackboardTitlesFromUserNames) {
  const std::string attempt = "_attempt_2027-01-01-09-00-00";
  save_export({{"HW_2_bsmith" + attempt + "_sum.cu", "a"}});
  EXPECT_THAT(read_answers(make_two_exercise_course()), ElementsAre(std::pair("bsmith", "a")));
  save_file("HW_2_b_jones" + attempt + "_sum.cu", "b");
  EXPECT_THAT(read_answers(make_two_exercise_course()),
              ElementsAre(std::pair("b_jones", "b"), std::pair("bsmith", "a")));
  save_export({{"HW_2_b_jones" + attempt + "_sum.cu", "b"},
               {"HW_2_b_jones" + attempt + ".txt", "Name: Bo Jones (b_jones)\r\nAssignment: HW_2\r\n"}});
  EXPECT_THAT(read_answers(make_two_exercise_course()), ElementsAre(std::pair("b_jones", "b")));
}

TEST_F(Export, DoesNotParseADateAsAStudentId) {
  save_file("hw_2027_01_one/sum.cu", "a");
  save_file("hw_2027_01_two/sum.cu", "b");
  EXPECT_THAT(read_answers(make_two_exercise_course()),
              ElementsAre(std::pair("hw_2027_01_one", "a"), std::pair("hw_2027_01_two", "b")));
}

TEST_F(Export, AcceptsAnyFileNameInASingleExerciseCourse) {
  save_file("one.cu", "a");
  save_file("two/homework.cu", "b");
  EXPECT_THAT(read_answers(parse_course("exercise = [{ name = 'sum' }]")),
              ElementsAre(std::pair("one", "a"), std::pair("two", "b")));
}

TEST_F(Export, SanitizesPathTraversalInArchives) {
  const std::vector<std::string> components{"..", "/", "\\", ".", "a", "C:", "//", "x.cu"};
  std::mt19937 random_engine(1);
  Files files{{"link.cu", "->/etc/passwd"}};
  for (int index = 0; index < 500; ++index) {
    std::string name;
    for (int component_index = 0; component_index < 6; ++component_index) {
      name += components[random_engine() % components.size()];
    }
    files.emplace_back(name + "/sum.cu", "text");
  }
  const Sources sources = read_zip_sources(make_zip(files));
  EXPECT_GT(sources.files.size(), 50U);
  for (const auto& [path, file] : sources.files) {
    EXPECT_TRUE(path.lexically_normal().string().starts_with("work.zip/")) << path;
    EXPECT_EQ(file.text, "text");
  }
}

TEST_F(Export, LimitsArchiveSizeAndNestingDepth) {
  const std::string zeros_archive = make_zip({{"zeros", std::string(64 << 20, '\0')}});
  Files archive_copies;
  for (int index = 0; index < 100; ++index) archive_copies.emplace_back(std::to_string(index) + ".zip", zeros_archive);
  EXPECT_THAT(read_zip_sources(make_zip(archive_copies)).read_error, HasSubstr("too many bytes"));

  std::string nested_archive = make_zip({{"sum.cu", "deep"}});
  for (int index = 0; index < 3; ++index) nested_archive = make_zip({{"more.zip", nested_archive}});
  EXPECT_THAT(read_zip_sources(nested_archive).read_error, HasSubstr("nested more than three deep"));
  EXPECT_THAT(read_zip_sources(nested_archive).files, IsEmpty());
}

TEST_F(Export, ReportsACorruptArchiveAndReadsTheOtherFiles) {
  const Sources sources = read_zip_sources(make_zip({{"bad.zip", "not a zip"}, {"sum.cu", "a"}}));
  EXPECT_THAT(sources.read_error, HasSubstr("work.zip/bad.zip: "));
  EXPECT_THAT(sources.files, ElementsAre(::testing::Pair("work.zip/sum.cu", ::testing::Field(&SourceFile::text, "a"))));
}

}  // namespace
}  // namespace course
