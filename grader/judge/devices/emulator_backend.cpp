#include <fmt/format.h>

#include <cstring>

#include "base/errors.h"
#include "emulator/checks/footprints.h"
#include "emulator/checks/wording.h"
#include "judge/catalog/elements.h"
#include "judge/devices/emulated_gpu.h"
#include "judge/devices/endings.h"
#include "protocol/ledger.h"
#include "protocol/server.h"
#include "protocol/shared_file.h"

namespace pmpp {
namespace {

using emulator::Region;

/// In warp instructions. One thread doing a required case in the plainest way needs less than a third of its budget.
constexpr std::uint64_t REQUIRED_BUDGET = 300'000'000;
constexpr std::uint64_t LARGE_BUDGET = 60'000'000;
/// What a large case can earn on top by spreading its work over many warps.
constexpr std::uint64_t WIDE_GRID_BUDGET = 400'000'000;

/// How long a launch goes on after its first error, to meet the other side of a race.
constexpr std::uint64_t AFTER_AN_ERROR = 3'000'000;

const emulator::GpuModel UNMETERED;

/// Reading an input that is this many times smaller than another does not count as a pass over the data.
constexpr std::uint64_t SIDE_INPUT_RATIO = 16;

/// A submission is judged by its outputs. A launch that failed, or garbage that the host fetched, may never reach them.
bool may_be_harmless(const Finding& finding) {
  return finding.kind == Kind::InvalidLaunch || finding.sign == Sign::ReachesTheHost;
}

inspect::Format format_of(Element element) {
  using enum inspect::Format;
  constexpr std::array FORMATS = {Bool, U8, I8, I32, U32, I64, U64, F16, Bf16, F32, F64};
  return FORMATS.at(static_cast<std::size_t>(element));
}

class EmulatorBackend : public Backend {
 public:
  EmulatorBackend(const BackendOptions& options, const emulator::GpuModel& gpu)
      : limits_(options.timeout ? TimeLimits{.wall = *options.timeout} : HOST_LIMITS),
        overlooks_moved_code_(options.overlooks_moved_code),
        forgives_(options.forgives),
        patience_(options.patience),
        multiprocessors_(gpu.multiprocessors),
        inspector_(options.inspector),
        session_(runner_for_emulator(options.build), options.build.recipe.confine, options.cancelled),
        meter_(options.metered_for != nullptr ? *options.metered_for : UNMETERED, options.build.notes.resources(),
               timing::METERED_BLOCKS),
        device_({.gpu = gpu,
                 .sources = options.sources.sources(),
                 .registers = options.build.notes.registers,
                 .frames = options.build.notes.frames,
                 .shared_file = session_.shared_file(),
                 .shares_managed_memory = false,
                 .pardons = [this](const Finding& one) { return forgives_ || may_be_harmless(one) || overlooks(one); },
                 .heartbeat = [this] { heartbeat(); },
                 .checks = !options.in_lockstep,
                 .observers = {&footprints_},
                 .stepper = inspector_,
                 .on_race =
                     [this](const emulator::Race& race) {
                       if (inspector_ != nullptr) inspector_->on_race(race);
                     }}),
        ledger_(options.metered_for != nullptr ? static_cast<Driver&>(recorder_) : device_, session_.shared_file()) {
    if (options.metered_for != nullptr) device_.machine().observers.push_back(&meter_);
    device_.machine().in_lockstep = options.in_lockstep;
  }

  void call(const SolveCall& call, Outcome& outcome) override {
    device_.log().clear();
    footprints_.clear();
    // A result that depends on which atomic arrives first is then wrong in one of the two calls.
    device_.machine().runs_backwards = call.repeats;
    const std::vector<std::uint64_t> addresses = place(call);
    const auto first_allocation = static_cast<std::uint32_t>(device_.machine().memory.regions().size());
    if (inspector_ != nullptr && !addresses.empty()) inspector_->on_start(device_.sources(), lent_arrays(call));
    const bool finished = run(call, addresses, outcome);
    device_.synchronise();
    if (finished) collect_pinned(call);
    // Scratch memory that is kept for later calls is no leak, and shows only in the first.
    if (finished && call.repeats && verdict_of(device_.log().findings()) == Verdict::Pass)
      device_.report_leaks(first_allocation);

    outcome.findings = findings();
    const Verdict verdict = verdict_of(outcome.findings);
    if (verdict != Verdict::Pass) {
      outcome.status = verdict == Verdict::Fail ? CaseStatus::Failed : CaseStatus::Unsupported;
    } else if (!finished) {
      outcome.status = CaseStatus::NotRun;
    }
    outcome.printed += session_.take_output() + ledger_.take_printed() + std::exchange(device_.machine().printed, {});
    outcome.profile = device_.profiler().take();
    outcome.library_launches = std::max(outcome.library_launches, outcome.profile.library_launches);
    note_transfers(call, outcome);
    recording_.note_sizes(device_.machine().memory);
    outcome.recording = std::exchange(recording_, {});
  }

