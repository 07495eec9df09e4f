#include "tests/classroom/support/course.h"

namespace pmpp::test {
namespace {

struct GradedOnce : Course {
  GradedOnce() : Course({{"a/sort.cu", "SLOW"}, {"a/blur.cu", "SLOW a"}, {"b/sort.cu", "SLOW b"}, {"b/blur.cu", "x"}}) {
    set_rubric("total = 20");
    CHECK(grade() == "a=20 b=20");
    fs::remove(options.files.submissions);
    set_rubric("total = 20\ngoals = 100");
  }
};

TEST_CASE_FIXTURE(GradedOnce,
                  "classroom: a regrade changes only the marks that it is for, says why, and keeps the earlier ones") {
  const std::string first = output("gradebook.csv");
  const std::string page_of_b = output("feedback/b.html");
  CHECK(regrade({{"A"}, {"sort"}}) == "a=17.5 b=20");
  CHECK(output("feedback/b.html") == page_of_b);
  CHECK(regrade({{}, {"sort"}}) == "a=17.5 b=17.5");
  options.reason = "Goals count now";
  for (int run = 0; run < 2; ++run) CHECK(regrade() == "a=15 b=17.5");
  const classroom::Sheet changes(output("changes.csv"), ',');
  REQUIRE(changes.rows().size() == 4);
  CHECK(classroom::Row(changes.rows()[3].begin() + 2, changes.rows()[3].end()) ==
        classroom::Row{"a", "a", "17.5", "15",
                       "blur is marked by another rubric: 10 → 7.5 (was: passes; now: passes, and meets 1 of 2 goals)",
                       "Goals count now"});
  CHECK(output("history/gradebook.1.csv") == first);
  CHECK(contains(output("index.html"), "Goals count now"));
}

TEST_CASE_FIXTURE(GradedOnce, "classroom: a dry run changes nothing, and --again checks only what it is for") {
  const std::string before = output("results.json");
  classroom::GradeOptions dry = options;
  dry.files = {};
  CHECK(classroom::preview_changes(dry, catalog()).students.size() == 2);
  CHECK(output("results.json") == before);
  options.checks_again = true;
  CHECK(regrade({{"b"}}) == "a=20 b=17.5");
  CHECK(checked == classroom::TaskNames{"b.blur", "b.sort"});
}

TEST_CASE_FIXTURE(GradedOnce, "classroom: a regrade of a part is refused where it would make no sense") {
  CHECK(contains(regrade({{"nobody"}}), "there is no student nobody"));
  CHECK(contains(regrade({{}, {"merge"}}), "no part of this assignment"));
  set_rubric("total = 30");
  CHECK(contains(regrade({{"a"}}), "That is for everyone"));
  options.out = folder.path() / "elsewhere";
  CHECK(contains(regrade(), "holds no marks"));
}

TEST_CASE("classroom: a regrade gives the benefit of the doubt just where its download did") {
  Course course({{"studenta_101_1_sort.cu", "x"}, {"sort from B by mail.cu", "x"}});
  course.set_gradebook(canvas_export({"", ""}));
  CHECK(course.grade() == "101=20 102=");
  CHECK(course.regrade() == "101=20 102=");
}

}  // namespace
}  // namespace pmpp::test
