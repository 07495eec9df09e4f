// Holds the GPU and a submission that links NVIDIA's own runtime, in one process. It is for files that need what the
// stand-in lacks, such as cuBLAS. Such a file can reach the clock, and nothing sees what it copies.
//
//   pmpp-direct BINARY [TIMER_KERNELS]
#include <cstdlib>

#include "gpu/obey.h"
#include "protocol/errors.h"
#include "runner/submission.h"

// An exception that the submission throws must end the process where it is thrown, so that the note has its line.
int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace pmpp;
  if (argc < 2) return EXIT_FAILURE;
  runner::Submission submission;
  const auto load = [&]() -> OrderReport {
    submission = runner::load_submission(argv[1]);
    if (submission.solve != nullptr) return {};
    return {.status = OrderReport::Status::CannotLoad, .bytes = submission.problem};
  };
  const auto solve = [&](const order::Solve& order, gpu::Timer* timer) -> OrderReport {
    if (timer != nullptr) timer->start();
    submission.solve(order.arguments.words.data());
    if (timer != nullptr) timer->stop();
    const cudaError_t error = submission.last_error();
    return {.error = error, .of_a_launch = error == cudaErrorInvalidConfiguration, .bytes = error_description(error)};
  };
  gpu::obey_orders({load, solve}, argc > 2 ? argv[2] : "");
  return EXIT_SUCCESS;
}
