#include "classroom/handouts/semester.h"
#include "course/workspace.h"
#include "tests/classroom/support/private_course.h"

namespace pmpp::test {
namespace {

TEST_CASE("classroom: a hidden case counts, and nothing that a student gets names it") {
  const PrivateCourse course({{"a/twice.cu", right_twice()},
                              {"b/twice.cu", replace_all(right_twice(), "<<<n, 1>>>(x, y);",
                                                         "<<<n < 50 ? n : n + 1, 1>>>(x, y); printf(\"%d\", n);")
                                                 .insert(0, "#include <cstdio>\n")}});
  const fs::path definition = course.exercises / "twice.cpp";
  write_file(definition,
             replace_all(read_file(definition), "{\"n=7\"}", "{\"n=7\"}, .hidden = {\"n=4321\" /* odd */}"));
  const Finished graded = run_pmpp({"grade", course.options.files.submissions, "--out", course.options.out,
                                    "--isolation", "optional", "--seed", "7", "--no-copies"},
                                   course.setting);
  REQUIRE_MESSAGE(graded.status == 0, graded.output);
  CHECK(course.last_cells() == "100,0");
  CHECK(contains(course.output("index.html"), "n=4321"));
  CHECK(contains(course.output("feedback/b.html"), "fails a hidden case (out-of-bounds)"));
  for (const char* file : {"feedback/a.html", "feedback/b.html", "junit.xml"}) {
    for (const char* secret : {"4321", "4,321", "--case"}) CHECK_FALSE(contains(course.output(file), secret));
  }

  const fs::path own = course.exercises.parent_path();
  const fs::path out = course.folder.path() / "handout";
  write_tree(own, {{"solutions/14-homework/twice.cu", "x"},
                   {"exercises/twice.cpp~", "n=4321"},
                   {"chapters/14-homework/twice.md", "Try n=4321."}});
  CHECK(contains(run_pmpp({"handout", own, "--out", out}, course.setting).output,
                 "twice.md names the hidden case n=4321"));
  write_tree(own, {{"chapters/14-homework/twice.md", "Try n=43210."}});
  CHECK(contains(run_pmpp({"handout", own, "--out", out}, course.setting).output, "without 1 hidden case"));
  for (const char* file : {"solutions", "exercises/twice.cpp~"}) CHECK_FALSE(fs::exists(out / file));
  CHECK(contains(read_file(out / "exercises/twice.cpp"), ".hidden = {}"));
  const fs::path bundle = course.folder.path() / "bundle";
  CHECK(run_pmpp({"bundle", "prairielearn", "twice", "--for-students", "--out", bundle}, course.setting).status == 0);
  CHECK(read_file(bundle / "image/private/exercises/twice.cpp") == read_file(out / "exercises/twice.cpp"));
}

TEST_CASE("classroom: the ready course has a rubric, a handout and a workspace for each week of the path") {
  Course course(FileTree{});
  const fs::path folder = course.folder.path() / "cuda";
  const std::vector<Week> weeks = classroom::write_semester(folder, catalog());
  REQUIRE(weeks.size() == 14);
  std::vector<std::string> names;
  for (const Week& week : weeks) {
    const fs::path lab = folder / ((week.number < 10 ? "lab0" : "lab") + std::to_string(week.number));
    names.insert(names.end(), week.exercises.begin(), week.exercises.end());
    CHECK(classroom::read_rubric(lab / "rubric.toml", catalog()).exercise_names() ==
          std::set(week.exercises.begin(), week.exercises.end()));
    CHECK(std::stoi(week.hours) > 0);
    const std::string handout = read_file(lab / "students/handout.md");
    CHECK_FALSE(contains(handout, "@"));
    for (const std::string& piece : split(handout, ']')) {
      if (piece.starts_with('(')) CHECK_MESSAGE(fs::exists(lab / "students" / between(piece, "(", ")")), piece);
    }
  }
  CHECK(names == path_named("course").exercises);
  CHECK(contains(setup_error_of([&] { classroom::write_semester(folder, catalog()); }), "is not empty"));

  FileTree work = files_in_zip(folder / "lab03/lab03.zip");
  CHECK(std::ranges::none_of(work, [](const auto& file) { return contains(file.first, "solutions/"); }));
  work.at("workspace" / exercise("transpose").starter()) = "x";
  course.set_download({{"studenta_101_9_work.zip", zip_bytes(work)}});
  course.options.files.rubric = folder / "lab03/rubric.toml";
  CHECK(course.grade() == "101=33.33");
}

}  // namespace
}  // namespace pmpp::test
