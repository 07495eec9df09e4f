#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "exercises/support/elements.h"
#include "judge/devices/backend.h"
#include "judge/devices/endings.h"
#include "judge/system/errors.h"
#include "judge/system/text.h"

namespace pmpp {
namespace {

using runner::Action;
using runner::Status;

/// On each side of an array, to show stray writes. It keeps the alignment that cudaMalloc gives.
constexpr std::uint64_t GUARD_BYTES = 64 << 10;
constexpr std::uint64_t CHUNK_BYTES = 1 << 20;
constexpr Seconds CALL_LIMIT{60};
constexpr Seconds TRANSFER_LIMIT{600};

/// The runner answered that something failed.
struct Refused {
  Answer answer;
};

struct Allocation {
  std::uint64_t address = 0;  ///< of the array, past its guard zone
  std::uint64_t bytes = 0;
};

Finding describe_gpu_error(const std::string& message) {
  const Kind kind = contains(message, "misaligned")       ? Kind::Misaligned
                    : contains(message, "illegal memory") ? Kind::OutOfBounds
                                                          : Kind::Crash;
  return {.kind = kind,
          .message = "a kernel failed on the GPU: " + message,
          .advice = "If only large cases do this, look for an index or a size in bytes that overflows an int."};
}

class GpuBackend : public Backend {
 public:
  explicit GpuBackend(const BackendOptions& options)
      : sources_(options.sources.sources()),
        limit_(options.timeout.value_or(CALL_LIMIT)),
        stopwatch_(options.stopwatch),
        session_(runner_command(options.build.binary(), true), options.build.recipe.confine, options.cancelled) {}

  void call(const SolveCall& call, Outcome& outcome) override {
    outcome.findings.clear();
    try {
      session_.start_clock({.wall = TRANSFER_LIMIT});
      if (!std::exchange(started_, true)) start();
      const std::string unread_error = solve(call.instruction(place(call)));
      session_.start_clock({.wall = TRANSFER_LIMIT});
      if (!unread_error.empty()) {
        outcome.findings.push_back(
            {.kind = contains(unread_error, "configuration") ? Kind::InvalidLaunch : Kind::ApiError,
             .severity = Severity::Warning,
             .message = "a CUDA call or launch failed on the GPU: " + unread_error});
      }
      collect(call, outcome.findings);
    } catch (const Refused& refused) {
      if (refused.answer.status == Status::OutOfMemory && !call.required) {
        outcome.status = CaseStatus::NotRun;
      } else {
        outcome.findings.push_back(describe_gpu_error(refused.answer.message));
      }
    } catch (const ProcessEnded&) {
      outcome.printed += session_.take_output();
      outcome.findings.push_back(describe_death(session_, sources_, nullptr, outcome.printed));
    } catch (const OutOfTime& late) {
      outcome.status = CaseStatus::NotRun;
      if (call.required) outcome.findings.push_back(describe_timeout(session_, sources_, {late.limit, false}));
    }
    if (verdict_of(outcome.findings) == Verdict::Fail) outcome.status = CaseStatus::Failed;
    outcome.printed += session_.take_output();
  }

  Written output(const HostArray& array, int id) override {
    const std::uint8_t* bytes = outputs_[id].get();
    const int size = element_size(array.element);
    const std::uint8_t poison = poison_for(array.element);
    return {bytes, [=](Index i) { return std::count(bytes + i * size, bytes + (i + 1) * size, poison) == size; }};
  }

 private:
  Answer await() {
    Request done;
    session_.receive(&done, sizeof done);
    Answer answer = session_.answer(done);
    if (answer.status != Status::Fine) throw Refused{answer};
    return answer;
  }

  void instruct(Action action, std::uint64_t first, std::uint64_t second = 0, std::uint64_t third = 0) {
    const runner::Instruction instruction{action, {first, second, third}};
    session_.send(&instruction, sizeof instruction);
  }

