#include "course/gradebook.h"

#include <pugixml.hpp>

#include <random>

#include "checker/outcome_format.h"
#include "course/grades_directory.h"
#include "course/tests/fixture.h"
#include "support/errors.h"

namespace course {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

class Gradebook : public CourseTest {
 protected:
  const Course course = parse_course(R"([[exercise]]
name = 'sum'
points = 8
goals = [{ count = 'sectors', at_most = 100, points = 2 }, { ceiling_fraction = 0.5, points = 1 }])");
  const Result perfect_result{.status = Result::kPassed,
                              .max_correct_size = 70'001,
                              .counts = {{reports::Counter::kSectors, 100}},
                              .ceiling_fraction = 0.5};

  [[nodiscard]] std::optional<double> compute_points(const Result& result) const {
    const Score total = compute_score(course.exercises[0], result);
    return total.is_decided() ? std::optional(total.sum_earned_points()) : std::nullopt;
  }
};

TEST_F(Gradebook, AwardsAQuarterPerRubricItemPlusGoalPoints) {
  for (const auto& [max_correct_size, expected] :
       {std::pair<std::size_t, double>{31, 0}, {32, 2}, {256, 4}, {70'000, 4}, {70'001, 6}}) {
    EXPECT_EQ(compute_points({.status = Result::kFailed, .max_correct_size = max_correct_size}), expected);
  }
  // The checker's budget, not a wrong output, has limited the sizes of this file.
  EXPECT_EQ(compute_points({.status = Result::kFailed, .max_correct_size = 5003, .has_only_correct_outputs = true}),
            compute_points({.status = Result::kFailed, .max_correct_size = 70'001}));
  EXPECT_EQ(compute_points({.status = Result::kRejected, .max_correct_size = 70'001}), 0);
  EXPECT_EQ(compute_points(perfect_result), 11);
  Result inefficient_result = perfect_result;
  inefficient_result.counts[reports::Counter::kSectors] = 101;
  inefficient_result.ceiling_fraction = 0.49;
  EXPECT_EQ(compute_points(inefficient_result), 8);
}

TEST_F(Gradebook, SerialAnswerMissesThePassingItemUnlessExempt) {
  const auto score_parallelism = [&](const std::string& course_text, std::uint64_t parallelism) {
    Result result = perfect_result;
    result.parallelism = parallelism;
    const Exercise exercise = parse_course(course_text).exercises[0];
    const Score score = compute_score(exercise, result);
    EXPECT_EQ(list_missed_goals(exercise, result).empty(), score.is_full_credit());
    return score;
  };
  const std::string sum = "[[exercise]]\nname = 'sum'\n";
  EXPECT_EQ(score_parallelism(sum, 31).sum_earned_points(), 7.5);
  EXPECT_THAT(score_parallelism(sum, 31).to_text(), HasSubstr("parallelism at least 32 (yours: 31)"));
  EXPECT_TRUE(score_parallelism(sum, 32).is_full_credit());
  EXPECT_TRUE(score_parallelism(sum + "allow_serial = true", 1).is_full_credit());
  EXPECT_TRUE(score_parallelism("allow_serial = true\n" + sum, 1).is_full_credit());
  EXPECT_TRUE(score_parallelism("allow_serial = true\n" + sum + "allow_serial = false", 1).has_deduction());
  EXPECT_TRUE(score_parallelism("exercise = [{ name = 'small' }]", 7).is_full_credit());
  EXPECT_TRUE(score_parallelism("exercise = [{ name = 'small' }]", 6).has_deduction());
}

TEST_F(Gradebook, GoalBoundsAreInclusive) {
  const Course bounded_course = parse_course(R"([[exercise]]
name = 'sum'
points = 0
goals = [{ count = 'depth', at_least = 10, points = 1 }, { count = 'depth', at_least = 5, at_most = 20, points = 2 }])");
  for (const auto& [depth, expected] : {std::pair<std::uint64_t, double>{4, 0}, {5, 2}, {10, 3}, {20, 3}, {21, 1}}) {
    const Score score = compute_score(bounded_course.exercises[0],
                                      {.status = Result::kPassed, .counts = {{reports::Counter::kDepth, depth}}});
    EXPECT_EQ(score.sum_earned_points(), expected);
    EXPECT_THAT(score.to_text(), ::testing::AllOf(HasSubstr("depth at least 10 ("), HasSubstr("depth from 5 to 20 (")));
  }
}

TEST_F(Gradebook, LeavesUnmeasuredItemsUnscored) {
  Result untimed_result = perfect_result;
  untimed_result.ceiling_fraction = -1;
  Result unemulated_result = perfect_result;
  unemulated_result.counts.clear();
  const Result unsupported_result =
      make_result({.findings = {{checker::FindingKind::kRace}, checker::make_unsupported_finding("PTX")}}, "");
  for (const Result& result : {untimed_result, unemulated_result, unsupported_result}) {
    EXPECT_EQ(compute_points(result), std::nullopt);
    const StudentResults student{"a", "", {result}};
    EXPECT_THAT(format_gradebook_csv(course, {&student, 1}), HasSubstr("\"a\",\"\",,11,,\"sum: review: "));
    EXPECT_FALSE(make_gradescope_results(course, student)["tests"][0].contains("score"));
    EXPECT_THAT(format_junit_xml(course, {&student, 1}), HasSubstr("<skipped"));
  }
}

TEST_F(Gradebook, EscapesFormulasAndQuotesInNames) {
  const StudentResults student{"=SUM(A1), \"<b>\"", "-1", {perfect_result}};
  EXPECT_THAT(format_gradebook_csv(course, {&student, 1}),
              HasSubstr("\r\n\"'=SUM(A1), \"\"<b>\"\"\",\"'-1\",11,11,11,\"\"\r\n"));
}

TEST_F(Gradebook, RandomNamesGetUniqueDirectoriesAndWellFormedXml) {
  std::mt19937 random_engine(1);
  const std::vector<std::string> name_fragments{"..",           "/", "a", "A", "<", "&", "\x01", "\xff",
                                                "\xef\xbf\xbf", "é", "\n"};
  std::vector<StudentResults> students(100);
  for (StudentResults& student : students) {
    for (int index = 0; index < 2; ++index) student.name += name_fragments[random_engine() % name_fragments.size()];
    student.results = {{.status = Result::kFailed, .feedback = checker::sanitize_text(student.name)}};
  }
  GradesDirectory(directory.path() / "out").write_grades(course, students);
  EXPECT_EQ(std::ranges::distance(fs::directory_iterator(directory.path() / "out/students")), 100);
  pugi::xml_document document;
  const std::string xml = read_file(directory.path() / "out/junit.xml");
  ASSERT_TRUE(document.load_string(xml.c_str()));
  EXPECT_EQ(document.select_nodes("//testcase/failure").size(), 100U);
  EXPECT_EQ(xml.find_first_of("\x01\xff"), std::string::npos);
}

TEST_F(Gradebook, BacksUpAnEditedGradebook) {
  const GradesDirectory output(directory.path() / "out");
  const auto count_output_files = [&] {
    return std::ranges::distance(fs::directory_iterator(directory.path() / "out"));
  };
  output.write_grades(course, std::vector<StudentResults>{{"a", "", {perfect_result}}});
  const auto initial_file_count = count_output_files();
  output.write_grades(course, std::vector<StudentResults>{{"a", "", {perfect_result}}, {"b", "", {perfect_result}}});
  EXPECT_EQ(count_output_files(), initial_file_count);
  save_file("out/gradebook.csv", "edited text");
  output.write_grades(course, std::vector<StudentResults>{{"a", "", {perfect_result}}, {"b", "", {perfect_result}}});
  EXPECT_EQ(
      read_file(directory.path() / ("out/gradebook.edited-" + compute_sha256("edited text").substr(0, 8) + ".csv")),
      "edited text");
}

TEST_F(Gradebook, NeverOverwritesTheGradebookOfAnotherCourseOrClass) {
  const GradesDirectory output(directory.path() / "out");
  output.write_grades(course, std::vector<StudentResults>{{"a", "", {perfect_result}}});
  EXPECT_NO_THROW(output.require_same_course(parse_course("exercise = [{ name = 'sum', points = 3 }]")));
  for (const char* text : {"exercise = [{ name = 'max' }]", "title = 'Homework 3'\nexercise = [{ name = 'sum' }]"}) {
    EXPECT_THAT([&] { output.require_same_course(parse_course(text)); },
                ::testing::ThrowsMessage<support::UsageError>(HasSubstr("another course, \"Assignment\" (test/sum)")));
  }
  const std::string first_gradebook = read_file(output.gradebook_path());
  output.write_grades(course, std::vector<StudentResults>{{"b", "", {perfect_result}}});
  EXPECT_EQ(
      read_file(directory.path() / ("out/gradebook.previous-" + compute_sha256(first_gradebook).substr(0, 8) + ".csv")),
      first_gradebook);
}

TEST_F(Gradebook, PartialCreditEndsAtTheMaximumSizeOfTheProblem) {
  const Course small_course = parse_course("exercise = [{ name = 'small', points = 8 }]");
  const auto score_at_size = [&](std::size_t size) {
    return compute_score(small_course.exercises[0], {.status = Result::kFailed, .max_correct_size = size});
  };
  EXPECT_EQ(score_at_size(999).sum_earned_points(), 4);
  EXPECT_EQ(score_at_size(1000).sum_earned_points(), 6);
  EXPECT_THAT(score_at_size(1000).to_text(), HasSubstr("at every tested size, up to 1000\n"));
}

}  // namespace
}  // namespace course
