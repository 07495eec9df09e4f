#include "report/trace.h"

#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "inspect/replay/way.h"
#include "tests/cli/support/learner.h"

namespace pmpp::test {
namespace {

fs::path summing_file() { return test_file("inspect/plain/vectorsum.cu"); }

Trace traced_sum(const std::string& name, const Focus& focus) {
  return trace(read_source(summing_file()), exercise("vectorsum"), name, SEED, focus);
}

std::string pmpp_trace(std::vector<std::string> words, int exit_code = 0) {
  words.insert(words.begin(), "trace");
  return output_of(run_pmpp(words), exit_code);
}

}  // namespace

TEST_CASE("a trace shows a thread's lines, variables, accesses, writers and barriers, and folds long loops") {
  const std::string text = trace_text(traced_sum("n=2600,whole", {.block = Dim3{1, 0, 0}, .thread = Dim3{3, 0, 0}}));
  INFO(text);
  for (const char* part :
       {"thread 3 of block 1, in launch 1: kernel<<<4, 64>>>", "x = &x[0], sum = &sum[0], n = 2600", "t = 3", "i = 67",
        "reads x[67] = ", "reads x[323] = ", "7 more rounds of the loop on line 7",
        "reads x[2371] = ", "writes partial[0][3] = ", "waits at the barrier",
        "reads partial[4][3] = ", ", written by thread 35 on line 10", "by this thread on line 13"})
    CHECK_MESSAGE(contains(text, part), part);
  CHECK_FALSE(contains(text, "x[579]"));
}

TEST_CASE("each value that a trace shows is the one that the thread had") {
  const Trace made = traced_sum("n=2600", {.block = Dim3{2, 0, 0}, .thread = Dim3{40, 0, 0}});
  const nlohmann::json lines = nlohmann::json::parse(trace_json(made))["ways"][0]["lines"];
  float own = 0;
  int rounds = 0;
  for (const nlohmann::json& line : lines) {
    if (line["line"] == 10) CHECK(line["accesses"][0]["values"][0] == own);
    if (line["line"] != 8) continue;
    CHECK(line["accesses"][0]["index"] == 168 + 256 * rounds++);
    own += line["accesses"][0]["values"][0].get<float>();
    CHECK(line["variables"]["own"] == own);
  }
  CHECK(rounds == 10);
}

TEST_CASE("an element leads to its last writer, also where the run is too long to record whole") {
  const Trace made = traced_sum("n=2400000", {.element = "sum[0]"});
  REQUIRE(made.threads.size() == 1);
  CHECK(made.threads[0].block == 3);
  CHECK(made.recording.extent == inspect::Recording::Extent::SomeBlocks);
  CHECK(contains(trace_text(made), "last written by thread 0 of block 2 on line 15"));

  const inspect::Recording replay = traced_sum("n=2400000", {.with_others = true}).recording;
  CHECK(replay.extent == inspect::Recording::Extent::SomeBlocks);
  CHECK(replay.steps.size() <= MOST_RECORDED_STEPS);
  CHECK(replay.lines[replay.steps.back().line].line >= 15);
}

TEST_CASE("with no thread named, a trace follows the one that a finding is about") {
  const SourceFile racy{"vectorsum.cu", with_change(read_file(summing_file()), "__syncthreads();", "")};
  const Trace made = trace(racy, exercise("vectorsum"), "n=300", SEED, {});
  CHECK(contains(trace_text(made), "partial[4][0] on line 10, and nothing orders the two"));
  const inspect::Mark& mark = made.recording.marks.at(0);
  REQUIRE(mark.sides.size() == 2);
  CHECK(mark.sides[0].step < mark.sides[1].step);
  CHECK(mark.sides[1].step < made.recording.steps.size());
}

TEST_CASE("a program is traced through its functions, structs and local arrays, and its output is kept apart") {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "it's.cu";
  write_file(file, R"(#include <cstdio>
struct Pair { int low; float high; };
__device__ void widen(Pair& pair, int by) {
  pair.low -= by;
}
__global__ void kernel(double* out, int n) {
  Pair pair{n, 0.5f};
  short seen[2] = {0, 0};
  widen(pair, threadIdx.x);
  seen[threadIdx.x % 2] = -7;
  out[threadIdx.x] = pair.low + pair.high + seen[1];
}
int main(int count, char**) {
  double* results;
  cudaMalloc(&results, 4 * sizeof(double));
  kernel<<<1, 4>>>(results, N + count);
  cudaFree(results);
  puts("finished");
})");
  const std::string text = pmpp_trace({file, "-DN=10", "-O3", "--element", "results[3]", "--", "word"});
  for (const char* part :
       {"pair.low = 12, pair.high = 0.5", "by = 3", "pair.low = 9", "seen[1] = -7", "writes results[3] = 2.5"})
    CHECK_MESSAGE(contains(text, part), part, " in ", text);
  const Finished json = run_command(
      {{"/bin/sh", "-c", "\"$0\" trace \"$1\" -DN=10 -O3 --json 2>/dev/null", pmpp_program(), file}}, Seconds(300));
  CHECK(nlohmann::json::parse(json.output)["ways"][0]["kernel"] == "kernel");
}

TEST_CASE("trace refuses what there is not, and says what there is") {
  const auto refusal = [](std::vector<std::string> words) {
    words.insert(words.begin(), {summing_file(), "--case", "n=5"});
    return pmpp_trace(words, 2);
  };
  CHECK(contains(refusal({"--element", "y[0]"}), "The arrays there are: x, sum"));
  CHECK(contains(refusal({"--element", "x[5]"}), "go up to x[4]"));
  CHECK(contains(refusal({"--element", "x[1]"}), "no thread writes x[1]"));
  CHECK(contains(refusal({"--block", "4"}), "1  kernel<<<4, 64>>>"));
  CHECK(contains(refusal({"--thread", "64"}), "no kernel of yours has that block and thread"));
  CHECK(contains(refusal({"--launch", "2"}), "there is no such launch"));
  CHECK(contains(refusal({"--thread", "1,x"}), "one to three whole numbers"));
  CHECK(contains(refusal({"--thread", "1", "--element", "sum[0]"}), "excludes"));
}

TEST_CASE("check shows what a file prints on a pass only when it is asked to") {
  const std::string text = with_change(read_file(summing_file()), "if (t == 0) atomicAdd",
                                       R"(if (t + blockIdx.x == 0) printf("n is %d\n", n); if (t == 0) atomicAdd)");
  CheckOptions options = on_emulator("n=77");
  CHECK(grade_text("vectorsum", "#include <cstdio>\n" + text, options).printed.empty());
  options.shows_output = true;
  const Result result = grade_text("vectorsum", "#include <cstdio>\n" + text, options);
  CHECK(result.verdict == Verdict::Pass);
  CHECK(result.printed == "[n = 77]\nn is 77\n");
}

TEST_CASE("every reference can be traced, and shows variables" * in_full_suite()) {
  on_all_cores(catalog().all(), [](const NamedExercise& one) {
    const Trace made = trace(read_source(one.solution()), one, small_case(one), SEED, {.with_others = true});
    INFO(one.name, "\n", trace_text(made).substr(0, 2000));
    CHECK(verdict_of(made.findings) == Verdict::Pass);
    CHECK_FALSE(made.threads.empty());
    CHECK_FALSE(made.recording.changes.empty());
  });
}

}  // namespace pmpp::test
