#include <random>
#include <regex>

#include "course/tests/fixture.h"
#include "support/errors.h"

namespace course {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using CourseFile = CourseTest;

// Uses every key of format 1. Every later release must read stored course files, so this text must not change.
constexpr const char* kFormat1Text = R"(format = 1
title = "Thèse"
seed = "hush"  # a comment
allow = ["thrust"]
time_limit = 5

[[exercise]]
name = "test/sum"
points = 7.5
goals = [{ count = "sectors", at_most = 900, points = 2 }, { ceiling_fraction = 0.5, points = 1 }]

[[exercise]]
name = "MAX"
allow = ["lib"]
partial_credit = false
)";

TEST_F(CourseFile, ReadsFormat1WithOrWithoutBomAndCrlf) {
  for (const std::string& text :
       {std::string(kFormat1Text), "\xef\xbb\xbf" + std::regex_replace(kFormat1Text, std::regex("\n"), "\r\n")}) {
    const Course course = parse_course(text);
    EXPECT_EQ(course.title, "Thèse");
    EXPECT_EQ(course.time_limit_seconds, 5U);
    EXPECT_EQ(course.get_max_points(), 20.5);
    const Exercise& sum = course.exercises.at(0);
    const Exercise& max = course.exercises.at(1);
    EXPECT_TRUE(sum.rules.thrust && !sum.rules.lib && sum.partial_credit && sum.needs_gpu());
    EXPECT_TRUE(!max.rules.thrust && max.rules.lib && !max.partial_credit && !max.needs_gpu());
    EXPECT_EQ(sum.goals.at(0).max_count, 900U);
    EXPECT_EQ(course.make_judge_options(sum).seed, 0x34e84dc4433fb09dU);
    EXPECT_NE(course.make_judge_options(sum).seed, course.make_judge_options(max).seed);
  }
}

TEST_F(CourseFile, AllowsNoLibraryAndNoHostWorkByDefault) {
  const checker::Rules rules = make_two_exercise_course().exercises[0].rules;
  EXPECT_FALSE(rules.thrust || rules.lib || rules.allow_host_work || rules.allow_any_type);
}

TEST_F(CourseFile, StudentCopyOmitsOnlyTheSeed) {
  const Course course = parse_course(kFormat1Text);
  EXPECT_THAT(course.toml_without_seed, Not(::testing::ContainsRegex("hush|seed|comment")));
  const Course student_course = parse_course(course.toml_without_seed);
  EXPECT_EQ(student_course.get_max_points(), course.get_max_points());
  EXPECT_EQ(student_course.make_judge_options(student_course.exercises[0]).seed, 1U);
  EXPECT_EQ(parse_course(course.toml_with_seed).seed, "hush");
}

TEST_F(CourseFile, CreatesASecretSeedFileOnceAndOnlyForGrading) {
  const std::filesystem::path path = save_file("course.toml", "seed_file = 'secret'\nexercise = [{ name = 'sum' }]");
  EXPECT_EQ(read_course_file(path).seed, "");
  const Course course = read_seeded_course_file(path);
  EXPECT_EQ(read_file(directory.path() / "secret"), course.seed + '\n');
  EXPECT_EQ(std::filesystem::status(directory.path() / "secret").permissions(), std::filesystem::perms{0600});
  EXPECT_EQ(read_seeded_course_file(path).seed, course.seed);
  EXPECT_EQ(parse_course(course.toml_with_seed).seed, course.seed);
  EXPECT_EQ(parse_course(course.toml_without_seed).seed, "");
  std::filesystem::remove(directory.path() / "secret");
  EXPECT_NE(read_seeded_course_file(path).seed, course.seed);
}

TEST_F(CourseFile, ReportsTheLineAndCauseOfAnError) {
  const std::string sum = "[[exercise]]\nname = 'sum'\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "has no [[exercise]]"},
      {"\nformat = 2\nnew_key = 1", ":2: this primlab reads course format 1"},
      {"title = oops", ":1: "},
      {"alow = []", ":1: unknown key \"alow\"; did you mean 'allow'?"},
      {"Title = 'x'", "write the key \"Title\" as 'title'"},
      {"allow = 'thrust'\n" + sum, "write allow as a list"},
      {"allow = ['cub']\n" + sum, "unknown library"},
      {"[exercise]\nname = 'sum'", "write exercise as [[exercise]]"},
      {"[[exercise]]\nname = 'summ'", "did you mean 'test/sum'?"},
      {"[[exercise]]\nfolder = 'nowhere'", "has no problem.cc"},
      {sum + "points = -1", ":3: points must be a number from 0"},
      {sum + "points = nan", "points must be a number"},
      {sum + "points = '10'", "points must be a number"},
      {sum + "seed = 'not at top level'", ":3: unknown key \"seed\""},
      {sum + "goals = [{ count = 'sectors' }]", "either count and at_most"},
      {sum + "goals = [{ ceiling_fraction = 0.5, at_least = 1 }]", "either count and at_most"},
      {sum + "goals = [{ count = 'work', at_least = 2, at_most = 1 }]", "no count is at least 2 and at most 1"},
      {sum + "allow_serial = 'yes'", ":3: allow_serial must be true or false"},
      {sum + "goals = [{ count = 'sektors', at_most = 1 }]", "did you mean 'sectors'?"},
      {sum + sum, ":3: two exercises would be submitted as sum.cu"},
      {"a = " + std::string(10'000, '['), "depth"},
      {std::string(1 << 17, '#'), "larger than 64 KiB"},
  };
  for (const auto& [text, expected_message] : cases) {
    EXPECT_THAT([&] { parse_course(text); }, ::testing::ThrowsMessage<support::UsageError>(HasSubstr(expected_message)))
        << text.substr(0, 80);
  }
  EXPECT_THAT([&] { read_seeded_course_file(save_file("open.toml", sum)); },
              ::testing::ThrowsMessage<support::UsageError>(HasSubstr("needs a secret seed")));
}

TEST_F(CourseFile, ParsesMutatedFilesOrReportsTheFileName) {
  std::mt19937 random_engine(1);
  int rejected_count = 0;
  for (int iteration = 0; iteration < 300; ++iteration) {
    std::string text = kFormat1Text;
    text.replace(random_engine() % text.size(), random_engine() % 4, random_engine() % 2,
                 static_cast<char>(random_engine()));
    try {
      EXPECT_FALSE(parse_course(text).exercises.empty());
    } catch (const support::UsageError& error) {
      EXPECT_THAT(error.what(), HasSubstr(".course.toml"));
      ++rejected_count;
    }
  }
  EXPECT_GT(rejected_count, 100);
}

}  // namespace
}  // namespace course
