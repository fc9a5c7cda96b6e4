#include "course/class_list.h"

#include <algorithm>
#include <random>
#include <regex>

#include "course/encoding.h"
#include "course/gradebook.h"
#include "course/lms_gradebooks.h"
#include "course/overview.h"
#include "course/similarity_export.h"
#include "course/tests/fixture.h"
#include "support/errors.h"

namespace course {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kDailyPolicy = "due = 2027-02-05\ntime_zone = 'America/New_York'\nlate.percent_per_day = 10\n";

class Class : public CourseTest {
 protected:
  // Lists the class whose export contains `paths`, and gives each submitter a correct answer.
  void load_class(const std::vector<std::string>& paths, const std::string& roster_text, const std::string& keys = "") {
    course = parse_course("title = 'HW 1'\nexercise = [{ name = 'sum' }]\n" + keys);
    for (const std::string& path : paths) save_file("export/" + path, "void solve() {} // " + path);
    roster = roster_text.empty() ? Roster{} : read_roster(save_file("roster.csv", roster_text), course.title);
    std::vector<Submitter> submitters;
    for (const Student& student : read_class_export(directory.path() / "export", course).students) {
      submitters.push_back({student, read_sources(student.uploads).list_upload_times()});
    }
    list = make_class_list(course, submitters, roster);
    Result correct_result{.status = Result::kPassed, .has_only_correct_outputs = true};
    for (const reports::Counter counter : reports::kCounters.list_values()) correct_result.counts[counter] = 1000;
    for (std::size_t index = 0; index < submitters.size(); ++index) list.students[index].results = {correct_result};
    sort_by_display_name(list.students);
  }

  // Returns "NAME|TOTAL|NOTES" for each student.
  [[nodiscard]] std::vector<std::string> list_rows() const {
    std::vector<std::string> rows;
    for (const StudentResults& student : list.students) {
      const StudentGrade grade = grade_student(course, student);
      std::string& row =
          rows.emplace_back(student.get_display_name() + '|' + (grade.is_decided ? format_points(grade.points) : ""));
      for (const std::string& note : grade.notes) row += '|' + note;
    }
    return rows;
  }

  Course course;
  Roster roster;
  ClassList list;
};

TEST_F(Class, CanvasGradebookHasNoRowForAScoreUnderReview) {
  load_class(
      {"lovelaceada_11_901_sum.cu", "hoppergrace_LATE_12_902_sum.cu", "liwei_LATE_14_903_sum.cu",
       "guest_99_904_sum.cu"},
      "Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (77),Current Score\n,,,,,Manual Posting,\n"
      "    Points Possible,,,,,20.00,(read only)\n\"Lovelace, Ada\",11,12,ada,A,,\n\"Hopper, Grace\",12,s2,grace,A,,\n"
      "\"=Turing, \"\"Al\"\"\",13,99,alan,A,,\n\"Li, Wei\",14,s4,wei,A,,\n\"Student, Test\",15,,x,A,,\n",
      std::string(kDailyPolicy) + "submitted.wei = 2027-02-07T08:00:00");
  EXPECT_THAT(list_rows(), ElementsAre("=Turing, \"Al\"|0|no submission", "guest|10|not on the roster",
                                       "Hopper, Grace||late|review: late deduction", "Li, Wei|8|late by 2 days",
                                       "Lovelace, Ada|10"));
  EXPECT_THAT(list.warnings, ElementsAre(HasSubstr("\"guest (99)\" is not on the roster")));
  EXPECT_EQ(format_canvas_gradebook(course, list.students, roster.max_points.canvas),
            "\xef\xbb\xbfStudent,ID,SIS User ID,SIS Login ID,Section,\"HW 1\"\r\nPoints Possible,,,,,20\r\n"
            "\"'=Turing, \"\"Al\"\"\",\"13\",\"99\",\"alan\",,0\r\n\"Li, Wei\",\"14\",\"s4\",\"wei\",,16\r\n"
            "\"Lovelace, Ada\",\"11\",\"12\",\"ada\",,20\r\n");
  EXPECT_THAT(format_gradebook_csv(course, list.students),
              HasSubstr("\"Li, Wei\",\"14\",8,10,10,2,20,\"late by 2 days\""));
}

TEST_F(Class, MoodleWorksheetSuppliesTimesAndExtensions) {
  load_class(
      {"Ada_1_assignsubmission_file/sum.cu", "Bob_2_assignsubmission_file/sum.cu", "Cy_3_assignsubmission_file/sum.cu"},
      R"csv(Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Last modified (submission)","Last modified (grade)"
"Participant 1",Ada,a@example.org,"Submitted for grading",,"100,00","Friday, 5 February 2027, 11:59 PM",-
"Participant 2",Bob,b@example.org,"Submitted for grading - 1 min late",,"100,00","Saturday, February 6, 2027, 12:00 AM",-
"Participant 3",Cy,c@example.org,"Submitted for grading - Extension granted until: Monday, 8 February 2027, 9:00 AM",,"100,00","Monday, 8 February 2027, 8:00 AM","Monday, 1 February 2027, 8:00 AM"
"Participant 4",Di,d@example.org,"Submitted for grading",,"100,00","Monday, 8 February 2027, 8:00 AM",-
"Participant 5",Ed,e@example.org,"No submission",,"100,00",-,-
"Participant 6",Flo,f@example.org,"No submission - Extension granted until: Monday, 8 February 2100, 9:00 AM",,"100,00",-,-
)csv",
      kDailyPolicy);
  EXPECT_THAT(list_rows(), ElementsAre("Ada|10", "Bob|9|late by 1 day", "Cy|10", "Di||review: not in the export",
                                       "Ed|0|no submission", "Flo||review: extension not over"));
  EXPECT_THAT(format_moodle_gradebook(course, list.students, roster.max_points.moodle),
              EndsWith("\"Participant 2\",\"Bob\",\"b@example.org\",\"\",90,\"\"\r\n"
                       "\"Participant 3\",\"Cy\",\"c@example.org\",\"\",100,\"Monday, 1 February 2027, 8:00 AM\"\r\n"
                       "\"Participant 5\",\"Ed\",\"e@example.org\",\"\",0,\"\"\r\n"));
}

