#include <fmt/format.h>

#include "course/workspace.h"
#include "judge/closeness.h"
#include "tests/classroom/support/course.h"
#include "tests/support/mutants.h"
#include "tests/support/selection.h"

namespace pmpp::test {
namespace {

Closeness closeness_of_text(const NamedExercise& one, const std::string& text) {
  const std::unique_ptr<Build> built = build({.sources = {{"file.cu", text}}, .parameters = one.parameters});
  CHECK_MESSAGE(!built->failure, one.name, ": ", built->failure.value_or(Finding()).message);
  return closeness_of(*built, one, SEED);
}

/// Fills each output from the first input, for as far as the smallest case of theirs allows and beyond.
std::string only_copies(const NamedExercise& one) {
  std::string input;
  std::string launches;
  for (const std::string& parameter : split(one.parameters, ',')) {
    const std::string name = trim(parameter.substr(parameter.find_last_of(" *") + 1));
    if (contains(parameter, "*") && input.empty()) input = name;
    if (contains(parameter, "*") && !contains(parameter, "const"))
      launches += fmt::format("copy<<<16, 256>>>({}, {});", name, input);
  }
  return fmt::format(R"(#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cstdint>
template <class U> __device__ double number(U value) {{ return double(value); }}
__device__ double number(float4 value) {{ return value.x; }}
template <class T> __device__ void put(T& to, double value) {{ to = T(value); }}
__device__ void put(float2& to, double value) {{ to = make_float2(value, value); }}
__device__ void put(float4& to, double value) {{ to = make_float4(value, value, value, value); }}
template <class T, class U> __global__ void copy(T* to, const U* from) {{
  for (int i = blockIdx.x * 256 + threadIdx.x; i < 1 << 14; i += 4096) put(to[i], number(from[i]));
}}
extern "C" void solve({}) {{ {} }})",
                     one.parameters, launches);
}

/// Without these guards a count is wrong that every result depends on, so no output is right, and none earns credit.
bool spoils_every_value(const NamedExercise& one, const Mutant& mutant) {
  const bool sorts = one.name == "sort" || one.name == "sort_pairs";
  return (one.name == "equalize" && contains(mutant.line, "left_over < n) atomicAdd")) ||
         (sorts && contains(mutant.line, "col < cols ? row[col]")) ||
         (one.name == "sort" && contains(mutant.line, "if (col < cols) row[col] ="));
}

void check_slips_beat_no_work(const NamedExercise& one) {
  std::vector<Mutant> mutants;
  const std::string text = with_mutants(one, mutants);
  if (mutants.empty()) return;
  const Closeness starter = closeness_of_text(one, pristine_starter(one));
  const double copy = gain_over(starter, closeness_of_text(one, only_copies(one)));
  // One that is right, and only slow, is not weighed at all.
  const double idle = starter.right == 1 && starter.faults.empty() ? 0 : gain_over(starter, starter);
  const std::unique_ptr<Build> built = build({.sources = {{"mutants.cu", text}}, .parameters = one.parameters});
  for (std::size_t number = 0; number < mutants.size(); ++number) {
    choose_mutant(*built, number);
    const double gain = gain_over(starter, closeness_of(*built, one, SEED));
    const std::string about = fmt::format("{} {:.2f}, a copy {:.2f}, without `{}` in: {}", one.name, gain, copy,
                                          mutants[number].removed, mutants[number].line);
    if (!environment("PMPP_ONLY").empty()) MESSAGE(about);
    const bool earns_more = std::round(100 * gain) > std::round(100 * std::max(copy, idle));
    CHECK_MESSAGE(earns_more != spoils_every_value(one, mutants[number]), about);
  }
}

TEST_CASE("classroom: every reference without one barrier or guard earns more than its starter and than a copy" *
          in_full_suite()) {
  on_all_cores(chosen_exercises(), check_slips_beat_no_work);
}

TEST_CASE("classroom: a transpose that is one slip from right is nearly all right, and one that does no work is not") {
  const NamedExercise& one = exercise("transpose");
  const std::string reference = read_file(solution_file(one));
  const std::string on_the_host = R"(#include <vector>
extern "C" void solve(const float* in, float* out, int rows, int cols) {
  std::vector<float> a(rows * cols), b(a);
  cudaMemcpy(a.data(), in, 4 * a.size(), cudaMemcpyDefault);
  for (int i = 1; i < rows * cols; ++i) b[i % cols * rows + i / cols] = a[i];
  cudaMemcpy(out, b.data(), 4 * a.size(), cudaMemcpyDefault);
})";
  const std::vector<std::tuple<std::string, double, double>> files = {
      {replace_all(reference, "__syncthreads();", ""), 1, 1},
      {replace_all(reference, "if (left + y < cols && top + x < rows)", "if (top + x < rows)"), 1, 1},
      {only_copies(one), 0, 0},
      {on_the_host, 0, 0}};
  on_all_cores(files, [&](const auto& file) {
    const auto& [text, least, most] = file;
    const double right = closeness_of_text(one, text).right;
    CHECK_MESSAGE((right >= least && right <= most), right, text);
  });
}

TEST_CASE("classroom: a program to repair earns only for the faults that are gone") {
  const Closeness starter{0.9, {{"a race on x", "x = 1;"}, {"reads y[9]", "y[i];"}}};
  CHECK(gain_over(starter, starter) == 0);
  CHECK(gain_over(starter, {0.9, {{"a race on renamed", "x = 1;"}, {"reads y[9]", "y[j];"}, {"new", "z"}}}) == 0);
  CHECK(gain_over(starter, {0.8, {{"reads y[9]", "y[i];"}}}) == doctest::Approx(0.4));
  CHECK(gain_over({0.5}, {0.75}) == 0.5);
}

TEST_CASE("classroom: a near miss stays below any pass, says how it arose, and leaves partial_credit as it was") {
  Course course({{"a/sort.cu", "RACE RIGHT 1"},
                 {"b/sort.cu", "RACE RIGHT 0.5"},
                 {"c/sort.cu", "RACE"},
                 {"d/sort.cu", "SLOW LIBRARY"}});
  course.set_rubric("correctness = 70\ngoals = 30\npartial_credit = 0.5");
  CHECK(course.grade() == "a=8.75 b=8.75 c=8.75 d=70");
  course.set_rubric("correctness = 70\ngoals = 30\nnear_miss = 0.9");
  CHECK(course.grade() == "a=63 b=31.5 c=0 d=70");
  CHECK(course.checked == classroom::TaskNames{"a.sort+near", "+starter.sort", "b.sort+near", "c.sort+near"});
  CHECK(contains(course.output("feedback/b.html"),
                 "50 % of its output is right. That earns 50 % of what a file that fails can get, which is 63 %"));
  course.set_rubric("partial_credit = 1\n[exercises]\nsort = { near_miss = 0.5 }");
  CHECK(course.grade() == "a=50 b=25 c=0 d=100");
  CHECK(course.checked.empty());
}

}  // namespace
}  // namespace pmpp::test
