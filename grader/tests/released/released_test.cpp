// What version 0.1.0 wrote must open whole. All in 0.1.0/ was made with that version, and is never to be edited:
//
//   workspace/    after `init`, three checks, two hints and an edit, less the copies of pages and most starters
//   marks/        `grade download --rubric rubric.toml`, killed after two of its four files
//   results.json  of that run, once it was resumed
//   course/       the exercise of its docs/private-exercises.md
#include <nlohmann/json.hpp>

#include "course/progress.h"
#include "tests/classroom/support/course.h"
#include "tests/cli/support/learner.h"

namespace pmpp::test {
namespace {

struct Released {
  Released() { fs::copy(original, home.path(), fs::copy_options::recursive); }

  std::string pmpp(const std::vector<std::string>& arguments, const fs::path& folder = "", int exit_code = 0) const {
    Command setting = in_folder(home.path() / folder);
    if (folder == "course") setting.variables["PMPP_EXERCISES"] = setting.folder;
    return output_of(run_pmpp(arguments, setting), exit_code);
  }

  std::map<std::string, std::string> standings() const {
    std::map<std::string, std::string> found;
    const nlohmann::json list = nlohmann::json::parse(pmpp({"list", "--json"}, "workspace"));
    for (const nlohmann::json& one : list.at("exercises")) {
      if (one.at("status") != "new") found[one.at("name")] = one.at("status");
    }
    return found;
  }

  void check_marks_are_as_released() const {
    nlohmann::json then = nlohmann::json::parse(read_file(original / "results.json"));
    // One thread adding all the elements met two of three goals, and now one of four. It is a day late.
    then["students"][2]["mark"] = 13.95;
    const nlohmann::json now = nlohmann::json::parse(read_file(home.path() / "marks/results.json"));
    for (const char* field : {"title", "total", "platform", "seed"}) CHECK(now.at(field) == then.at(field));
    REQUIRE(now.at("students").size() == then.at("students").size());
    for (std::size_t i = 0; i < then.at("students").size(); ++i) {
      for (const char* field : {"id", "name", "mark", "overridden", "days_late", "late_penalty"})
        CHECK(now["students"][i].at(field) == then["students"][i].at(field));
    }
    CHECK_SAYS(read_file(home.path() / "marks/feedback/104.html"), "Explained in the office hour.");
  }

  const fs::path original = test_file("released/0.1.0");
  TemporaryFolder home;
};

}  // namespace

TEST_CASE_FIXTURE(Released, "a released workspace keeps its progress, its hints and its edits, through an update too") {
  const std::map<std::string, std::string> left = {
      {"vectoradd", "done"}, {"blur", "passed"}, {"grayscale", "failing"}, {"transpose", "edited"}};
  CHECK(standings() == left);
  CHECK_SAYS(pmpp({"init"}, "workspace"), "starter/16-graphs/bfs.cu");
  CHECK(standings() == left);
  for (const auto& [name, standing] : left) {
    const fs::path file = "workspace" / exercise(name).starter();
    CHECK(read_file(home.path() / file) == read_file(original / file));
  }
  CHECK_SAYS(pmpp({"hint", "blur"}, "workspace"), "hint 3 of 3");
}

TEST_CASE_FIXTURE(Released, "a released run that was killed is finished with its seed, its rubric and today's goals") {
  CHECK_SAYS(pmpp({"grade", "download", "--out", "marks", "--rubric", "rubric.toml", "--isolation", "optional"}),
             "is not as it was: 2 files");
  check_marks_are_as_released();
}

TEST_CASE_FIXTURE(Released,
                  "the students of a released results.json keep their work when a later download lacks them") {
  fs::rename(home.path() / "results.json", home.path() / "marks/results.json");
  const std::string file = "studenta_101_9001_vectoradd.cu";
  write_tree(home.path() / "later", {{file, read_file(original / "download" / file)}});
  const std::string said =
      pmpp({"grade", "later", "--out", "marks", "--rubric", "rubric.toml", "--isolation", "optional"});
  check_marks_are_as_released();
  for (const char* piece : {"1 mark changed", "→ 13.95  vectoradd was marked by an earlier version of pmpp"})
    CHECK_SAYS(said, piece);
}

TEST_CASE_FIXTURE(Released, "released marks for a private exercise are never redone on the workbook's of that name") {
  const std::string task = read_file(original / "marks/state/tasks/101.vectoradd.task");
  write_file(home.path() / "marks/state/tasks/101.compact.task", replace_all(task, "vectoradd", "compact"));
  write_file(home.path() / "rubric.toml", replace_all(read_file(original / "rubric.toml"), "vectoradd", "compact"));
  for (const fs::path& file : files_in(original / "download", ".cu"))
    write_tree(home.path() / "later", {{replace_all(file.filename(), "vectoradd", "compact"), "// mine"}});
  CHECK_SAYS(pmpp({"grade", "later", "--out", "marks", "--rubric", "rubric.toml", "--isolation", "optional"}, "", 2),
             "a private exercise called compact");
}

TEST_CASE_FIXTURE(Released, "the private exercise of the released guide still builds, grades and hints") {
  const std::string report = pmpp({"check", "solutions/14-homework/axpy.cu"}, "course");
  for (const char* piece : {"axpy  PASS", "met     parallel", "met     coalesced"}) CHECK_SAYS(report, piece);
  CHECK_SAYS(pmpp({"check", "starter"}, "course", 1), "axpy  FAIL");
  CHECK_SAYS(pmpp({"hint", "axpy"}, "course"), "Give each element a thread of its own");
}

}  // namespace pmpp::test
