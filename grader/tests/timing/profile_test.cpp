#include <nlohmann/json.hpp>
#include <regex>

#include "judge/profile/ladder.h"
#include "report/text.h"
#include "tests/cli/support/learner.h"
#include "tests/support/corpus.h"
#include "timing/gpus.h"

namespace pmpp::test {
namespace {

nlohmann::json profiled(std::vector<std::string> arguments, int exit_code = 0) {
  arguments.insert(arguments.begin(), {"profile", "--json"});
  const nlohmann::json printed = nlohmann::json::parse(output_of(run_pmpp(arguments), exit_code));
  CHECK(printed.at("format") == 1);
  return printed.at("results");
}

std::string transpose(const std::string& variant = "") { return solution_file(exercise("transpose"), variant); }

}  // namespace

TEST_CASE(
    "profile gives the time, the limiter, its line and the ladder, at the shape and on the GPU that are asked for") {
  const nlohmann::json results = profiled({transpose(".naive"), transpose()});
  const nlohmann::json &naive = results.at(0), &tiled = results.at(1);
  CHECK(naive.at("exercise") == "transpose");
  CHECK(naive.at("gpu") == "h100");
  CHECK(naive.at("case") == "rows=16384,cols=16384");
  CHECK(naive.at("limiter") == "scattered accesses");
  CHECK_SAYS(split(read_file(transpose(".naive")), '\n').at(naive.at("location").at("line").get<int>() - 1),
             "out[col * rows");
  CHECK(naive.at("microseconds_without_limiter") < naive.at("predicted_microseconds").get<double>() / 2);
  CHECK(naive.at("launches").at(0).at("block") == nlohmann::json({32, 8, 1}));
  CHECK(naive.at("ladder").at(0).at("name") == "naive");
  CHECK(naive.at("ladder").at(0).at("origin") == "measured");
  CHECK(naive.at("ladder").back().at("name") == "memory's limit");
  CHECK(tiled.at("limiter") == "memory bandwidth");
  CHECK(tiled.at("predicted_microseconds") < tiled.at("fast_microseconds"));

  const nlohmann::json other = profiled({transpose(), "--gpu", "T4", "--case", "rows=4096, cols=4096"}).at(0);
  CHECK(other.at("calibrated") == false);
  CHECK(other.at("fast_microseconds").is_null());
  // A sixteenth of the bytes, at a tenth of the bandwidth.
  CHECK(other.at("predicted_microseconds").get<double>() / tiled.at("predicted_microseconds").get<double>() ==
        doctest::Approx(0.7).epsilon(0.15));
  for (const nlohmann::json& rung : other.at("ladder")) CHECK(rung.at("origin") != "measured");
}

TEST_CASE("profile sets several files side by side, and writes a page") {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "<b>.cu", page = folder.path() / "page.html";
  write_file(file, read_file(solution_file(exercise("vectoradd"))) + "// </td><script>\n");
  const std::string text = output_of(run_pmpp(
      {"profile", solution_file(exercise("vectoradd"), ".naive"), file, "--exercise", "vectoradd", "--html", page}));
  const std::vector<std::string> lines = split(text, '\n');
  CHECK_SAYS(lines.at(lines.size() - 2), "<b>.cu");
  CHECK_SAYS(lines.at(lines.size() - 2), " 1.00x");
  CHECK_SAYS(lines.back(), "vectoradd.naive.cu");
  const std::string html = read_file(page);
  for (const char* part : {"class=\"roofline\"", "default stream", "--share:", "&lt;script&gt;"})
    CHECK_SAYS(html, part);
  CHECK_FALSE(contains(html, "<script>"));
}

TEST_CASE("an unknown GPU or shape is answered with the known ones") {
  CHECK_SAYS(output_of(run_pmpp({"profile", transpose(), "--gpu", "voodoo"}), 2), "h100, h200");
  CHECK_SAYS(output_of(run_pmpp({"profile", transpose(), "--case", "rows=1,cols=1"}), 2), "\n  rows=4096,cols=4096\n");
}

TEST_CASE("a file that fails, or that cannot be predicted, gets the reason and no time") {
  const nlohmann::json failed = profiled({test_file("cases/vectoradd.no_bounds_check.cu")}, 1).at(0);
  CHECK(failed.at("predicted_microseconds").is_null());
  CHECK(failed.at("findings").at(0).at("kind") == "out-of-bounds");

  const nlohmann::json too_new = profiled({test_file("cases/matmul_f32.ok_async_copy.cu"), "--gpu", "t4"}, 3).at(0);
  CHECK(too_new.at("predicted_microseconds").is_null());
  CHECK_SAYS(too_new.at("notes").at(0).get<std::string>(), "compute capability 7.5");
}

TEST_CASE("every benchmark shape has measured times to stand beside, and every task page says what is fast") {
  for (const NamedExercise& one : catalog().all()) {
    INFO(one.name);
    for (const std::string& shape : one.cases.benchmark)
      CHECK(measured_rungs(one, shape, timing::goal_gpu()).size() >= 2);
    const std::string figure = figure_text(fast_microseconds(one).value());
    if (environment("PMPP_REWRITE_FIGURES") == "1") {
      write_file(one.task(),
                 std::regex_replace(read_file(one.task()), std::regex(R"([\d,.]+(?=\sµs\sor\sless))"), figure));
    }
    CHECK_SAYS(replace_all(read_file(one.task()), "\n", " "), "predicts " + figure + " µs or less");
  }
}

TEST_CASE(
    "a learner's file is fast while it is the one that was predicted to be, and each change is set beside the last") {
  const Learner learner;
  const auto is_fast = [&] {
    const nlohmann::json list = nlohmann::json::parse(learner.pmpp({"list", "--json"}));
    return list.at("exercises").at(0).at("fast");
  };
  write_file(learner.file("vectoradd"), specimen_named("vectoradd.block_size.cu THREADS=32").text);
  CHECK_FALSE(contains(learner.pmpp({"profile"}), "last time"));
  CHECK(is_fast() == false);

  write_file(learner.file("vectoradd"), specimen_named("vectoradd.wide_loads.cu PACK=8 THREADS=256").text);
  CHECK(is_fast().is_null());
  learner.pmpp({"profile", "vectoradd", "--gpu", "h200"});
  CHECK(is_fast().is_null());
  for (int again = 0; again < 2; ++again)
    CHECK_SAYS(learner.pmpp({"profile", "vectoradd"}), "times as fast as last time");
  learner.pmpp({"check", "vectoradd"});
  CHECK(is_fast() == true);
  CHECK(learner.status("vectoradd") == "done");
  CHECK_SAYS(learner.pmpp({"list"}), "vectoradd          fast");
}

TEST_CASE("watch gives the verdict first, and then the predicted time beside the last and the best") {
  const Learner learner;
  OnTerminal watch({"watch"}, in_folder(learner.workspace.root));
  watch.until("q quit");
  const auto after_saving = [&](const std::string& variant) {
    write_file(learner.file("vectoradd"), specimen_named("vectoradd.block_size.cu " + variant).text);
    CHECK_FALSE(contains(watch.until("q quit"), "Predicted for"));
    return watch.until("for more");
  };
  CHECK_SAYS(after_saving("THREADS=1024"), "Predicted for an H100");
  CHECK_SAYS(after_saving("THREADS=32"), "times as slow as the last save");
  const std::string third = after_saving("THREADS=64");
  CHECK_SAYS(third, "limited by block starts");
  CHECK_SAYS(third, "times as fast as the last save");
  CHECK_SAYS(third, "times as slow as your best");
  watch.press("q");
}

}  // namespace pmpp::test
