#include <nlohmann/json.hpp>

#include "judge/compile/toolkit.h"
#include "tests/classroom/support/course.h"

namespace pmpp::test {
namespace {

TEST_CASE("classroom: copies of a solution, a classmate and last year are listed side by side, and change no mark") {
  const std::string reference = read_file(solution_file(exercise("prefixsum")));
  const auto other_way = [](const char* name) { return read_file(test_file("submissions") / name); };
  const std::string unused = "\n__global__ void never(int* p) { *p = 1 < 2; }  // <script>\n";
  Course course({{"a/prefixsum.cu", replace_all(replace_all(reference, "256", "128"), "THREADS", "WIDTH") + unused},
                 {"b/prefixsum.cu", other_way("prefixsum.brent_kung.cu")},
                 {"c/prefixsum.cu", other_way("prefixsum.brent_kung.cu")},
                 {"d/prefixsum.cu", other_way("full/prefixsum.kogge_stone.cu")},
                 {"e/prefixsum.cu", other_way("prefixsum.serial.cu")}});
  const std::string marks = course.grade();
  write_tree(course.folder.path(), {{"2025/z/prefixsum.cu", other_way("full/prefixsum.kogge_stone.cu") + unused}});
  course.options.files.past = {course.folder.path() / "2025"};
  course.options.finds_copies = true;
  CHECK(course.grade() == marks);
  const nlohmann::json results = nlohmann::json::parse(course.output("results.json"));
  INFO(results["notices"]);
  std::map<std::string, std::string> pairs;
  for (const nlohmann::json& pair : results["copies"]) {
    const std::string other = pair["other"];
    pairs[pair["one"]] += other.substr(0, other.find(" in "));
    const std::string page = course.output(pair["page"]);
    CHECK(contains(page, "class=\"alike\""));
    CHECK_FALSE(contains(page, "<script>"));
  }
  CHECK(pairs ==
        std::map<std::string, std::string>{{"a", "the solution prefixsum.cu"}, {"b", "c"}, {"d", "z/prefixsum.cu"}});
  CHECK_FALSE(contains(course.output("feedback/a.html"), "solution prefixsum"));
}

TEST_CASE("classroom: with no copydetect, the marks are given and the lack is named") {
  const Course course(FileTree{{"a/vectoradd.cu", "#error"}});
  const Finished finished = run_pmpp(
      {"grade", course.options.files.submissions, "--out", course.options.out, "--isolation", "optional"},
      {.variables = {{"XDG_DATA_HOME", course.folder.path()}, {"PMPP_PYTHON", ""}, {"PMPP_NVCC", toolkit().nvcc}}});
  CHECK(finished.status == 0);
  CHECK_MESSAGE(contains(finished.output, "pip install copydetect"), finished.output);
}

}  // namespace
}  // namespace pmpp::test
