// The child process that loads a submission and calls its `solve`. It knows no expected value and decides nothing.
//
//   pmpp-runner emulator|gpu BINARY
//   pmpp-runner describe-gpu|measure-gpu
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "emulator/runtime/stand_in/host.h"
#include "runner/timer.h"

namespace pmpp::runner {
namespace {

void answer(Status status, std::uint64_t result = 0, std::string_view message = {}) {
  std::fflush(nullptr);
  const Request done{
      .call = Call::Done, .words = {static_cast<std::uint64_t>(status), result}, .payload_bytes = message.size()};
  host::send(&done, sizeof done);
  host::send(message.data(), message.size());
}

struct Submission {
  void (*entry)(const std::uint64_t*) = nullptr;
  const char* (*last_error)() = nullptr;
};

Submission load(const std::string& binary) {
  void* library = dlopen(binary.c_str(), RTLD_NOW);
  void* entry = library != nullptr ? dlsym(library, "pmpp_entry") : nullptr;
  if (entry == nullptr) throw GpuError(dlerror(), Status::Failed);
  host::set_user_binary(entry);
  return {reinterpret_cast<decltype(Submission::entry)>(entry),
          reinterpret_cast<decltype(Submission::last_error)>(dlsym(library, "pmpp_last_error"))};
}

void carry_out(const Instruction& instruction, const Submission& submission, bool on_gpu) {
  if (instruction.action == Action::Time) {
    static Timer timer;
    const std::uint64_t nanoseconds = timer.time([&] { submission.entry(instruction.words.data()); });
    return answer(Status::Fine, nanoseconds, submission.last_error());
  }
  if (instruction.action != Action::Solve) return answer(Status::Fine, move_memory(instruction));
  submission.entry(instruction.words.data());
  if (on_gpu) require(PMPP_DRIVER(cuCtxSynchronize)());
  answer(Status::Fine, 0, submission.last_error());
}

[[noreturn]] void serve(const std::string& binary, bool on_gpu) {
  host::watch_for_crashes();
  std::atexit([] { host::leave_note(0, 0); });
  Submission submission;
  for (bool starting = true;; starting = false) {
    try {
      if (starting) {
        if (on_gpu) open_gpu();
        submission = load(binary);
        answer(Status::Fine);
      } else {
        Instruction instruction;
        host::receive(&instruction, sizeof instruction);
        carry_out(instruction, submission, on_gpu);
      }
    } catch (const GpuError& error) {
      answer(error.status, 0, error.what());
    }
  }
}

}  // namespace
}  // namespace pmpp::runner

// An exception that the submission throws must end the process where it is thrown, so that the note has its line.
int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() == 2) pmpp::runner::serve(arguments[1], arguments[0] == "gpu");
  try {
    if (arguments.size() == 1 && arguments[0] == "measure-gpu") {
      pmpp::runner::open_gpu();
      pmpp::runner::Timer().print_ceilings();
    } else {
      pmpp::runner::describe_gpu();
    }
    return EXIT_SUCCESS;
  } catch (const pmpp::runner::GpuError& error) {
    std::puts(error.what());
    return EXIT_FAILURE;
  }
}
