#include "tests/runtime/support/libraries.h"

namespace pmpp::test {

TEST_CASE("sequences of runtime calls, wrong ones too, give the codes and the values that they gave on an H100" *
          needs_libraries()) {
  const std::vector<std::string> recorded = split(read_file(test_file("runtime/recorded.txt")), '\n');
  const Finished run = run_pmpp({"run", test_file("runtime/sequences/main.cu"), "--devices", "1"});
  const std::vector<std::string> seen = split(run.output, '\n');
  INFO(run.output.substr(0, 2000));
  REQUIRE(recorded.size() >= 150);
  REQUIRE(seen.size() >= recorded.size());
  for (std::size_t i = 0; i < recorded.size(); ++i) CHECK(seen[i] == recorded[i]);
}

}  // namespace pmpp::test
