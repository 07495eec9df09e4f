// Takes each barrier and each bounds guard out of each reference solution, one at a time. All the mutants of a file
// are in one build, and an environment variable picks among them.
#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "judge/schedule.h"
#include "tests/support/selection.h"

namespace pmpp::test {
namespace {

struct Mutant {
  std::string line;     ///< of the reference, trimmed
  std::string removed;  ///< the barrier, or the comparison with a size
  bool is_barrier = false;
};

struct Harmless {
  const char* exercise;
  const char* line;  ///< a part of it
  const char* removed;
};

/// The mutants that are still right. Each must pass every case. An intrinsic just before the barrier,
/// `__match_any_sync` or one of wmma's, has already brought the warp together.
constexpr Harmless HARMLESS[] = {
    {"sort", "was last written", "__syncwarp()"},
    {"union_index", "was last written", "__syncwarp()"},
    {"attention", "that other lanes stored", "__syncwarp()"},
    {"attention", "still to be read", "__syncwarp()"},
};

constexpr const char* MUTANT_PRELUDE = R"(#include <cstdlib>
__constant__ int mutant;
__host__ __device__ inline bool is_mutant(int number) {
#ifdef __CUDA_ARCH__
  return mutant == number;
#else
  return false;
#endif
}
template <class T> __host__ __device__ T unless_mutant(int number, T bound, int instead) { return is_mutant(number) ? T(instead) : bound; }
void choose_mutant() {
  const int number = std::atoi(std::getenv("PMPP_MUTANT"));
  cudaMemcpyToSymbol(mutant, &number, sizeof number);
}
)";

bool is_in_loop_header(const std::string& before) {
  const std::size_t loop = before.rfind("for (");
  return loop != std::string::npos &&
         std::count(before.begin() + loop, before.end(), '(') > std::count(before.begin() + loop, before.end(), ')');
}

/// A guard compares with 0, with a parameter of `solve`, or with one of the usual names for a size.
std::string with_mutants(const NamedExercise& one, std::vector<Mutant>& mutants) {
  std::string sizes = R"(0|[mnk]|n[xyz]|rows|cols|\w*height|\w*width|lines|tiles|end|WARPS|padded_offsets\[lists\])";
  for (const std::string& parameter : split(one.parameters, ',')) {
    if (trim(parameter).starts_with("int ")) sizes += "|" + split(parameter, ' ').back();
  }
  const std::regex target(R"(__sync(?:threads|warp)\(\)|(<=?|>=) ()" + sizes + R"()(?=\)|;| \?| &&| \|\|))");
  const std::string reference = read_file(solution_file(one));
  std::string text = MUTANT_PRELUDE;
  for (const std::string& commented : split(reference, '\n')) {
    const std::string line = commented.substr(0, commented.find("//"));
    std::size_t done = 0;
    for (std::sregex_iterator match(line.begin(), line.end(), target); match != std::sregex_iterator(); ++match) {
      const bool is_barrier = !(*match)[1].matched;
      if (is_in_loop_header(line.substr(0, match->position())) || contains(line, "static_assert")) continue;
      text += line.substr(done, match->position() - done);
      text += is_barrier ? fmt::format("if (!is_mutant({})) {}", mutants.size(), match->str())
                         : fmt::format("{} unless_mutant({}, {}, {})", match->str(1), mutants.size(), match->str(2),
                                       match->str(2) == "0" ? "-(1 << 30)" : "1 << 30");
      done = match->position() + match->length();
      mutants.push_back({trim(commented), match->str(), is_barrier});
    }
    text += line.substr(done) + "\n";
  }
  return text.insert(text.find('{', text.find("void solve(")) + 1, " choose_mutant();");
}

}  // namespace

TEST_CASE("a reference solution fails without any one barrier or bounds guard") {
  std::atomic<int> killed = 0;
  on_all_cores(catalog().all(), [&](const NamedExercise& one) {
    if (!is_sampled(one, 4, 3)) return;
    std::vector<Mutant> mutants;
    const std::string text = with_mutants(one, mutants);
    if (mutants.empty()) return;
    const std::unique_ptr<Build> built = build({.sources = {{"mutants.cu", text}}, .parameters = one.parameters});
    CHECK_MESSAGE(!built->failure, one.name, ": ", built->failure.value_or(Finding()).message);
    SourceMap sources(*built);
    std::vector<std::string> cases = one.cases.required;
    cases.insert(cases.end(), one.cases.large.begin(), one.cases.large.end());
    for (std::size_t number = 0; number < mutants.size() && !built->failure; ++number) {
      const Mutant& mutant = mutants[number];
      built->recipe.confine = [&](Command& command) { command.variables["PMPP_MUTANT"] = std::to_string(number); };
      const std::vector<Finding> findings = emulate_cases({*built, sources}, {one, SEED}, cases).back().findings;
      INFO(one.name, " without `", mutant.removed, "` in: ", mutant.line, "\n",
           report_of(RunResult{.findings = findings, .sources = sources.texts()}));
      const auto is_this = [&](const Harmless& known) {
        return known.exercise == one.name && contains(mutant.line, known.line) && known.removed == mutant.removed;
      };
      if (std::ranges::any_of(HARMLESS, is_this)) {
        CHECK(verdict_of(findings) == Verdict::Pass);
        continue;
      }
      // A guard may also keep a thread from a part of an array that is not its own.
      const auto fits = [&](const Finding& finding) {
        return finding.fails() && (mutant.is_barrier ? finding.kind == Kind::Race : finding.kind != Kind::Timeout);
      };
      CHECK(std::ranges::any_of(findings, fits));
      ++killed;
    }
  });
  CHECK(killed >= (environment("PMPP_ONLY").empty() ? 20 : 1));
}

}  // namespace pmpp::test