  int multiprocessors() const override { return multiprocessors_; }
  std::string_view sent() const override { return ledger_.sent(); }

  Written output(const HostArray& array, int id) override {
    Region& region = *regions_[id];
    const int size = element_size(array.element);
    const auto is_unwritten = [&region, size](Index i) {
      for (int byte = 0; byte < size; ++byte) {
        if (region.state(i * size + byte) != emulator::DEFINED) return true;
      }
      return false;
    };
    // A copy of unwritten bytes may have brought values that happen to be right.
    for (Index i = 0; !forgives_ && region.undefined != 0 && i < array.size; ++i) {
      if (is_unwritten(i)) std::memset(region.data.get() + i * size, poison_for(array.element), size);
    }
    if (!array.is_pinned) return {region.data.get(), is_unwritten, !forgives_};
    // All of a page counts as written once the host has touched it.
    return {region.data.get(),
            [&region, element = array.element](Index i) { return is_poison(region.data.get(), element, i); }};
  }

  void require_defined(const HostArray& array, int id, Outcome& outcome) override {
    const Region& region = *regions_[id];
    const u64 bytes = array.counted_bytes();
    for (u64 offset = 0; !forgives_ && region.undefined != 0 && offset < bytes; ++offset) {
      if (region.state(offset) <= emulator::DEFINED) continue;
      const std::string element = emulator::element_name(device_.sources(), region, static_cast<Index>(offset), 1);
      device_.log().add(emulator::undefined_value(device_.sources(), device_.machine().origins[region.state(offset)],
                                                  "reaches " + element, {}));
      outcome.findings = findings();
      outcome.status = CaseStatus::Failed;
      return;
    }
  }

 private:
  bool overlooks(const Finding& finding) const {
    return overlooks_moved_code_ && finding.sign == Sign::MovedByTheCompiler;
  }

  std::vector<Finding> findings() {
    std::vector<Finding> found = device_.log().findings();
    std::erase_if(found, [this](const Finding& one) { return overlooks(one); });
    return found;
  }

  void heartbeat() {
    emulator::Machine& machine = device_.machine();
    if (device_.log().has_error()) machine.budget = std::min(machine.budget, machine.executed + AFTER_AN_ERROR);
    session_.heartbeat();
  }

  void note_transfers(const SolveCall& call, Outcome& outcome) {
    emulator::GlobalMemory& memory = device_.machine().memory;
    outcome.kernel_read_input = std::ranges::any_of(ledger_.holders_of_input(), [&](Address holder) {
      const Region* region = memory.nearest(holder);
      return region != nullptr && footprints_.of(*region).read > 0;
    });
    outcome.transfers = ledger_.transfers();
    if (std::ranges::any_of(call.arrays, &HostArray::is_pinned)) return;
    // Pinned memory is the host's own, and unless solve is given some, the ledger does not follow what kernels pass
    // through it.
    for (const auto& [base, region] : memory.regions()) {
      if (region.kind != Region::Kind::Pinned) continue;
      const auto [read, written] = footprints_.of(region);
      outcome.transfers->fetched += std::min(written, region.size);
      if (read + written > 0) outcome.transfers->sent_back += outcome.transfers->sent + region.size;
    }
  }

  /// Takes in what the host has written to pinned arrays.
  void collect_pinned(const SolveCall& call) {
    ledger_.end();
    for (std::size_t i = 0; i < regions_.size() && !device_.log().has_error(); ++i) {
      const HostArray& array = call.arrays[i];
      if (!array.is_pinned) continue;
      if (array.role == Role::Input && std::memcmp(regions_[i]->data.get(), array.data.get(), array.bytes()) != 0)
        device_.log().add(changed_input(array));
      // The rest of its last page is mapped too, so a write there does not fault.
      const Address end = regions_[i]->base + array.bytes();
      if (!is_blank(session_.shared_file(), {end, round_up(end, getpagesize()) - end}))
        device_.log().add(device_.describe_host_fault(end, {}).value());
    }
  }