TEST_F(Class, ReadsTimesFromBlackboardAndBrightspaceNames) {
  load_class({"HW_ada_attempt_2027-02-05-23-59-59_sum.cu", "HW_ada_attempt_2027-02-09-10-00-00_report.pdf",
              "HW_bob_attempt_2027-02-01-10-00-00_sum.cu", "HW_bob_attempt_2027-02-07-00-00-01_sum.cu",
              "1-7 - Cy - Feb 6, 2027 1205 AM/sum.cu", "di/sum.cu"},
             "", std::string(kDailyPolicy) + "extensions.typo = 2027-02-08");
  EXPECT_THAT(list_rows(),
              ElementsAre("ada|10", "bob|8|late by 2 days", "Cy|9|late by 1 day", "di||review: late deduction"));
  EXPECT_THAT(list.warnings, ElementsAre("\"typo\" in [extensions] matches no student"));
}

TEST_F(Class, FlagsALateCanvasSubmissionWithoutADueDate) {
  load_class({"ada_LATE_1_10_sum.cu", "LATE_anon_x7_11_sum.cu", "anon_y8_12_sum.cu"}, "");
  EXPECT_THAT(list_rows(), ElementsAre("ada|10|late", "anon|10|late", "anon|10"));
}

TEST_F(Class, AutograderAndExportAgreeOnAGroupWithExtensions) {
  const GradescopeSubmission submission = read_autograder_metadata(save_file("metadata.json", R"({
    "created_at": "2027-02-08T21:30:00.365935-08:00", "assignment": {"due_date": "2027-02-05T20:59:00.000000-08:00"},
    "users": [{"name": "Ada", "sid": null, "email": "ada@example.org", "assignment": {"due_date": "2027-02-06T20:59:00.000000-08:00"}},
              {"name": "Bob", "sid": "2", "email": "bob@example.org", "assignment": {"due_date": "2027-02-05T20:59:00.000000-08:00"}}]})"));
  save_file("export/submission_metadata.yml", R"(submission_1:
  :submitters: [{":name": Ada, ":email": ada@example.org}, {":name": Bob, ":sid": '2', ":email": bob@example.org}]
  :created_at: 2027-02-09 05:30:00.365935000 Z
  :results:
    extra_data: )" + submission.extra_data.dump());
  for (const auto& [keys, expected_points] : {std::pair{"", 7}, {"extensions.'BOB@example.org' = 2027-02-08", 9}}) {
    load_class({"submission_1/sum.cu"}, "", std::string(kDailyPolicy) + keys);
    for (const StudentResults& student : list.students) {
      const StudentResults autograded{.results = student.results,
                                      .lateness = compute_group_lateness(course, submission)};
      EXPECT_EQ(make_gradescope_results(course, autograded), make_gradescope_results(course, student));
      EXPECT_EQ(make_gradescope_results(course, student)["score"], expected_points);
    }
  }
  EXPECT_EQ(compute_group_lateness(course, read_autograder_metadata("absent.json")).deduction_percent, std::nullopt);
}

