#include <fmt/format.h>

#include "tests/emulator/support/local_device.h"
#include "tests/support/harness.h"

namespace pmpp::test {
namespace {

/// A random nest of integer arithmetic, branches and loops, as PTX and as a function of one thread's value.
struct RandomCode {
  std::string ptx;
  std::function<unsigned(unsigned)> run;
};

RandomCode random_arithmetic(Random& random) {
  using Function = unsigned (*)(unsigned, unsigned);
  constexpr std::pair<const char*, Function> OPERATIONS[] = {
      {"add.u32", [](unsigned a, unsigned b) { return a + b; }},
      {"mul.lo.u32", [](unsigned a, unsigned b) { return a * b; }},
      {"xor.b32", [](unsigned a, unsigned b) { return a ^ b; }},
      {"sub.s32", [](unsigned a, unsigned b) { return a - b; }},
      {"rem.u32", [](unsigned a, unsigned b) { return a % b; }},
      {"mul.hi.u32", [](unsigned a, unsigned b) { return static_cast<unsigned>(std::uint64_t{a} * b >> 32); }},
  };
  const auto [name, function] = OPERATIONS[random.integer(0, std::size(OPERATIONS) - 1)];
  const auto operand = static_cast<unsigned>(random.bits()) | 1;
  return {fmt::format("{} %r2, %r2, {};\n", name, operand),
          [function = function, operand](unsigned x) { return function(x, operand); }};
}

RandomCode random_code(Random& random, int depth, int& labels) {
  if (depth == 0) return random_arithmetic(random);
  const RandomCode a = random_code(random, depth - 1, labels);
  const RandomCode b = random_code(random, depth - 1, labels);
  const int label = ++labels;
  const Index bit = random.integer(0, 20);
  switch (random.integer(0, 2)) {
    case 0: return {a.ptx + b.ptx, [=](unsigned x) { return b.run(a.run(x)); }};
    case 1:
      return {fmt::format("and.b32 %r3, %r2, {1};\nsetp.eq.u32 %p0, %r3, 0;\n@%p0 bra else{0};\n{2}bra "
                          "end{0};\nelse{0}:\n{3}end{0}:\n",
                          label, 1 << bit, a.ptx, b.ptx),
              [=](unsigned x) { return (x >> bit & 1) != 0 ? a.run(x) : b.run(x); }};
    default:
      return {fmt::format("bfe.u32 %r{1}, %r2, {2}, 2;\nloop{0}:\n{3}setp.ne.u32 %p0, %r{1}, 0;\nsub.u32 %r{1}, %r{1}, "
                          "1;\n@%p0 bra loop{0};\n{4}",
                          label, 4 + depth, bit, a.ptx, b.ptx),
              [=](unsigned x) {
                for (unsigned turns = (x >> bit & 3) + 1; turns > 0; --turns) x = a.run(x);
                return b.run(x);
              }};
  }
}

}  // namespace

TEST_CASE("diverged lanes compute what each would alone, and meet again afterwards" * doctest::test_suite("unit")) {
  for (int seed = 0; seed < 300; ++seed) {
    Random random(seed);
    int labels = 0;
    const RandomCode code = random_code(random, 4, labels);
    LocalDevice device(
        kernel_around("mul.lo.u32 %r2, %r0, 2654435761;\n" + code.ptx +
                      "activemask.b32 %r3;\nmad.wide.u32 %rd1, %r0, 8, %rd0;\nst.global.v2.u32 [%rd1], {%r2, %r3};\n"));
    const emulator::Region& data = device.allocate(8 * 45);
    device.launch(1, 45, {data.base});
    INFO("seed ", seed, "\n", code.ptx);
    REQUIRE(device.findings().empty());
    for (unsigned thread = 0; thread < 45; ++thread) {
      REQUIRE(data.data.get<unsigned>()[2 * thread] == code.run(thread * 2654435761U));
      REQUIRE(data.data.get<unsigned>()[2 * thread + 1] == (thread < 32 ? ~0U : (1U << 13) - 1));
    }
  }
}

}  // namespace pmpp::test
