/// @file
/// NVIDIA's libraries, which a toolkit may come without.
#pragma once

#include "judge/compile/toolkit.h"
#include "tests/support/harness.h"

namespace pmpp::test {

/// For a test whose files include their headers.
inline auto needs_libraries() {
  const auto has = [](const char* header) { return fs::exists(toolkit().root() / "include" / header); };
  return doctest::skip(!has("cublas_v2.h") || !has("curand.h") || !has("cusparse.h") || !has("cudnn.h"));
}

}  // namespace pmpp::test
