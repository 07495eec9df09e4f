// Replays on the emulator what record.sh recorded on a GPU.
#include <nlohmann/json.hpp>

#include "tests/support/harness.h"

namespace pmpp::test {
namespace {

fs::path hardware_program(const std::string& name) { return test_file("hardware") / (name + ".cu"); }
fs::path hardware_answers(const std::string& name) { return test_file("hardware/answers") / (name + ".tsv"); }

/// The lines after the one that gives the format and the GPU.
std::vector<std::string> recorded_lines(const std::string& name) {
  std::vector<std::string> lines = split(trim(read_file(hardware_answers(name))), '\n');
  CHECK(lines.front().starts_with("format 1\t"));
  lines.erase(lines.begin());
  return lines;
}

}  // namespace

TEST_CASE("each instruction gives the answers that a GPU gave") {
  const std::vector<std::string> names = {"matrices", "library", "floats", "conversions", "warps", "integers"};
  on_all_cores(names, [](const std::string& name) {
    const Finished run = run_pmpp({"run", hardware_program(name), "--", hardware_answers(name)});
    INFO(name, ":\n", run.output);
    CHECK(run.status == 0);
    CHECK(contains("\n" + run.output, "\n0 of " + std::to_string(recorded_lines(name).size()) + " forms differ"));
  });
}

TEST_CASE("a difference from a GPU's answers names the instruction and its operands") {
  // Gives one exact and one approximate form the answers of another.
  const TemporaryFolder folder;
  std::string answers = read_file(hardware_answers("floats"));
  for (const auto& [form, other] : {std::pair("add.rn.f32", "add.rz.f32"), {"sin.approx.f32", "cos.approx.f32"}})
    answers += form + ("\t" + between(answers, other + std::string("\t"), "\n")) + "\n";
  write_file(folder.path() / "answers.tsv", answers);

  const Finished run = run_pmpp({"run", hardware_program("floats"), "--", folder.path() / "answers.tsv"});
  INFO(run.output);
  CHECK(run.status != 0);
  CHECK(contains(run.output, "\n2 of "));
  CHECK(contains(between(run.output, "add.rn.f32\n", "sin.approx.f32"), "case 0: 0 3f800000 gives 3f800000\n"));
  CHECK(contains(between(run.output, "sin.approx.f32\n", "\n"), ", and the GPU gave "));
}

TEST_CASE("the counters are exactly those of Nsight Compute") {
  const TemporaryFolder folder;
  const fs::path report = folder.path() / "report.json";
  const Finished run = run_pmpp({"run", hardware_program("counters"), "--report", report});
  REQUIRE_MESSAGE(run.status == 0, run.output);
  const nlohmann::json launches = nlohmann::json::parse(read_file(report)).at("launches");
  const std::vector<std::string> lines = recorded_lines("counters");
  const std::vector<std::string> columns = split(lines.front(), '\t');
  REQUIRE(launches.size() == lines.size() - 1);
  for (std::size_t launch = 0; launch < launches.size(); ++launch) {
    const std::vector<std::string> recorded = split(lines[launch + 1], '\t');
    for (std::size_t i = 1; i < columns.size(); ++i) {
      INFO(recorded.front(), ": ", columns[i]);
      CHECK(launches[launch].at(columns[i]).dump() == recorded.at(i));
    }
  }
}

}  // namespace pmpp::test
