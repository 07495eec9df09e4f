// Which code gets Hopper, and what runs there.
#include <algorithm>
#include <cmath>
#include <set>

#include "base/narrow_float.h"
#include "emulator/machine/shared_layout.h"
#include "emulator/machine/tensor_layout.h"
#include "judge/compile/build.h"
#include "report/text.h"
#include "tests/support/selection.h"

namespace pmpp::test {
namespace {

CheckOptions on_hopper() {
  CheckOptions options = on_emulator();
  options.for_hopper = true;
  return options;
}

/// A vectoradd whose kernel has this attribute and starts with this code.
std::string addition_with(const std::string& attribute, const std::string& code) {
  return replace_all(replace_all(R"(__global__ void ATTRIBUTE add(const half* a, const half* b, half* c, int n) {
CODE
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
})",
                                 "ATTRIBUTE", attribute),
                     "CODE", code)
             .insert(0, "#include <cuda_fp16.h>\n") +
         "\nextern \"C\" void solve(" + exercise("vectoradd").parameters +
         ") { add<<<(n + 511) / 512 * 2, 256>>>(a, b, c, n); }\n";
}

void check_passes_on_hopper(const std::string& variant, const std::function<bool(const NamedExercise&)>& is_wanted) {
  on_all_cores(chosen_exercises(), [&](const NamedExercise& one) {
    if (!fs::exists(solution_file(one, variant)) || !is_wanted(one)) return;
    const Result result = grade(solution_file(one, variant), on_hopper());
    CHECK_MESSAGE(result.verdict == Verdict::Pass, report_of(result));
  });
}

}  // namespace

TEST_CASE("a file that needs Hopper gets it unasked and says so, and any other only when asked") {
  const std::vector<std::string> needing = {addition_with("__cluster_dims__(2)", ""),
                                            addition_with("", "#if __CUDA_ARCH__ < 900\n__trap();\n#endif")};
  on_all_cores(needing, [](const std::string& text) {
    const Result result = grade_text("vectoradd", text);
    INFO(report_of(result));
    CHECK(result.verdict == Verdict::Pass);
    CHECK(result.notes == std::vector<std::string>{GOT_HOPPER});
  });
  const std::string wrong_there = addition_with("", "#if __CUDA_ARCH__ >= 900\nreturn;\n#endif");
  CHECK(grade_text("vectoradd", wrong_there).verdict == Verdict::Pass);
  const Result asked = grade_text("vectoradd", wrong_there, on_hopper());
  CHECK(asked.verdict == Verdict::Fail);
  CHECK(contains(result_text(asked, "pmpp check a.cu"), "again: pmpp check a.cu --gpu h100"));
}

TEST_CASE("a file that makes a tensor map is built for Hopper, unless it asks which GPU it has") {
  const auto is_for_hopper = [](const std::string& test) {
    const std::string text =
        "int main() { void* f; int major = 9; " + test +
        "if (major == 9) cudaGetDriverEntryPointByVersion(\"cuTensorMapEncodeTiled\", &f, 12000, 0); }";
    return build({.sources = {{"a.cu", text}}})->recipe.for_hopper;
  };
  CHECK(is_for_hopper(""));
  CHECK_FALSE(is_for_hopper("cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);"));
}

TEST_CASE("nvcc's options ask for Hopper if they name sm_90a, or no other GPU") {
  const auto asks = [](const char* words) { return asks_for_hopper(parse_nvcc_options(split(words, ' '))); };
  for (const char* words : {"-arch=sm_90", "-arch sm_90a", "-arch=sm_80 -gencode arch=compute_90a,code=sm_90a"})
    CHECK_MESSAGE(asks(words), words);
  for (const char* words :
       {"-O3", "-arch=native", "-gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90"})
    CHECK_FALSE_MESSAGE(asks(words), words);
}

TEST_CASE("the tuned solutions pass on their paths for Hopper") {
  const std::set<std::string> own_paths = {"matmul", "attention", "long_sum"};
  check_passes_on_hopper(".tuned",
                         [&](const NamedExercise& one) { return is_thorough() || own_paths.contains(one.name); });
}

TEST_CASE("every reference passes when it is built for Hopper" * in_full_suite()) {
  check_passes_on_hopper("", [](const NamedExercise&) { return true; });
}

TEST_CASE("each 8-bit float comes back as itself, and a value between two goes to the nearer, or the even") {
  for (const auto& [bits, widen] : {std::pair(3, &e4m3_to_float), std::pair(2, &e5m2_to_float)}) {
    const u8 largest = float_to_fp8(INFINITY, bits);
    CHECK(widen(largest) == (bits == 3 ? 448 : 57344));
    CHECK(widen(1) == (bits == 3 ? 0x1p-9F : 0x1p-16F));
    for (u8 code = 0; code < largest; ++code) {
      const float middle = (widen(code) + widen(code + 1)) / 2;
      CHECK(float_to_fp8(-widen(code), bits) == (code | 0x80));
      CHECK(float_to_fp8(middle, bits) == code + code % 2);
      CHECK(float_to_fp8(std::nextafter(middle, 0.0F), bits) == code);
    }
  }
}

TEST_CASE("a random box fills each chunk of its tile once, with just the bytes that lie inside its array") {
  Random random(SEED);
  for (int round = 0; round < 300; ++round) {
    emulator::TensorLayout layout{.address = 1 << 20,
                                  .strides = {u64{1} << random.integer(0, 3)},
                                  .steps = {1, 1, 1, 1, 1},
                                  .rank = static_cast<u8>(random.integer(1, 5)),
                                  .swizzle = u64{16} << random.integer(0, 3)};
    std::vector<s64> corner;
    s64 inside = static_cast<s64>(layout.strides[0]);
    for (u32 axis = 0; axis < layout.rank; ++axis) {
      layout.sizes[axis] = random.integer(1, axis == 0 ? 200 : 6);
      layout.box[axis] = axis == 0 ? layout.swizzle / layout.strides[0] : random.integer(1, 4);
      if (axis > 0) layout.strides[axis] = round_up(layout.strides[axis - 1] * layout.sizes[axis - 1], 16);
      corner.push_back(random.integer(-2, 4) * (axis == 0 ? 16 : 1));
      inside *= std::max<s64>(std::min<s64>(corner[axis] + layout.box[axis], static_cast<s64>(layout.sizes[axis])) -
                                  std::max<s64>(corner[axis], 0),
                              0);
    }
    REQUIRE(layout.is_sound());
    std::set<u32> filled;
    std::set<Address> fetched;
    for (const emulator::Piece& piece : pieces_of_box(layout, corner, 1024)) {
      CHECK((filled.insert(piece.shared).second && (piece.bytes == 0 || fetched.insert(piece.far).second)));
      inside -= piece.bytes;
    }
    CHECK(inside == 0);
    CHECK(filled.size() * 16 == layout.box_bytes());
    CHECK(*filled.rbegin() + 16 == 1024 + layout.box_bytes());
  }
}

TEST_CASE("each of Hopper's forms gives what an H100 gave") {
  const std::vector<std::string> lines = split(trim(read_file(test_file("hopper/answers.tsv"))), '\n');
  const std::string emulated = run_pmpp({"run", test_file("hopper/forms.cu")}).output;
  REQUIRE(lines.front().starts_with("format 1\t"));
  CHECK(lines.size() == 1 + 162);
  for (const std::string& line : std::span(lines).subspan(1)) CHECK_MESSAGE(contains(emulated, line + "\n"), line);
}

}  // namespace pmpp::test
