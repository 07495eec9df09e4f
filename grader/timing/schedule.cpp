#include "timing/schedule.h"

#include <algorithm>

namespace pmpp::timing {
namespace {

using Kind = Step::Kind;

/// What it costs the host to queue one piece of work.
constexpr double QUEUEING = 2.5;
/// A copy of rows that lie apart moves at least this much for each.
constexpr double SMALLEST_ROW_BYTES = 256;

/// Of a GPU's peak rate of arithmetic, what a library is taken to reach.
constexpr double LIBRARY_SHARE = 0.85;

}  // namespace

Schedule::StreamKey Schedule::key_of(const Step& step) {
  return {step.stream, step.stream == StreamId::Default ? step.device : 0};
}

double Schedule::ready_time(const StreamKey& key) const {
  const auto own = streams_.find(key);
  const Stream stream = own != streams_.end() ? own->second : Stream{.device = key.second};
  double time = stream.free_at;
  for (const auto& [other_key, other] : streams_) {
    const bool one_is_default = key.first == StreamId::Default || other_key.first == StreamId::Default;
    if (one_is_default && stream.is_blocking && other.is_blocking && stream.device == other.device)
      time = std::max(time, other.free_at);
  }
  return time;
}

Schedule::Stream& Schedule::stream_of(const Step& step) {
  return streams_.try_emplace(key_of(step), Stream{.device = step.device}).first->second;
}

double Schedule::now() const { return std::max(host_, ready_time({})); }

double Schedule::library_time(const Step& step) {
  const emulator::GpuRates& rates = gpu_.rates;
  const double lanes = step.type == CUDA_R_64F   ? rates.double_lanes
                       : step.type == CUDA_R_32F ? rates.float_lanes
                                                 : std::max(rates.tensor_multiply_adds, rates.float_lanes);
  return std::max(transfer_time(step),
                  step.multiply_adds / (LIBRARY_SHARE * lanes * gpu_.multiprocessors * rates.clock_mhz));
}

double Schedule::end() const {
  return std::max(idle_at_, host_ > idle_at_ ? host_ - gpu_.rates.wait_us : 0) + gpu_.rates.launch_us -
         gpu_.rates.next_launch_us;
}

std::optional<double> Schedule::time_of(EventId event) const {
  return events_.contains(event) ? std::optional(events_.at(event)) : std::nullopt;
}

void Schedule::host_waits(double until) {
  host_ = std::max(host_, until + gpu_.rates.wait_us - gpu_.rates.next_launch_us - QUEUEING);
}

double Schedule::transfer_time(const Step& step) {
  const emulator::GpuRates& rates = gpu_.rates;
  const double bytes = std::max(step.bytes, step.rows > 1 ? step.rows * SMALLEST_ROW_BYTES : 0);
  const bool was_cached =
      std::ranges::all_of(step.arrays, [&](const auto& array) { return cached_.contains(array.first); });
  if (step.kind != Kind::Download) update_cached(cached_, step.arrays, gpu_);
  if (step.kind == Kind::Upload || step.kind == Kind::Download)
    return bytes / 1000 / (step.is_pinned ? rates.pinned_gb_per_s : rates.pageable_gb_per_s);
  const double l2_rate = rates.l2_bytes_per_cycle * gpu_.multiprocessors * rates.clock_mhz;
  return (step.kind == Kind::DeviceCopy ? 2 : 1) * bytes /
         (was_cached ? l2_rate : 1000 * rates.dram_share * rates.dram_gb_per_s);
}

Schedule::Slot Schedule::add_work(const Step& step, Engine engine, double each, double share) {
  const double start =
      std::max({host_ + QUEUEING, ready_time(key_of(step)), engines_[{stream_of(step).device, engine}]});
  host_ += QUEUEING * step.repeats;
  each += gpu_.rates.next_launch_us;
  const double end = std::max(start + each * step.repeats, host_ + each);
  engines_[{stream_of(step).device, engine}] = start + share * (end - start);
  stream_of(step).free_at = end;
  idle_at_ = std::max(idle_at_, end);
  has_worked_ = true;
  if (step.blocks) host_waits(end);
  return {start, end};
}

Schedule::Slot Schedule::add(const Step& step, const LaunchTime* launch) {
  switch (step.kind) {
    case Kind::Launch: return add_work(step, Engine::Multiprocessors, launch->microseconds, launch->share_of_gpu);
    case Kind::Library: return add_work(step, Engine::Multiprocessors, library_time(step), 1);
    case Kind::Fill:
    case Kind::DeviceCopy: return add_work(step, Engine::Multiprocessors, transfer_time(step), 1);
    case Kind::Upload: return add_work(step, Engine::Upload, transfer_time(step), 1);
    case Kind::Download: return add_work(step, Engine::Download, transfer_time(step), 1);
    case Kind::Free:
      host_waits(idle_at_);
      host_ += gpu_.rates.free_us;
      break;
    case Kind::NewStream: stream_of(step).is_blocking = step.blocks; break;
    case Kind::RecordEvent: {
      const double lag = std::exchange(has_worked_, false) ? gpu_.rates.launch_us - gpu_.rates.next_launch_us : 0;
      events_[*step.event] = stream_of(step).free_at = std::max(ready_time(key_of(step)) + lag, host_ + QUEUEING);
      host_ += QUEUEING / 2;
      break;
    }
    case Kind::StreamWaits:
      stream_of(step).free_at = std::max(ready_time(key_of(step)), time_of(*step.event).value_or(0));
      break;
    case Kind::HostWaits: host_waits(step.event ? time_of(*step.event).value_or(0) : ready_time(key_of(step))); break;
    case Kind::WaitForAll: host_waits(idle_at_); break;
  }
  return {};
}

}  // namespace pmpp::timing
