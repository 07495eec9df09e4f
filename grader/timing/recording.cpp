#include "timing/recording.h"

#include <algorithm>

namespace pmpp::timing {

using emulator::Region;
using Kind = Step::Kind;

void Recording::add(Step step, const LaunchUsage* usage) {
  if (usage != nullptr) {
    const auto is_alike = [&](const LaunchUsage& other) {
      return other.blocks == usage->blocks && other.block.count() == usage->block.count() &&
             other.mangled_name == usage->mangled_name;
    };
    step.launch = std::ranges::find_if(launches, is_alike) - launches.begin();
    if (step.launch == launches.size()) {
      launches.push_back(*usage);
    } else {
      launches[step.launch].add(*usage);
    }
  }
  if (steps.size() < MOST_STEPS) steps.push_back(std::move(step));
}

void Recording::note_sizes(const emulator::GlobalMemory& memory) {
  for (const auto& [base, region] : memory.regions()) {
    const UsedArray array = used_array(region);
    sizes[array.identity] = std::max(sizes[array.identity], array.bytes);
  }
}

Step Recorder::step_for(const call::Copy& copy) {
  Step step{.stream = copy.queue.stream, .bytes = static_cast<double>(copy.from.bytes())};
  if (copy.from.pitch != copy.from.width || copy.to_pitch != copy.from.width)
    step.rows = static_cast<double>(copy.from.height);
  const auto on_device = [&](Address address) {
    const Region* region = emulator_.machine().memory.nearest(address);
    step.is_pinned |= region != nullptr && region->kind == Region::Kind::Pinned;
    if (region == nullptr || region->kind == Region::Kind::Pinned) return false;
    step.arrays[region->base] = used_array(*region);
    return true;
  };
  const bool to_device = on_device(copy.to);
  const bool from_device = on_device(copy.from.address);
  step.kind = !to_device ? Kind::Download : from_device ? Kind::DeviceCopy : Kind::Upload;
  // The host itself moves ordinary memory, to or from a pinned buffer of the driver's.
  step.blocks = step.kind != Kind::DeviceCopy && (!copy.queue.asynchronous || !step.is_pinned);
  return step;
}

Step Recorder::step_for(const call::Algebra& call) {
  const auto count = [](u64 a, u64 b) { return static_cast<double>(a) * static_cast<double>(b); };
  const bool is_sparse = call.entries > 0;
  const double results = count(call.rows * call.columns, call.batch);
  const double operands = is_sparse         ? count(call.entries, 2)
                          : call.terms == 0 ? (call.beta.value != 0 ? 2 : 1) * results
                                            : count(call.terms * call.batch, call.rows + call.columns);
  Step step{.kind = Kind::Library, .stream = call.stream, .blocks = call.to_host != 0};
  step.bytes = operands * bytes_of_type(call.a.type) + results * bytes_of_type(call.c.type);
  step.multiply_adds = is_sparse ? 0 : results * static_cast<double>(call.terms);
  step.type = call.a.type;
  for (const Matrix& matrix : {call.a, call.b, call.c}) {
    if (const Region* region = emulator_.machine().memory.nearest(matrix.address))
      step.arrays[region->base] = used_array(*region);
  }
  return step;
}

std::optional<Step> Recorder::step_for(const Call& call, const Answer& answer) {
  if (const auto* launch = std::get_if<call::Launch>(&call)) return Step{Kind::Launch, launch->stream};
  if (const auto* copy = std::get_if<call::Copy>(&call)) return step_for(*copy);
  if (const auto* algebra = std::get_if<call::Algebra>(&call)) return step_for(*algebra);
  if (const auto* fill = std::get_if<call::Fill>(&call)) {
    const Region& region = *emulator_.machine().memory.nearest(fill->to.address);
    return Step{.kind = Kind::Fill,
                .stream = fill->queue.stream,
                .bytes = static_cast<double>(fill->to.bytes()),
                .arrays = {{region.base, used_array(region)}}};
  }
  if (const auto* free = std::get_if<call::Free>(&call);
      free != nullptr && !free->queue.asynchronous && is_device_address(free->address)) {
    const Region& region = *emulator_.machine().memory.nearest(free->address);
    return Step{
        .kind = Kind::Free, .bytes = static_cast<double>(region.size), .arrays = {{region.base, used_array(region)}}};
  }
  if (const auto* create = std::get_if<call::CreateStream>(&call))
    return Step{.kind = Kind::NewStream,
                .stream = std::get<StreamId>(answer.result),
                .blocks = (create->flags & cudaStreamNonBlocking) == 0};
  if (const auto* record = std::get_if<call::RecordEvent>(&call))
    return Step{Kind::RecordEvent, record->stream, record->event};
  if (const auto* wait = std::get_if<call::StreamWaitsEvent>(&call))
    return Step{Kind::StreamWaits, wait->stream, wait->event};
  if (const auto* wait = std::get_if<call::WaitForEvent>(&call))
    return Step{.kind = Kind::HostWaits, .event = wait->event};
  if (const auto* wait = std::get_if<call::WaitForStream>(&call)) return Step{Kind::HostWaits, wait->stream};
  if (const auto* query = std::get_if<call::Query>(&call))
    return Step{Kind::HostWaits, query->stream, query->event != EventId() ? std::optional(query->event) : std::nullopt};
  if (is_one_of<call::WaitForDevice>(call)) return Step{Kind::WaitForAll};
  return std::nullopt;
}

Answer Recorder::carry_out(const Call& call, const Caller& caller) {
  const Answer answer = next_.carry_out(call, caller);
  std::vector<LaunchUsage> usages = meter_.take();
  const bool is_launch = is_one_of<call::Launch>(call);
  std::optional<Step> step =
      answer.error == cudaSuccess && (is_launch || !halted()) ? step_for(call, answer) : std::nullopt;
  if (!step) return answer;
  step->device = caller.device;
  if (!is_launch) sink_(*step, nullptr);
  for (LaunchUsage& usage : usages) {
    usage.site = caller.site;
    sink_(*step, &usage);
  }
  return answer;
}

}  // namespace pmpp::timing
