#include "judge/profile/sampling.h"

#include "judge/devices/endings.h"
#include "timing/sampler.h"

namespace pmpp {
namespace {

using emulator::Region;
using Depth = timing::Sampler::Depth;

class SampledRun {
 public:
  SampledRun(const BackendOptions& options, const emulator::GpuModel& gpu, Depth depth)
      : session_(runner_for_emulator(options.build), options.build.recipe.confine, options.cancelled),
        meter_(gpu, options.build.notes.resources(), 0),
        emulator_({.gpu = options.build.recipe.for_hopper ? gpu : as_emulated(gpu),
                   .sources = options.sources.sources(),
                   .registers = options.build.notes.registers,
                   .shared_file = session_.shared_file(),
                   .pardons =
                       [](const Finding& finding) {
                         return finding.sign == Sign::ReachesTheHost || finding.sign == Sign::MovedByTheCompiler;
                       },
                   .heartbeat = [this] { heartbeat(); },
                   .checks = false,
                   .observers = {&footprints_, &meter_}}),
        sampler_(emulator_, footprints_, depth) {}

  /// Gives the obstacle, or "".
  std::string run(CaseArrays made) {
    std::vector<Address> addresses;
    for (HostArray& array : made.arrays) {
      const Region* region = lend(array, made.has_true_inputs);
      if (region == nullptr) return "its arrays do not fit in the GPU's memory";
      addresses.push_back(region->base);
    }
    std::string obstacle = call_solve(SolveCall{made.arrays, made.arguments}.words(addresses));
    outline.recording.note_sizes(emulator_.machine().memory);
    outline.is_sound = obstacle.empty() ? !outline.recording.launches.empty() : sampler_.has_misled_host();
    return obstacle;
  }

  bool launches_wrongly() {
    const std::vector<Finding> findings = emulator_.log().findings();
    return !sampler_.has_misled_host() && !findings.empty() && findings.front().kind == Kind::InvalidLaunch;
  }

  bool has_misled_host() const { return sampler_.has_misled_host(); }
  bool is_out_of_budget() const { return emulator_.halted() == Halt::OutOfBudget; }

  timing::Outline outline;

 private:
  /// Other code than Hopper's is built for compute capability 8.0 at most, and must not be told that it has more.
  static emulator::GpuModel as_emulated(emulator::GpuModel gpu) {
    gpu.capability = std::min(gpu.capability, emulator::GpuModel().capability);
    return gpu;
  }

  void heartbeat() {
    if (emulator_.log().has_error()) emulator_.machine().budget = 0;
    session_.heartbeat();
  }

  Region* lend(HostArray& array, bool has_true_values) {
    const bool is_known = array.role != Role::Output && has_true_values;
    Region* region = emulator_.lend(array.bytes(), array.is_pinned, !is_known);
    if (region == nullptr) return nullptr;
    region->name = array.name;
    if (is_known) region->data = std::move(array.data);
    return region;
  }

  std::string call_solve(const SolveArguments& arguments) {
    session_.start_clock(HOST_LIMITS);
    const auto goes_on = [this] {
      session_.allow_more_cpu(CPU_PER_CALL);
      return true;
    };
    try {
      if (!serve(session_, recorder_, goes_on)) return sampler_.obstacle();
      session_.send(&arguments, sizeof arguments);
      return serve(session_, recorder_, goes_on) ? "" : sampler_.obstacle();
    } catch (const ChannelBroken&) {
      return "its host code crashes at this shape";
    } catch (const OutOfTime&) {
      return "its host code takes too long at this shape";
    }
  }

  Session session_;
  emulator::Footprints footprints_;
  timing::Meter meter_;
  emulator::Emulator emulator_;
  timing::Sampler sampler_;
  timing::Recorder recorder_{sampler_, emulator_, meter_,
                             [this](const timing::Step& step, const timing::LaunchUsage* usage) {
                               outline.recording.add(step, usage);
                               if (!was_misled_) outline.sure_steps = outline.recording.steps.size();
                               was_misled_ = sampler_.has_misled_host();
                             }};
  bool was_misled_ = false;
};

}  // namespace

Sampled sample_case(const BackendOptions& options, const NamedExercise& exercise, const std::string& name,
                    const emulator::GpuModel& gpu) {
  SampledRun run(options, gpu, Depth::Blocks);
  const std::string obstacle = run.run(arrays_of(exercise, name, true));
  return {std::move(run.outline.recording), obstacle, run.launches_wrongly(), run.is_out_of_budget()};
}

timing::Recording scale_to_case(timing::Recording small, const std::string& small_name, const BackendOptions& options,
                                const NamedExercise& exercise, const std::string& name, const emulator::GpuModel& gpu) {
  CaseArrays large = arrays_of(exercise, name, false);
  const double growth = large.work() / arrays_of(exercise, small_name, false).work();
  SampledRun run(options, gpu, Depth::Launches);
  run.outline.grows_faster_than_arrays = large.operations > 0;
  run.run(std::move(large));
  if (run.has_misled_host()) {
    SampledRun again(options, gpu, Depth::Bounds);
    again.run(arrays_of(exercise, name, false));
    run.outline.bounds = std::move(again.outline.recording);
  }
  return timing::scale_up(std::move(small), run.outline, growth);
}

}  // namespace pmpp
