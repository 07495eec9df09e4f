#include <sys/wait.h>

#include "tests/classroom/support/course.h"

namespace pmpp::test {
namespace {

/// The groups' ids are those of participants in the other group.
const FileTree MOODLE_GROUPS = {{"Red Pandas_73_assignsubmission_file/sort.cu", "x"},
                                {"Blue Jays_71_assignsubmission_file/sort.cu", "RACE"}};

TEST_CASE("classroom: a Moodle group's id is never taken for a participant's") {
  const std::string rows =
      "Participant 71,Student A,Red Pandas,\nParticipant 72,Student B,Red Pandas,\n"
      "Participant 73,Student C,Blue Jays,\nParticipant 74,Student D,Blue Jays,\n";
  const std::string with_no_groups = replace_all(replace_all(rows, "Red Pandas", ""), "Blue Jays", "");
  for (const char* header : {"Identifier,Full name,Group,Grade\n", "ID,Name,Gruppe,Grade\n", "ID,Name,Hópur,Grade\n"}) {
    Course course(MOODLE_GROUPS);
    course.set_gradebook(header + rows);
    CHECK(course.grade() == "71=100 72=100 73=0 74=0");
    CHECK(course.last_cells() == "100,100,0,0");
  }
  Course course(MOODLE_GROUPS);
  const std::string worksheet = "Identifier,Full name,Status,Grade\n" + with_no_groups;
  course.set_gradebook(worksheet);
  CHECK(course.grade() == "71= 72= 73= 74= group-71=0 group-73=100");
  CHECK(course.output("gradebook.csv") == worksheet);
  CHECK(contains(course.output("index.html"), "seems to be by group"));
}

TEST_CASE("classroom: with no worksheet, Moodle's groups get no participant's id") {
  for (const FileTree& files : {FileTree{{"Group A_71_assignsubmission_file/sort.cu", "x"}},
                                FileTree{{"Red Pandas_71_assignsubmission_file/sort.cu", "x"},
                                         {"Default group_assignsubmission_file/sort.cu", "x"}}}) {
    Course course(files);
    CHECK(course.grade().ends_with("group-71=100"));
    CHECK_FALSE(contains(course.output("gradebook.csv"), "Participant"));
  }
}

TEST_CASE("classroom: Moodle's folders for each member of a group, and its blind ones, land on their rows") {
  const std::pair<const char*, const char*> classes[] = {
      {"Red Pandas-Student A", "Identifier,Full name,Group,Grade\nParticipant 71,Student A,Red Pandas,\n"},
      {"Participant", "Identifier,Status,Group,Grade\nParticipant 71,Submitted for grading,Red Pandas,\n"},
      {"Teilnehmerin", "ID,Stand,Gruppe,Grade\nTeilnehmer/in71,Abgegeben,,\n"}};
  for (const auto& [name, worksheet] : classes) {
    Course course(FileTree{{std::string(name) + "_71_assignsubmission_file/sort.cu", "x"}});
    course.set_gradebook(worksheet);
    CHECK_MESSAGE(course.grade() == "71=100", name);
  }
}

TEST_CASE("classroom: the team-mates of whoever stands for a Canvas or Blackboard group get no 0") {
  Course canvas({{"redpandas_101_901_sort.cu", "x"}, {"team_2_103_902_sort.cu", "RACE"}});
  canvas.set_gradebook(canvas_export({"", "", "", ""}));
  CHECK(canvas.grade() == "101=20 102= 103=0 104=");
  CHECK(canvas.last_cells(2) == "20,,0,");

  Course blackboard({{"Lab 1_s17_attempt_2026-03-01-10-00-00_sort.cu", "x"},
                     {"Lab 1_Red Pandas_attempt_2026-03-01-10-00-00_sort.cu", "x"}});
  blackboard.set_gradebook("Last Name,First Name,Username,Lab 1 [Total Pts: 10] |66\nA,S,s17,\nB,S,s18,\n");
  CHECK(blackboard.grade() == "Red Pandas=10 s17=10 s18=");
}

TEST_CASE("classroom: in a Canvas download of single students, whoever is absent gets 0, however names are exported") {
  Course course(FileTree{{"o'studentá_101_901_sort.cu", "x"}});
  for (const char* top : {"Student,ID,Section,Lab (5)\n\"O’Student, Á\",101,,\nB,102,,\n",
                          "LastName,FirstName,ID,Section,Lab (5)\nO'Student,A\u0301,101,,\nStudent,B,102,,\n"}) {
    course.set_gradebook(top);
    CHECK(course.grade() == "101=100 102=0");
  }
}

TEST_CASE("classroom: Canvas's anonymous work is graded, and lands on a row only when something says whose it is") {
  Course course({{"anon_a1B2c_901_sort.cu", "x"},
                 {"LATE_anon_A1b2C_902_work.zip", zip_bytes({{"sort.cu", "SLOW"}})},
                 {"anon_102_903_sort.cu", "RACE"}});
  course.set_rubric("[late]\npenalty = 0.5");
  CHECK(course.grade() == "anon_102=0 anon_A1b2C=50 anon_a1B2c=100");
  CHECK(contains(course.output("gradebook.csv"), "\nanon_102,,,0\r"));

  course.set_gradebook(canvas_export({"N/A", "N/A", "N/A"}));
  CHECK(course.grade() == "101= 102= 103= anon_102=0 anon_A1b2C=10 anon_a1B2c=20");
  CHECK(course.last_cells(2) == "N/A,N/A,N/A");

  course.set_gradebook(
      "Student,ID,Notes,Lab 1 (501)\nPoints Possible,,,20\nA,101,A1b2C,N/A\nB,102,a1B2c,N/A\nC,103,anon_102,N/A\n");
  course.grade();
  CHECK(course.last_cells(2) == "10,20,0");

  course.set_download({{"studentb_102_901_sort.cu", "x"},
                       {"studenta_LATE_101_902_work.zip", zip_bytes({{"sort.cu", "SLOW"}})},
                       {"studentc_103_903_sort.cu", "RACE"}},
                      "named.zip");
  course.set_gradebook(canvas_export({"", "", "", ""}));
  CHECK(course.grade() == "101=10 102=20 103=0 104=0");
}

TEST_CASE("classroom: marks that no row takes need a person's look") {
  const Course course(FileTree{{"anon_a1B2c_901_vectoradd.cu", "#error"}});
  const Finished finished =
      run_pmpp({"grade", course.options.files.submissions, "--out", course.options.out, "--isolation", "optional"});
  CHECK(WEXITSTATUS(finished.status) == 3);
  CHECK_MESSAGE(contains(finished.output, "cannot be uploaded"), finished.output);
}

TEST_CASE("classroom: a name matches whatever its Unicode form and its case") {
  const std::pair<std::string, std::string> forms[] = {
      {"Stude\u0301nt", "Studént"}, {"Studént", "Stude\u0301nt"}, {"STUDÉNT", "studént"}, {"\u1112\u1161\u11ab", "한"}};
  for (const auto& [folder, written] : forms) {
    Course course({{folder + "/sort.cu", "x"}, {folder + "/sort (1).cu", "RACE"}, {"other/sort.cu", "RACE"}});
    course.set_gradebook("Student,ID,Section,Lab (5)\n" + written + ",1,,\nOther,2,,\nAbsent,3,,\n");
    course.set_rubric("[students.\"" + written + "\"]\nfiles = { sort = 'sort.cu' }");
    course.grade();
    CHECK_MESSAGE(course.last_cells() == "100,0,0", folder);
  }
  Course course(FileTree{{"a/e\u0301/sort.cu", "x"}, {"a/sort.cu", "RACE"}, {"b/sort.cu", "x"}});
  course.set_rubric("[students.a]\nfiles = { sort = 'é/sort.cu' }");
  CHECK(course.grade() == "a=100 b=100");
}

}  // namespace
}  // namespace pmpp::test
