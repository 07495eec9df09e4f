#include "classroom/speed.h"

#include <nlohmann/json.hpp>

#include "tests/classroom/support/course.h"

namespace pmpp::test {
namespace {

const FileTree RUNNERS = {{"fast/vectoradd.cu", "TAKES 90"},
                          {"fair/vectoradd.cu", "TAKES 200"},
                          {"slow/vectoradd.cu", "TAKES 800"},
                          {"racy/vectoradd.cu", "RACE"},
                          {"thrust/vectoradd.cu", "LIBRARY TAKES 100"}};

TEST_CASE("classroom: points for speed grow with the share of the tuned solution's, up to the target") {
  Course course(RUNNERS);
  course.options.on_gpu = true;
  const std::string points = "correctness = 60\nspeed = 40\nlibraries = false\n";
  course.set_rubric(points);
  CHECK(course.grade() == "fair=100 fast=100 racy=0 slow=70 thrust=0");
  CHECK(course.checked == classroom::TaskNames{"fair.vectoradd+speed", "fast.vectoradd+speed", "slow.vectoradd+speed"});
  CHECK(contains(course.output("feedback/slow.html"), "runs at 12.5 % of the tuned solution"));
  const nlohmann::json students = nlohmann::json::parse(course.output("results.json"))["students"];
  CHECK(students[0]["exercises"][0]["speed"] ==
        nlohmann::json{{"case", "n=268435456"}, {"microseconds", 200}, {"tuned_microseconds", 100}});
  CHECK(students[2]["exercises"][0]["speed"].is_null());

  course.set_rubric(points + "speed_target = 1\npartial_credit = 1");
  CHECK(course.grade() == "fair=80 fast=100 racy=15 slow=65 thrust=0");
  CHECK(course.checked.empty());
}

TEST_CASE("classroom: a file is timed only when speed counts, and again only for another shape or another file") {
  Course course(FileTree{{"a/vectoradd.cu", "TAKES 400"}});
  course.options.on_gpu = true;
  const classroom::TaskNames timing = {"a.vectoradd+speed"};
  CHECK(course.grade() == "a=100");
  CHECK(course.checked == classroom::TaskNames{"a.vectoradd"});
  course.set_rubric("speed = 100");
  CHECK(course.grade() == "a=75");
  CHECK(course.checked == timing);
  course.set_rubric("[exercises]\nvectoradd = { speed = 100, speed_case = 'n = 1048576' }");
  CHECK(course.grade() == "a=75");
  CHECK(course.checked == timing);
  CHECK(contains(course.output("results.json"), R"("case": "n=1048576")"));
  write_file(course.options.files.submissions, zip_bytes({{"a/vectoradd.cu", "TAKES 100"}}));
  CHECK(course.grade() == "a=100");
}

TEST_CASE("classroom: a file that passes and gets no time is left to a person") {
  Course course({{"a/vectoradd.cu", "REPLAYS"}, {"b/vectoradd.cu", "NEVER_ENDS"}, {"c/vectoradd.cu", "NO_YARDSTICK"}});
  course.options.on_gpu = true;
  course.set_rubric("speed = 100");
  CHECK(course.grade() == "a= b= c=");
  for (const char* reason : {"failed while it was timed: a stale value", "too much time or memory",
                             "the grader failed: The tuned solution is left out"})
    CHECK(contains(course.output("index.html"), reason));
  course.set_rubric("speed = 100\n[students.b]\nshares = { vectoradd = 0.5 }");
  CHECK(course.grade() == "a= b=50 c=");
  CHECK(course.checked == classroom::TaskNames{"c.vectoradd+speed"});
}

TEST_CASE("classroom: points for speed are refused where there is no GPU, and leave the folder free") {
  Course course(RUNNERS);
  course.set_rubric("exercises = ['vectoradd']\nspeed = 20");
  CHECK(contains(setup_error_of([&] { course.grade(); }), "rubric.toml:2: points for speed need --device gpu"));
  const Finished bundled = run_pmpp(
      {"bundle", "gradescope", "--rubric", course.options.files.rubric, "--out", course.folder.path() / "a.zip"});
  CHECK(contains(bundled.output, "rubric.toml:2: an autograder has no GPU"));
  course.options.on_gpu = true;
  CHECK(course.grade() == "fair=100 fast=100 racy=0 slow=87.5 thrust=100");
}

TEST_CASE("classroom: with no GPU, points for speed go by bands of the reference's predicted time") {
  const classroom::Scheme scheme{.correctness = 40, .speed = 60, .speed_gpu = "h100", .yardstick = {100, 80}};
  const auto share_at = [&](double time) {
    return classroom::score_record({}, scheme, {.predicted_microseconds = time}).share;
  };
  for (const auto& [time, share] :
       std::map<double, double>{{60, 1}, {200, 1}, {201, 0.8}, {400, 0.8}, {800, 0.6}, {801, 0.4}})
    CHECK(share_at(time).value() == doctest::Approx(share));
  CHECK_FALSE(share_at(40));
  CHECK_FALSE(classroom::score_record({}, scheme, {.message = "its time cannot be predicted"}).share);
  CHECK(contains(
      setup_error_of([] { classroom::parse_rubric("speed_gpu = 'h100'\nspeed_bands = [2, 3]", "r", catalog()); }),
      "r:2: a prediction may be off"));
}

TEST_CASE("classroom: predicted times give marks, whatever GPU files the machine has") {
  const std::string right = right_vectoradd();
  const std::string launch = "{ add<<<";
  Course course({{"a/vectoradd.cu", right},
                 {"b/vectoradd.cu", replace_all(right, launch, "{ for (int i = 0; i < 20; ++i) add<<<")},
                 {"c/vectoradd.cu", replace_all(right, launch, "{ if (n < 16'000'000) add<<<")}});
  course.set_rubric(
      "speed_gpu = 'h100'\n[exercises]\nvectoradd = { speed = 100, speed_bands = [4], speed_case = 'n=16777216' }");
  write_tree(course.folder.path(), {{"pmpp/gpus/h100.gpu.json", "damaged"}});
  const Finished finished =
      run_pmpp({"grade", course.options.files.submissions, "--out", course.options.out, "--rubric",
                course.options.files.rubric, "--isolation", "optional", "--no-copies"},
               {.variables = {{"XDG_CONFIG_HOME", course.folder.path()}}});
  INFO(finished.output);
  CHECK(course.last_cells() == "100,50,");
  CHECK(contains(finished.output, "less than the GPU allows"));
  CHECK(contains(course.output("feedback/b.html"), "over 4 times earns 0 % of the points for speed"));
}

TEST_CASE("classroom: on a GPU, a file that does its work many times over loses points for speed" * needs_gpu()) {
  const std::string right = right_vectoradd();
  Course course({{"a/vectoradd.cu", right},
                 {"b/vectoradd.cu", replace_all(right, "{ add<<<", "{ for (int i = 0; i < 20; ++i) add<<<")}});
  course.set_rubric("[exercises]\nvectoradd = { speed = 100, speed_target = 0.2, speed_case = 'n=16777216' }");
  const Finished finished =
      run_pmpp({"grade", course.options.files.submissions, "--out", course.options.out, "--rubric",
                course.options.files.rubric, "--device", "gpu", "--isolation", "optional"});
  REQUIRE_MESSAGE(finished.status == 0, finished.output);
  const nlohmann::json students = nlohmann::json::parse(course.output("results.json"))["students"];
  CHECK(students[1]["mark"] > 50);
  CHECK(students[1]["mark"] < students[0]["mark"]);
}

}  // namespace
}  // namespace pmpp::test
