#include "judge/flat_indices.h"

#include "tests/support/harness.h"

namespace pmpp::test {

TEST_CASE("a flat index into an array of two dimensions is called an element" * doctest::test_suite("unit")) {
  const SourceTexts sources = {{"a.cu", "tile[row[y]][x] = in[i];\n"}};
  const Finding found{
      .kind = Kind::Race, .message = "it reads tile[33], and in[2]", .locations = {{"a.cu", 1, "writes tile[-1]"}}};
  const Finding named = with_flat_indices_named({found}, sources).at(0);
  CHECK(named.message == "it reads element 33 of tile, and in[2]");
  CHECK(named.locations[0].note == "writes element -1 of tile");
}

}  // namespace pmpp::test
