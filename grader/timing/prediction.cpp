#include "timing/prediction.h"

#include <algorithm>

namespace pmpp::timing {
namespace {

/// `bench` keeps the GPU busy for about this long while the host queues the work.
constexpr double HEAD_START = 8000;

void add_plain(std::map<Limiter, Blame>& causes, Limiter cause, double time) {
  if (time > 0) causes[cause].add({time, time}, 1);
}

void add_launches(KernelTime& kernel, const LaunchTime& time, double count, double slot, double share) {
  kernel.count += count;
  kernel.microseconds += share * slot;
  kernel.occupancy = time.occupancy;
  kernel.active_lanes = time.active_lanes;
  kernel.dram_bytes += count * time.dram_bytes;
  kernel.float_operations += count * time.float_operations;
  for (const auto& [cause, blame] : time.causes) kernel.causes[cause].add(blame, share * count);
  add_plain(kernel.causes, Limiter::Launches, share * (slot - count * time.microseconds));
}

/// Finding a line is slow, so it is done only where it would be shown.
void blame_launch(KernelTime& kernel, const CallSite& site, const LineFinder& finder) {
  for (auto& [cause, blame] : kernel.causes) {
    if ((cause != Limiter::BlockStarts && cause != Limiter::Launches) || blame.time < kernel.microseconds / 20)
      continue;
    if (const SourceLine line = finder(site); !line.file.empty()) blame.lines[line] = blame.time;
  }
}

}  // namespace

Prediction predict(const Recording& recording, const emulator::GpuModel& gpu, const LineFinder& finder) {
  Prediction prediction;
  for (const LaunchUsage& usage : recording.launches)
    prediction.kernels.push_back({.kernel = usage.kernel,
                                  .grid = usage.grid,
                                  .block = usage.block,
                                  .resources = usage.resources,
                                  .shared_bytes = usage.shared_bytes});

  struct Launches {
    LaunchTime time;
    double count = 0;
    double slots = 0;
  };
  std::map<std::pair<std::size_t, std::set<Address>>, Launches> by_cache;
  std::vector<StreamId> streams = {StreamId::Default};
  Schedule schedule(gpu, HEAD_START);
  std::map<Limiter, Blame> copies;
  double all_slots = 0;
  double busy = 0;
  double busy_until = 0;
  for (const Step& step : recording.steps) {
    Launches* launches = nullptr;
    if (step.kind == Step::Kind::Launch) {
      const LaunchUsage& usage = recording.launches[step.launch];
      const auto [entry, is_new] = by_cache.try_emplace({step.launch, schedule.cached()});
      launches = &entry->second;
      if (is_new) launches->time = time_launch(usage, gpu, schedule.cached());
      update_cached(schedule.cached(), usage.arrays, gpu);
    }
    const auto [start, end] = schedule.add(step, launches != nullptr ? &launches->time : nullptr);
    if (end == start) continue;
    if (launches != nullptr) {
      launches->count += step.repeats;
      launches->slots += end - start;
    } else {
      const bool crosses = step.kind == Step::Kind::Upload || step.kind == Step::Kind::Download;
      add_plain(copies,
                crosses                            ? Limiter::Transfers
                : step.kind == Step::Kind::Library ? Limiter::Library
                                                   : Limiter::Copies,
                end - start);
    }
    all_slots += end - start;
    busy += std::max(end - std::max(start, busy_until), 0.0);
    busy_until = std::max(busy_until, end);
    if (prediction.timeline.size() == Prediction::MOST_INTERVALS) continue;
    if (std::ranges::count(streams, step.stream) == 0) streams.push_back(step.stream);
    prediction.timeline.push_back({step.kind, step.launch,
                                   static_cast<int>(std::ranges::find(streams, step.stream) - streams.begin()), start,
                                   end});
  }
  // Work that overlaps shares the time that it takes.
  const double share = all_slots > 0 ? std::min(busy / all_slots, 1.0) : 1;
  for (const auto& [cause, blame] : copies) prediction.causes[cause].add(blame, share);
  for (const auto& [key, launches] : by_cache)
    add_launches(prediction.kernels[key.first], launches.time, launches.count, launches.slots, share);
  for (std::size_t i = 0; i < prediction.kernels.size(); ++i) {
    KernelTime& kernel = prediction.kernels[i];
    if (finder && kernel.microseconds > busy / 100) blame_launch(kernel, recording.launches[i].site, finder);
    for (const auto& [cause, blame] : kernel.causes) prediction.causes[cause].add(blame, 1);
  }
  prediction.microseconds = schedule.end();
  const double last_event = gpu.rates.launch_us - gpu.rates.next_launch_us;
  prediction.causes[Limiter::Launches].add({last_event, last_event}, 1);
  add_plain(prediction.causes, Limiter::HostWaits, prediction.microseconds - last_event - busy);
  return prediction;
}

const std::pair<const Limiter, Blame>& worst_of(const std::map<Limiter, Blame>& causes) {
  return *std::ranges::max_element(causes, {}, [](const auto& cause) { return cause.second.time; });
}

std::optional<SourceLine> worst_line(const Blame& blame) {
  const auto worst = std::ranges::max_element(blame.lines, {}, [](const auto& line) { return line.second; });
  return worst != blame.lines.end() && worst->second > blame.time / 100 ? std::optional(worst->first) : std::nullopt;
}

}  // namespace pmpp::timing
