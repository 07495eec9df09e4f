#include "emulator/driver/emulator.h"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "emulator/checks/wording.h"
#include "emulator/ptx/parser.h"
#include "protocol/channel.h"
#include "protocol/errors.h"

namespace pmpp::emulator {
namespace {

/// The calls that start a program, describe the device and end it, which work even after a kernel has failed.
bool survives_failure(const Call& call) {
  return is_one_of<call::LoadModule, call::RegisterKernel, call::RegisterVariable, call::DeviceAttribute,
                   call::CountDevices, call::ResetDevice, call::HostTouched, call::Unsupported, call::Exiting>(call);
}

}  // namespace

Emulator::Emulator(EmulatorOptions options)
    : options_(std::move(options)), races_(timeline_, [this](const Race& race) {
        log_.add(describe_race(race, timeline_, options_.sources));
        if (options_.on_race) options_.on_race(race);
      }) {
  machine_.observers = {&faults_, &endless_loops_, &touches_};
  if (options_.checks)
    machine_.observers.insert(machine_.observers.end(), {&races_, &signals_, &shared_names_, &profiler_});
  if (options_.checks && gpu_.is_hopper())
    machine_.observers.insert(machine_.observers.end(), {&async_, &lifetimes_, &sums_});
  machine_.observers.insert(machine_.observers.end(), options_.observers.begin(), options_.observers.end());
  machine_.stepper = options_.stepper;
  if (machine_.stepper != nullptr) machine_.observers.push_back(machine_.stepper);
  machine_.heartbeat = options_.heartbeat;
  machine_.check_nested = std::bind_front(&Emulator::check_nested, this);
  machine_.frame_bytes = [this](const std::string& name) {
    return options_.frames.contains(name) ? options_.frames.at(name) : 0;
  };
}

void Emulator::set_budget(u64 instructions, u64 extra) {
  machine_.budget = machine_.executed + instructions;
  extra_budget_ = extra;
  extra_earned_ = 0;
}

void Emulator::peek(const Span& span, u8* to) {
  const Region& region = *machine_.memory.nearest(span.address);
  std::memcpy(to, region.data.get() + (span.address - region.base), span.bytes);
}

void Emulator::poke(const Span& span, const u8* from) {
  const Region& region = *machine_.memory.nearest(span.address);
  std::memcpy(region.data.get() + (span.address - region.base), from, span.bytes);
}

Location Emulator::here(const std::string& note) const { return locate(sources(), caller_->site, note); }

Answer Emulator::carry_out(const Call& call, const Caller& caller) {
  caller_ = &caller;
  name_ = caller.function;
  has_waited_ = false;
  machine_.executed += CALL_COST;
  const auto give_up = [&](const std::string& what) {
    log_.add({.kind = Kind::Unsupported,
              .message = "the emulator does not implement " + what,
              .locations = {here("it is needed here")}});
    halt_ = Halt::Unsupported;
  };
  Answer answer{.error = survives_failure(call) ? cudaSuccess : sticky_error_};
  try {
    if (answer.error == cudaSuccess) {
      require_device(caller.device);
      machine_.memory.choose_device(caller.device);
      check_unguarded_pages();
      if (is_one_of<call::WaitForDevice, call::WaitForStream, call::WaitForEvent>(call)) queried_.clear();
      if (is_work(call)) fresh_.take_in_host_writes();
      std::visit([&]<class Which>(const Which& one) { answer.result = typename Which::Result{on(one)}; }, call);
    }
  } catch (const Failure& failure) {
    answer.error = failure.error;
    // A fault that is none of the device's is the host's own crash, which the caller reports.
    if (is_one_of<call::HostTouched>(call)) return answer;
    if (!is_one_of<call::Query>(call) || failure.error != cudaErrorNotReady) report(failure, name_, here(""));
  } catch (const Unsupported& problem) {
    give_up(problem.what());
  } catch (const ptx::SyntaxError& problem) {
    give_up(fmt::format("this PTX ({})", problem.what()));
  }
  end_work();
  if (!halt_ && machine_.executed > machine_.budget) halt_ = Halt::OutOfBudget;
  if (!halt_) update_host();
  return answer;
}

void Emulator::report(const Failure& failure, const std::string& what, Location place) {
  // A program may test for these and carry on, as it cannot after going astray.
  const bool only_fails = failure.kind == Kind::ApiError && failure.error != cudaErrorNotPermitted;
  place.note =
      failure.kind == Kind::OutOfBounds ? "is called here" : fmt::format("gives {}", error_name(failure.error));
  log_.add({.kind = failure.kind,
            .severity = only_fails ? Severity::Warning : Severity::Error,
            .message = fmt::format("{} {}: {}", what,
                                   failure.kind == Kind::OutOfBounds ? "goes out of bounds" : "failed", failure.why),
            .locations = {std::move(place)},
            .advice = failure.advice});
}

void Emulator::update_host() {
  guards_.update(caller_->host, timeline_);
  // As on a GPU, what kernels print appears when the host next waits for them.
  if (has_waited_ && !machine_.printed.empty()) caller_->host.print(std::exchange(machine_.printed, {}));
}

void Emulator::host_waits(const StreamClock& event) {
  timeline_.host_waits(event);
  has_waited_ = true;
}

void Emulator::synchronise() {
  timeline_.host_waits_for_all();
  has_waited_ = true;
}

void Emulator::begin(StreamOperation operation) {
  operation.in_a_graph = branches_.contains(operation.stream);
  races_.begin(std::move(operation));
}

void Emulator::begin(StreamId id) { begin({.name = name_, .call = caller_->site, .stream = stream(id)}); }

std::vector<Touch> Emulator::end_work() {
  std::vector<Touch> touches = touches_.take();
  for (const Touch& touch : touches) {
    const StreamOperation& operation = timeline_.operation(timeline_.current());
    guards_.add(touch, operation.stream, operation.position);
    if (touch.changed) repeats_.on_change(*touch.region);
  }
  if (races_.has_overflowed()) {
    log_.add({.kind = Kind::Race,
              .severity = Severity::Warning,
              .message = "there are too many unordered accesses to remember, so a race may have been missed",
              .locations = {here("the limit is reached here")},
              .advice = "Try a smaller size."});
  }
  return touches;
}

void Emulator::run_or_repeat(const std::string& identity, u32 stream, bool is_launch,
                             const std::function<bool()>& run) {
  const std::array context = {u64{stream}, u64{caller_->device}, machine_.stack_limit, machine_.textures.size(),
                              peers_.size()};
  const bool may_repeat = options_.repeats_work && timeline_.would_be_alone(stream);
  Repeats::Work* work = may_repeat ? &repeats_.find(identity + std::string(bytes_of(context))) : nullptr;
  const Repeats::Plan plan = work != nullptr ? repeats_.plan(*work, timeline_) : Repeats::Plan::Run;
  if (plan == Repeats::Plan::Repeat) {
    Repeats::restore(*work);
    timeline_.repeat(work->operation);
    for (const Touch& touch : work->touches) {
      guards_.add(touch, stream, timeline_.operation(work->operation).position);
      if (touch.changed) repeats_.on_change(*touch.region);
    }
    for (Observer* observer : machine_.observers) {
      if (is_launch) observer->on_launch_repeated(work->number);
    }
    return;
  }
  if (plan == Repeats::Plan::Run) races_.keep_history(false);
  const bool is_pure = run();
  const std::vector<Touch> touches = end_work();
  for (const Touch& touch : touches) check_peer_access(touch);
  if (work == nullptr || !is_pure || !Repeats::note_run(*work, plan, touches, timeline_)) return;
  races_.keep_history(true);
  for (Observer* observer : machine_.observers) {
    if (is_launch) observer->on_launch_kept(work->number);
  }
}

Nothing Emulator::on(const call::Misuse& call) {
  const std::string_view text = call.bytes.substr(0, 1000);
  const std::size_t end = std::min(text.find('\n'), text.size());
  throw Failure{static_cast<cudaError_t>(std::clamp<u32>(call.error, 1, cudaErrorUnknown)),
                std::string(text.substr(0, end)), call.overruns != 0 ? Kind::OutOfBounds : Kind::ApiError,
                std::string(text.substr(std::min(end + 1, text.size())))};
}

Nothing Emulator::on(const call::Unsupported& call) { throw Unsupported(std::string(call.bytes.substr(0, 200))); }

void Emulator::require_hopper(const char* feature) const {
  if (!gpu_.is_hopper()) throw Unsupported(fmt::format("{} {}", feature, NEEDS_HOPPER));
}

}  // namespace pmpp::emulator
