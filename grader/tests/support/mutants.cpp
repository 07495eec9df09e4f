#include "tests/support/mutants.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace pmpp::test {
namespace {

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

}  // namespace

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

void choose_mutant(Build& built, std::size_t number) {
  built.recipe.confine = [number](Command& command) { command.variables["PMPP_MUTANT"] = std::to_string(number); };
}

}  // namespace pmpp::test