  /// Gives the last error that `solve` left unread, or "".
  std::string solve(runner::Instruction instruction) {
    if (stopwatch_ != nullptr) instruction.action = Action::Time;
    Answer answer;
    for (int calls = stopwatch_ != nullptr ? stopwatch_->calls : 1; calls > 0; --calls) {
      session_.start_clock({.wall = limit_});
      session_.send(&instruction, sizeof instruction);
      answer = await();
      if (stopwatch_ != nullptr) stopwatch_->microseconds.push_back(static_cast<double>(answer.result) / 1000);
    }
    return answer.message;
  }

  void start() {
    try {
      await();
    } catch (const Refused& refused) {
      throw SetupError("cannot start on the GPU: " + refused.answer.message);
    }
  }

  std::vector<std::uint64_t> place(const SolveCall& call) {
    for (std::size_t i = 0; i < allocations_.size(); ++i) {
      if (call.repeats && i < call.arrays.size() && allocations_[i].bytes == call.arrays[i].bytes()) continue;
      instruct(Action::Free, std::exchange(allocations_[i].address, 0) - GUARD_BYTES);
      await();
    }
    allocations_.resize(call.arrays.size());
    std::vector<std::uint64_t> addresses;
    for (const HostArray& array : call.arrays) {
      Allocation& allocation = allocations_[addresses.size()];
      if (allocation.address == 0) {
        instruct(Action::Allocate, array.bytes() + 2 * GUARD_BYTES);
        allocation = {await().result + GUARD_BYTES, array.bytes()};
      }
      instruct(Action::Fill, allocation.address - GUARD_BYTES, array.bytes() + 2 * GUARD_BYTES,
               poison_for(array.element));
      await();
      if (array.role != Role::Output) {
        instruct(Action::Upload, allocation.address, array.bytes());
        session_.send(array.data.get(), array.bytes());
        await();
      }
      addresses.push_back(allocation.address);
    }
    return addresses;
  }

  /// Receives this many bytes, and says whether they are the same as `known`.
  bool receive_same(const std::uint8_t* known, std::uint64_t bytes) {
    std::vector<std::uint8_t> chunk(std::min(bytes, CHUNK_BYTES));
    bool same = true;
    for (std::uint64_t done = 0; done < bytes; done += chunk.size()) {
      const std::uint64_t size = std::min<std::uint64_t>(chunk.size(), bytes - done);
      session_.receive(chunk.data(), size);
      same = same && std::memcmp(chunk.data(), known + done, size) == 0;
    }
    return same;
  }

  /// Fetches the outputs, and checks that the inputs and all guard zones are as they were.
  void collect(const SolveCall& call, std::vector<Finding>& findings) {
    outputs_.clear();
    for (const HostArray& array : call.arrays) {
      const std::vector<std::uint8_t> guard(GUARD_BYTES, poison_for(array.element));
      instruct(Action::Download, allocations_[outputs_.size()].address - GUARD_BYTES, array.bytes() + 2 * GUARD_BYTES);
      const bool clean_before = receive_same(guard.data(), GUARD_BYTES);
      outputs_.emplace_back(array.role == Role::Input ? 0 : array.bytes());
      if (array.role != Role::Input) {
        session_.receive(outputs_.back().get(), array.bytes());
      } else if (!receive_same(array.data.get(), array.bytes())) {
        findings.push_back(
            {.kind = Kind::InputModified,
             .message = fmt::format("solve changes {}, which is an input", array.name),
             .advice = "Inputs must not change. Work in the output, or in scratch memory from cudaMalloc."});
      }
      if (!receive_same(guard.data(), GUARD_BYTES) || !clean_before) {
        findings.push_back(
            {.kind = Kind::OutOfBounds,
             .message =
                 fmt::format("solve writes {} of {}", clean_before ? "past the end" : "before the start", array.name),
             .advice =
                 "A grid is rounded up to whole blocks. Check the index, and guard the access, as in `if (i < n)`."});
      }
      await();
    }
  }

  Sources sources_;
  Seconds limit_;
  Stopwatch* stopwatch_;
  Session session_;
  bool started_ = false;
  std::vector<Allocation> allocations_;
  std::vector<emulator::Bytes> outputs_;
};

}  // namespace

std::unique_ptr<Backend> gpu_backend(const BackendOptions& options) { return std::make_unique<GpuBackend>(options); }

}  // namespace pmpp
