#include "tests/classroom/support/course.h"

namespace pmpp::test {
namespace {

/// As Canvas exports a group set.
constexpr const char* CANVAS_GROUPS =
    "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
    "Student A,101,104,s101,One,Team 1,7,\nStudent B,102,,s102,Two,Team 1,7,\n"
    "Student C,103,,s103,One,Team 2,8,\nStudent D,104,,s104,Two,Team 2,8,\nStudent E,105,,s105,Two,,,\n";

TEST_CASE("classroom: each member of a Canvas group gets its mark, with the export or without") {
  Course course({{"team1_102_901_sort.cu", "x"}, {"team2_LATE_103_902_sort.cu", "SLOW"}});
  course.set_groups(CANVAS_GROUPS);
  course.set_rubric("total = 20\n[late]\npenalty = 0.5");
  CHECK(course.grade() == "101=20 102=20 103=10 104=10");
  CHECK(course.checked.size() == 2);
  course.set_gradebook(canvas_export({"", "", "", "", ""}));
  course.set_rubric(
      "[late]\npenalty = 0.5\n[students.104]\nextension_days = 1\n[students.'Team 1']\nshares = { sort = 0.5 }");
  course.set_hand_marks("ID,Name,Group,Adjustment,Reason\n,,Team 1,2,Neat\n101,,,-1,Absent\n");
  CHECK(course.grade() == "101=11 102=12 103=10 104=20 105=0");
  CHECK(contains(course.output("feedback/104.html"), "(Team 2)"));

  // Canvas may name another member in a later download.
  course.set_download({{"team2_104_903_sort.cu", "RACE"}}, "later.zip");
  CHECK(course.grade() == "101=11 102=12 103=0 104=0 105=0");
  course.set_groups(replace_all(CANVAS_GROUPS, "Two,Team 1", "Two,Team 2"));
  CHECK(contains(course.refusal(), "Export the groups again"));
}

TEST_CASE("classroom: a Moodle group that is named like a person, and has that person's number, is still a group") {
  for (const std::string name : {"Student A", "Team Student A"}) {
    Course course(
        {{name + "_71_assignsubmission_file/sort.cu", "x"}, {"Blue_72_assignsubmission_file/sort.cu", "RACE"}});
    course.set_gradebook("Identifier,Full name,Group,Grade\nParticipant 71,Student A,Blue,\nParticipant 72,Student B," +
                         name + ",\nParticipant 73,Student C,Green,\n");
    CHECK(course.grade() == "71=0 72=100 73=0");
  }
}

TEST_CASE("classroom: a list gives a group all that its members handed in, and never chooses between two answers") {
  for (const char* list : {"Student;Group\na@example.edu;Red\nStudent B;red\nc;Blue\nd;Blue\ne;Green\n",
                           "Team,Member 1,Member 2\nRed,a,b@example.edu\nBlue,c,d\nGreen,e,\n"}) {
    Course course(
        {{"a/sort.cu", "x"}, {"b/blur.cu", "x"}, {"c/sort.cu", "x"}, {"d/sort.cu", "RACE"}, {"Green/blur.cu", "x"}});
    course.set_gradebook(
        "Name,Email\nStudent A,a@example.edu\nStudent B,b@example.edu\nStudent C,c@example.edu\nStudent "
        "D,d@example.edu\nStudent E,e@example.edu\n");
    course.set_groups(list);
    CHECK(course.grade() == "a=100 b=100 c= d= e@example.edu=50");
    course.set_rubric("[students.d]\nfiles = { sort = 'c/sort.cu' }");
    CHECK(course.grade() == "a=100 b=100 c=50 d=50 e@example.edu=50");
  }
}

TEST_CASE("classroom: a student's folder is never taken for a group that is called as their login") {
  Course course(FileTree{{"a/sort.cu", "x"}});
  course.set_gradebook("Username,Group\na,B\nb,A\nc,A\n");
  CHECK(course.grade() == "a=100 b=0 c=0");
  course.set_groups("Username,Group\nb,A\nc,A\n");
  CHECK(course.grade() == "a=100 b=0 c=0");
}

TEST_CASE("classroom: a list of groups that cannot be followed is refused, and a misspelt member costs nobody a mark") {
  Course course(FileTree{{"s101/sort.cu", "x"}});
  course.set_gradebook(canvas_export({"", ""}));
  course.set_groups("Student,Group\ns101,Red\ns101,Blue\n");
  CHECK(contains(course.refusal(), "groups.csv, row 3: s101 is in both Red and Blue"));
  course.set_groups("s101,Red\n");
  CHECK(contains(course.refusal(), "needs a header such as"));
  course.set_groups("Student,Group\ns101,Red\ns1o2,Red\n");
  CHECK(course.grade() == "102= s101=20");
}

}  // namespace
}  // namespace pmpp::test
