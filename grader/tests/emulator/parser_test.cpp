#include "emulator/ptx/parser.h"

#include <fmt/format.h>

#include "tests/emulator/support/local_device.h"
#include "tests/support/harness.h"

namespace pmpp::test {
namespace {

/// It uses each piece of syntax that nvcc's output has, and leaves 42 + 7 + the thread's index in each thread's word.
std::string awkward_ptx() { return read_file(test_file("emulator/corpus/syntax.ptx")); }

void check_awkward_ptx_runs(const std::string& text) {
  LocalDevice device(text);
  const emulator::Region& data = device.allocate(4 * 40);
  device.launch(1, 40, {data.base});
  INFO(report_of(RunResult{device.findings()}));
  REQUIRE(device.findings().empty());
  for (unsigned thread = 0; thread < 40; ++thread) REQUIRE(data.data.get<unsigned>()[thread] == 49 + thread);
}

std::string repeated(const std::string& piece, int times) {
  std::string text;
  while (times-- > 0) text += piece;
  return text;
}

}  // namespace

TEST_SUITE("unit") {
  TEST_CASE("nested scopes, pairs, negative offsets, calls and short initialisers are understood") {
    check_awkward_ptx_runs(awkward_ptx());
  }

  TEST_CASE("spacing and comments between PTX statements change nothing") {
    constexpr std::array FILLERS = {" ", "\n", "\t\r\n", "/* ; } */", "// ret; {\n", ""};
    for (int seed = 0; seed < 100; ++seed) {
      Random random(seed);
      std::string text;
      for (const char c : awkward_ptx()) {
        text += c;
        if (contains(";,{}", {&c, 1})) text += FILLERS[random.integer(0, FILLERS.size() - 1)];
      }
      check_awkward_ptx_runs(text);
    }
  }

  TEST_CASE("damaged PTX gives a finding or runs, and never crashes") {
    const std::string whole = awkward_ptx();
    int refused = 0;
    for (int seed = 0; seed < 1500; ++seed) {
      Random random(seed);
      std::string text = whole;
      const auto anywhere = [&] { return random.integer(0, std::ssize(text) - 1); };
      for (Index edits = random.integer(1, 3); edits > 0; --edits) {
        const Index at = anywhere();
        const Index cut = random.integer(0, 8);
        text.replace(
            at, cut,
            random.chance(0.3) ? std::string(1, static_cast<char>(random.bits())) : text.substr(anywhere(), cut));
      }
      refused += verdict_of(try_ptx(text)) == Verdict::Unsupported ? 1 : 0;
    }
    CHECK(refused > 500);
  }

  TEST_CASE("enormous PTX is refused") {
    for (const std::string& text :
         {kernel_around(repeated("{", 100'000)), kernel_around("mov.b64 " + repeated("{", 100'000)),
          std::string(".global .b8 x[99999999999999999999];"), std::string(".global .b64 x[1073741824][1073741824];"),
          std::string(ptx::MAX_TEXT_BYTES + 1, ' ')}) {
      CHECK_THROWS_AS(ptx::parse(text), ptx::SyntaxError);
    }
    for (const char* body : {".local .b8 big[1000000000];\n", ".shared .b8 big[1000000000];\nmov.u32 %r2, big;\n"}) {
      CHECK(verdict_of(try_ptx(kernel_around(body))) == Verdict::Unsupported);
    }
  }

  TEST_CASE("an unknown instruction is unsupported, on its line, only if it is reached") {
    const auto findings = [](int threshold) {
      return try_ptx(kernel_around(
          fmt::format("setp.ge.u32 %p0, %r0, {};\n.loc 1 9 0\n@%p0 add.sideways.u32 %r2, %r0, 1;\n", threshold)));
    };
    CHECK(findings(1000).empty());
    const std::vector<Finding> reached = findings(0);
    REQUIRE(reached.size() == 1);
    CHECK(reached[0].kind == Kind::Unsupported);
    CHECK(contains(reached[0].message, "add.sideways.u32"));
    CHECK(reached[0].locations.at(0).line == 9);
  }
}

}  // namespace pmpp::test
