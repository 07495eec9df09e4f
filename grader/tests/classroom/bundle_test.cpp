#include "classroom/bundle/bundle.h"

#include <nlohmann/json.hpp>

#include "classroom/intake/download.h"
#include "course/workspace.h"
#include "judge/compile/toolkit.h"
#include "tests/classroom/support/course.h"

namespace pmpp::test {
namespace {

using classroom::Autograder;

nlohmann::json autograded(Autograder platform, const FileTree& files,
                          const classroom::Executor& executor = judge_by_words) {
  const TemporaryFolder root;
  write_tree(root.path(), files);
  write_file(root.path() / "rubric.toml", "exercises = ['blur', 'sort']\ntotal = 10\n[late]\npenalty = 0.1");
  // A container that runs out of time is simply stopped.
  setup_error_of([&] { autograde(platform, root.path(), root.path() / "rubric.toml", catalog(), executor); });
  return nlohmann::json::parse(read_file(root.path() / "results/results.json"));
}

TEST_CASE("classroom: Gradescope gets plain text, and a late penalty from its own times") {
  const nlohmann::json results =
      autograded(Autograder::Gradescope,
                 {{"submission/Blur.cu", "x"},
                  {"submission/sort.cu", "RACE kernel<<<1, 1>>>"},
                  {"submission_metadata.json", R"({"created_at": "2026-03-02T01:30:00.365935-08:00", "users": [],
                                  "assignment": {"due_date": "2026-03-02T02:00:00.000000-07:00"}})"}});
  CHECK(results["score"] == 4.5);
  CHECK(results["tests"][0]["status"] == "passed");
  CHECK(results["tests"][1]["score"] == 0);
  CHECK(results["tests"][1]["output_format"] == "text");
  CHECK(contains(results["tests"][1]["output"].get<std::string>(), "<<<1, 1>>>"));
}

TEST_CASE("classroom: an autograder that is cut short has written what it finished") {
  const auto cut_short = [](const classroom::Journal& journal, const classroom::TaskNames& names, const auto& ended) {
    judge_by_words(journal, {names[0]}, ended);
    throw SetupError("out of time");
  };
  const nlohmann::json results =
      autograded(Autograder::Gradescope, {{"submission/blur.cu", "x"}, {"submission/sort.cu", "x"}}, cut_short);
  CHECK(results["score"] == 5);
  CHECK(results["tests"][1]["name"] == "sort (no mark yet)");
  CHECK_FALSE(results["tests"][1].contains("score"));
}

TEST_CASE("classroom: PrairieLearn gets a share, and charges no attempt for what has no mark") {
  CHECK(autograded(Autograder::PrairieLearn, {{"student/blur.cu", "x"}})["score"] == 0.5);
  CHECK(autograded(Autograder::PrairieLearn, {{"student/blur.cu", "UNSUPPORTED"}})["gradable"] == false);
  CHECK(autograded(Autograder::PrairieLearn, {{"student/blur.cu", "WGMMA"}})["gradable"] == false);
}

TEST_CASE("classroom: Gradescope gives no points for values that nothing checked") {
  const nlohmann::json results = autograded(Autograder::Gradescope, {{"submission/blur.cu", "WGMMA"}});
  CHECK(results["score"] == 0);
  CHECK(results["extra_data"]["needs_a_look"] == true);
  CHECK(results["tests"][0]["name"] == "blur (no mark yet)");
}

TEST_CASE("classroom: a bundle refuses an entry for a student that could never apply") {
  Course course(FileTree{});
  const auto refusal = [&](Autograder platform, const std::string& student) {
    course.set_rubric("exercises = ['sort']\n[students.'" + student + "']\nextension_days = 2");
    return setup_error_of(
        [&] { classroom::write_bundle({platform, course.folder.path(), course.options.files.rubric}, catalog()); });
  };
  for (const char* id : {"7", "s101"})
    CHECK(contains(refusal(Autograder::Gradescope, id), "rubric.toml:2: Gradescope knows a student by"));
  CHECK(contains(refusal(Autograder::PrairieLearn, "a@example.edu"), "rubric.toml:2: PrairieLearn does not tell"));
}

TEST_CASE("classroom: Gradescope's zip has its scripts at the root, and no solution") {
  const TemporaryFolder folder;
  const fs::path zip = folder.path() / "autograder.zip";
  CHECK(contains(run_pmpp({"bundle", "gradescope", "--out", zip}).output, "say which exercises"));
  write_file(zip, zip_bytes({{"a/sort.cu", "x"}}));
  CHECK(contains(run_pmpp({"bundle", "gradescope", "sort", "--out", zip}).output, "would be overwritten"));
  fs::remove(zip);
  for (const char* name : {"blur", "sort"}) REQUIRE(run_pmpp({"bundle", "gradescope", name, "--out", zip}).status == 0);
  std::string names = " ";
  for (const classroom::Entry& entry : classroom::list_download(zip, folder.path())) {
    names += entry.path + " ";
    if (entry.path.ends_with(".cu") && entry.name() != "timer_kernels.cu" && entry.name() != "calibrate.cu")
      CHECK(entry.text() == pristine_starter(exercise("sort")));
  }
  for (const char* name : {" setup.sh ", " run_autograder ", "/exercises/sort.so "}) CHECK(contains(names, name));
  CHECK_FALSE(contains(names, "blur"));
}

TEST_CASE("classroom: PrairieLearn's bundle grades with its own copy of the grader") {
  const TemporaryFolder folder;
  const fs::path bundle = folder.path() / "bundle";
  fs::permissions(folder.path(), fs::perms::others_exec, fs::perm_options::add);
  REQUIRE(run_pmpp({"bundle", "prairielearn", "vectoradd", "--out", bundle, "--image", "course/lab1"}).status == 0);
  CHECK(nlohmann::json::parse(read_file(bundle / "question/info.json"))["externalGradingOptions"]["image"] ==
        "course/lab1");
  const auto results_for = [&](const std::string& text) {
    write_tree(folder.path(), {{"student/vectoradd.cu", text}});
    const Finished finished = run_command(
        {.arguments = {bundle / "image/entrypoint.sh", folder.path()}, .variables = {{"PMPP_NVCC", toolkit().nvcc}}},
        Seconds(600));
    REQUIRE_MESSAGE(finished.status == 0, finished.output);
    return nlohmann::json::parse(read_file(folder.path() / "results/results.json"));
  };
  CHECK(results_for(right_vectoradd())["score"] == 1);
  CHECK(results_for("not C++")["gradable"] == false);
}

}  // namespace
}  // namespace pmpp::test