  /// The address of each array, or none if the device is full.
  std::vector<std::uint64_t> place(const SolveCall& call) {
    for (std::size_t i = 0; i < regions_.size(); ++i) {
      if (call.repeats && i < call.arrays.size() && regions_[i]->size == call.arrays[i].bytes()) continue;
      device_.free(*std::exchange(regions_[i], nullptr));
    }
    regions_.resize(call.arrays.size());
    std::vector<std::uint64_t> addresses;
    for (const HostArray& array : call.arrays) {
      Region*& region = regions_[addresses.size()];
      if (region == nullptr) region = device_.lend(array.bytes(), array.is_pinned, array.role != Role::Input);
      if (region == nullptr) return {};
      fill(*region, array);
      region->is_side_input = region->is_input && std::ranges::any_of(call.arrays, [&](const HostArray& other) {
                                return other.role != Role::Output && other.bytes() >= SIDE_INPUT_RATIO * array.bytes();
                              });
      addresses.push_back(region->base);
    }
    return addresses;
  }

  std::vector<inspect::LentArray> lent_arrays(const SolveCall& call) const {
    std::vector<inspect::LentArray> lent;
    lent.reserve(call.arrays.size());
    for (const HostArray& array : call.arrays)
      lent.push_back({regions_[lent.size()], format_of(array.element), array.shape, array.role != Role::Output});
    return lent;
  }

  static void fill(Region& region, const HostArray& array) {
    region.name = array.name;
    region.element_size = element_size(array.element);
    region.is_input = array.role == Role::Input;
    if (array.role != Role::Output) {
      std::memcpy(region.data.get(), array.data.get(), region.size);
    } else {
      std::memset(region.data.get(), poison_for(array.element), region.size);
    }
    region.set_states(0, region.size, array.role != Role::Output ? emulator::DEFINED : emulator::UNWRITTEN);
  }

  /// Serves the runtime's calls until the runner is done. Nothing if the device halts first, or finds an error.
  std::optional<RunnerDone> serve() {
    return pmpp::serve(session_, ledger_, [this] {
      session_.allow_more_cpu(CPU_PER_CALL);
      return !device_.log().has_error();
    });
  }

  /// Whether `solve` returned. If it did not, the log says why, unless it was only too slow for a large case.
  bool run(const SolveCall& call, const std::vector<std::uint64_t>& addresses, Outcome& outcome) {
    FindingLog& log = device_.log();
    if (addresses.size() != call.arrays.size()) {
      log.add({.kind = Kind::ApiError,
               .message = "earlier calls of solve have used up the device's memory",
               .advice = "Give each cudaMalloc its cudaFree."});
      return false;
    }
    device_.set_budget(patience_ * (call.required ? REQUIRED_BUDGET : LARGE_BUDGET), WIDE_GRID_BUDGET);
    session_.start_clock(limits_);
    try {
      const std::optional<RunnerDone> loaded = std::exchange(started_, true) ? RunnerDone() : serve();
      if (loaded && loaded->status != call::Done::Status::Fine) {
        log.add(describe_load_failure(*loaded));
        return false;
      }
      if (loaded) {
        const SolveArguments solve = call.words(addresses);
        ledger_.begin(call.spans(addresses, true), call.spans(addresses, false), solve.pinned);
        session_.send(&solve, sizeof solve);
        if (serve()) return true;
      }
      if (device_.halted() == Halt::OutOfBudget && call.required && !log.has_error())
        log.add(describe_endless_work(device_.last_running()));
      session_.hang_up(Seconds(1));
    } catch (const ChannelBroken&) {
      outcome.printed += session_.take_output();
      log.add(describe_death(session_, device_.sources(), &device_, outcome.printed));
    } catch (const OutOfTime& late) {
      if ((late.on_host || call.required) && !log.has_error())
        log.add(describe_timeout(session_, device_.sources(), late));
    }
    return false;
  }

  TimeLimits limits_;
  bool overlooks_moved_code_;
  bool forgives_;
  std::uint64_t patience_;
  int multiprocessors_;
  inspect::Inspector* inspector_;
  Session session_;
  emulator::Footprints footprints_;
  timing::Meter meter_;
  emulator::Emulator device_;
  timing::Recording recording_;
  timing::Recorder recorder_{device_, device_, meter_, std::bind_front(&timing::Recording::add, &recording_)};
  Ledger ledger_;
  bool started_ = false;
  std::vector<Region*> regions_;
};

}  // namespace

Command runner_for_emulator(const Build& build) {
  Command command = helper_command("pmpp-runner", build.binary());
  command.arguments.push_back(build.binary());
  command.limits[RLIMIT_DATA] = HOST_MEMORY_BYTES;
  return command;
}

std::unique_ptr<Backend> emulator_backend(const BackendOptions& options) {
  const emulator::GpuModel gpu{.multiprocessors = options.emulated_multiprocessors};
  return emulator_backend(options, options.build.recipe.for_hopper ? gpu.as_hopper() : gpu);
}

std::unique_ptr<Backend> emulator_backend(const BackendOptions& options, const emulator::GpuModel& gpu) {
  return std::make_unique<EmulatorBackend>(options, gpu);
}

}  // namespace pmpp
