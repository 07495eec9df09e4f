#include "tests/classroom/support/course.h"

namespace pmpp::test {
namespace {

std::string names_in(const FileTree& files) {
  std::string names;
  for (const auto& [name, contents] : files) names += name + "|";
  return names;
}

TEST_CASE("classroom: feedback for Canvas answers one attachment each, in a file of its type") {
  Course course({{"学生甲_101_901_report.pdf", "x"},
                 {"学生甲_101_902_sort.cu", "RACE here"},
                 {"studentb_LATE_102_903_work.zip", zip_bytes({{"sort.cu", "x"}})},
                 {"studentc_103_904_work.tar", tar_bytes({{"sort.cu", "x"}})}});
  course.grade();
  const FileTree files = files_in_zip(course.options.out / "feedback.zip");
  REQUIRE(names_in(files) == "studentb_102_903_feedback.zip|学生甲_101_902_feedback.cu|");
  for (const char* piece : {"0 of 100", "RACE here"}) CHECK(contains(files.at("学生甲_101_902_feedback.cu"), piece));
  write_file(course.folder.path() / "inner.zip", files.begin()->second);
  CHECK(files_in_zip(course.folder.path() / "inner.zip").at("feedback.html") == course.output("feedback/102.html"));
  CHECK(contains(course.output("index.html"), "their pages yourself: studentc."));
}

TEST_CASE("classroom: what Canvas shows a whole group holds nothing that is one member's own") {
  Course course(FileTree{{"team_2_101_901_sort.cu", "x"}});
  course.set_gradebook(canvas_export({"", ""}));
  course.set_groups("Student,Group\ns101,Team 2\ns102,Team 2\n");
  const auto feedback = [&] {
    course.grade();
    const FileTree files = files_in_zip(course.options.out / "feedback.zip");
    CHECK(names_in(files) == "Team-2_101_901_feedback.cu|");
    return files.begin()->second;
  };
  CHECK(contains(feedback(), "20 of 20"));
  course.set_hand_marks("ID,Adjustment,Reason\n101,-5,Did nothing\n");
  const std::string shared = feedback();
  for (const char* piece : {"Did nothing", "of 20"}) CHECK_FALSE(contains(shared, piece));
  CHECK_FALSE(contains(course.output("index.html"), "their pages yourself"));
}

TEST_CASE("classroom: feedback for Moodle goes to each participant's own number, and never to a group's") {
  Course course(FileTree{{"Red_72_assignsubmission_file/sort.cu", "x"}});
  course.set_gradebook(
      "Identifier,Full name,Group,Grade\nParticipant 71,Студент_А,Red,\nParticipant 73,. Studént,Red,\n");
  course.grade();
  const FileTree files = files_in_zip(course.options.out / "feedback.zip");
  CHECK(names_in(files) ==
        "Studént_73_assignsubmission_file_feedback.html|Студент А_71_assignsubmission_file_feedback.html|");
  CHECK(files.begin()->second == course.output("feedback/73.html"));
}

TEST_CASE("classroom: a page's name keeps the letters of any script") {
  Course course({{"学生甲/sort.cu", "x"}, {"Студент А/sort.cu", "x"}, {"студент а/sort.cu", "x"}});
  course.grade();
  const std::vector<fs::path> pages = files_in(course.options.out / "feedback", ".html");
  REQUIRE(pages.size() == 3);
  CHECK(pages[0].filename().string().starts_with("Студент_А~"));
  CHECK(pages[2].filename() == "学生甲.html");
  CHECK(course.output("gradebook.csv").starts_with(BYTE_ORDER_MARK));
}

}  // namespace
}  // namespace pmpp::test