TEST_F(Class, ReadsARosterAsSpreadsheetsSaveIt) {
  const std::string text = "First name,Last name,ID number\nZoë,\"O'Neil\",2\nÉmile,Müller-Weiß,1\n";
  const auto replace = [&](const char* pattern, const char* replacement) {
    return std::regex_replace(text, std::regex(pattern), replacement);
  };
  for (const std::string& roster_text : {text, "\xef\xbb\xbf" + replace("\n", "\r\n"), replace(",", ";"),
                                         replace("\n", " \r"), convert_encoding(text, "UTF-8", "CP1252").value(),
                                         convert_encoding(replace(",", "\t"), "UTF-8", "UTF-16").value()}) {
    load_class({"ZOE\u0308 ONEIL_1_assignsubmission_file/sum.cu"}, roster_text);
    EXPECT_THAT(list_rows(), ElementsAre("Zoë O'Neil|10", "Émile Müller-Weiß|0|no submission"));
  }
}

TEST_F(Class, MatchesAPlainListInAnyOrderAndNeverGuesses) {
  std::vector<std::string> lines{"Lovelace, Ada", "grace@example.org", "Alan Turing <alan@example.org>",
                                 "4711",          "Wei Li, s1",        "Wei Li, s2",
                                 "Emmy Noether",  "Kurt Gödel"};
  std::mt19937 random_engine(1);
  for (int iteration = 0; iteration < 5; ++iteration) {
    std::ranges::shuffle(lines, random_engine);
    std::string text;
    for (const std::string& line : lines) text += line + '\n';
    load_class(
        {"ada_lovelace/sum.cu", "Grace/sum.cu", "alan/sum.cu", "kim_4711_1_sum.cu", "Wei Li/sum.cu", "emmy/sum.cu"},
        text);
    EXPECT_THAT(list_rows(),
                ElementsAre("Alan Turing|10", "emmy|10|not on the roster", "Emmy Noether||review: unmatched submission",
                            "Grace|10", "kim|10", "Kurt Gödel|0|no submission", "Lovelace, Ada|10",
                            "Wei Li|10|not on the roster", "Wei Li||review: unmatched submission",
                            "Wei Li||review: unmatched submission"));
  }
}

TEST_F(Class, RejectsAnInvalidRosterOrAnAmbiguousExtension) {
  for (const auto& [text, expected_message] : std::vector<std::pair<std::string, std::string>>{
           {"\n", "the file is empty"},
           {"Name,Email\n", "lists no student"},
           {"\"Ada\n", "quotation mark is not closed"},
           {std::string("PK\3\4\0", 5), "not text"},
           {"Vorname,Nachname,E-Mail-Adresse\nAda,Lovelace,ada@example.org", "export it in English"}}) {
    EXPECT_THAT([&] { load_class({"ada/sum.cu"}, text); },
                ::testing::ThrowsMessage<support::UsageError>(HasSubstr(expected_message)));
  }
  EXPECT_THAT([&] { load_class({"ada_1_1_sum.cu"}, "", std::string(kDailyPolicy) + "extensions.ada = 2027-02-08"); },
              ::testing::ThrowsMessage<support::UsageError>(HasSubstr("\"ada\" in [extensions] matches both")));
}

TEST_F(Class, OverviewEmbedsNamesAsData) {
  load_class({"ada/sum.cu"}, "ada\n</script><img src=x>\xff");
  const std::string html = render_overview(course, list.students, std::vector<std::string>(2), list.warnings);
  EXPECT_THAT(html, ::testing::AllOf(HasSubstr("\\u003c/script>\\u003cimg"), Not(HasSubstr("<img")),
                                     HasSubstr("\"sectors\":1000")));
}

TEST_F(Class, SimilarityExportHasOneFlatDirectoryForEachSubmission) {
  course = make_two_exercise_course();
  save_file("export/submission_metadata.yml",
            "submission_1:\n  :submitters: [{':name': Ada L, ':sid': 7}, {':name': Bob}]");
  save_file("export/submission_1/hw/SUM (1).cu", convert_encoding("#include \"a.cuh\"\r\n", "UTF-8", "UTF-16").value());
  save_file("export/submission_1/hw/a.cuh", "int a;");
  save_file("export/submission_1/max.cu", course.exercises[1].load_starter());
  save_file("export/submission_2/max.cu", "\n");
  const std::filesystem::path output_directory = directory.path() / "out";
  const OpenedExport class_export(directory.path() / "export", course);
  EXPECT_EQ(write_similarity_export(course, class_export.students(), output_directory), 1U);
  std::set<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(output_directory)) {
    if (entry.is_regular_file()) paths.insert(entry.path().lexically_relative(output_directory));
  }
  EXPECT_THAT(paths, ElementsAre("base/max.cpp", "base/sum.cpp", "submissions/Ada_L_7/a.cuh.cpp",
                                 "submissions/Ada_L_7/sum.cpp"));
  EXPECT_EQ(read_file(output_directory / "submissions/Ada_L_7/sum.cpp"), "#include \"a.cuh\"\n");
  EXPECT_THROW(write_similarity_export(course, class_export.students(), output_directory), support::UsageError);
}

}  // namespace
}  // namespace course
