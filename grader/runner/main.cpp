// The child process that loads a submission and calls its `solve`. It knows no expected value, holds no GPU and no
// clock, and decides nothing.
//
//   pmpp-runner BINARY
#include <sys/mman.h>

#include <cstdio>
#include <cstdlib>

#include "runner/host.h"
#include "runner/submission.h"

namespace pmpp::runner {
namespace {

void say_done(const call::Done& done = {}) {
  std::fflush(nullptr);
  const std::string message = encode<Call>(done).insert(0, bytes_of(CallLabel()));
  host::send(message.data(), message.size());
}

/// The loader has no code for a file whose variables do not fit in memory, only its words.
call::Done::Status status_for(const std::string& problem) {
  const bool no_room =
      problem.find("zero-fill") != std::string::npos || problem.find("allocate memory") != std::string::npos;
  return no_room ? call::Done::Status::NoRoomToLoad : call::Done::Status::CannotLoad;
}

/// The device hears of the first touch of each page, as with managed memory.
void map_under_guard(const Span& array) {
  if (array.bytes > 0 && mmap(reinterpret_cast<void*>(array.address), array.bytes, PROT_NONE, MAP_SHARED | MAP_FIXED,
                              SHARED_DESCRIPTOR, static_cast<off_t>(shared_offset(array.address))) == MAP_FAILED) {
    std::perror("cannot map a pinned array");
    std::exit(EXIT_FAILURE);
  }
}

void call_solve(const Submission& submission, const SolveArguments& arguments) {
  for (const Span& array : arguments.pinned) map_under_guard(array);
  submission.solve(arguments.words.data());
  host::finish();
  for (const Span& array : arguments.pinned) {
    if (array.bytes > 0) munmap(reinterpret_cast<void*>(array.address), array.bytes);
  }
}

}  // namespace
}  // namespace pmpp::runner

// An exception that the submission throws must end the process where it is thrown, so that the note has its line.
int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace pmpp::runner;
  if (argc != 2) return EXIT_FAILURE;
  const Submission submission = load_submission(argv[1]);
  if (submission.solve == nullptr) {
    say_done({.status = status_for(submission.problem), .bytes = submission.problem});
    return EXIT_FAILURE;
  }
  for (;;) {
    say_done();
    pmpp::SolveArguments arguments;
    pmpp::host::receive(&arguments, sizeof arguments);
    call_solve(submission, arguments);
  }
}
