#include "tests/workbook/support/markdown.h"

namespace pmpp::test {

TEST_CASE("the operator of the PyTorch lesson passes its own checks" * needs_gpu()) {
  const fs::path script = workbook_folder() / "chapters/23-pytorch/train.py";
  const Finished finished = run_command({.arguments = {"/usr/bin/env", "python3", "-B", script}}, Seconds(300));
  INFO(finished.output);
  CHECK(finished.status == 0);
  CHECK(contains(finished.output, "training: passed"));
}

}  // namespace pmpp::test
