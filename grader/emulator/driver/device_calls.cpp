// The devices: their number, their limits, what they may reach of each other, and resetting them.
#include <fmt/format.h>

#include "emulator/checks/wording.h"
#include "emulator/driver/emulator.h"

namespace pmpp::emulator {

void Emulator::require_device(s64 device) const {
  if (device >= 0 && device < options_.devices) return;
  throw Failure{cudaErrorInvalidDevice,
                options_.devices == 1 ? "there is only device 0"
                                      : fmt::format("the devices are numbered from 0 to {}", options_.devices - 1),
                Kind::ApiError,
                device > 0 && device < MAX_DEVICES
                    ? fmt::format("If the program is meant for more GPUs, give `run` --devices {} or more.", device + 1)
                    : ""};
}

Image& Emulator::image() {
  Image& own = images_
                   .try_emplace(caller_->device, gpu_, options_.sources.name_file,
                                std::bind_front(&Emulator::allocate_variable, this))
                   .first->second;
  while (own.modules().size() < module_texts_.size()) own.load(module_texts_[own.modules().size()]);
  return own;
}

s64 Emulator::on(const call::DeviceAttribute& call) const {
  constexpr u32 MOST_ATTRIBUTES = 256;
  require_device(call.device);
  if (call.attribute == 0 || call.attribute > MOST_ATTRIBUTES)
    throw Failure{cudaErrorInvalidValue, "there is no such attribute"};
  return call.attribute == cudaDevAttrPciBusId ? call.device : gpu_.attribute(call.attribute);
}

Nothing Emulator::on(const call::SetPeerAccess& call) {
  require_device(call.peer);
  const std::pair<u32, u32> pair(caller_->device, call.peer);
  if (pair.first == pair.second) throw Failure{cudaErrorPeerAccessUnsupported, "a device is not its own peer"};
  if (call.on != 0 && !peers_.insert(pair).second)
    throw Failure{cudaErrorPeerAccessAlreadyEnabled, "it is already enabled"};
  if (call.on == 0 && peers_.erase(pair) == 0) throw Failure{cudaErrorPeerAccessNotEnabled, "it was not enabled"};
  return {};
}

void Emulator::check_peer_access(const Touch& touch) {
  const Region& region = *touch.region;
  const u32 device = caller_->device;
  if (region.device == device || region.is_mapped() || peers_.contains({device, region.device})) return;
  const std::string name = array_name(sources(), region);
  log_.add(
      {.kind = Kind::OutOfBounds,
       .message = fmt::format("{} runs on device {} and uses {}, which is on device {}", name_, device,
                              name.empty() ? "an allocation" : name, region.device),
       .locations = {locate(touch.site, "a thread uses it"), here(fmt::format("device {} is current here", device)),
                     locate(sources(), region.allocated_at, "it is allocated here")},
       .advice = "Choose the device with cudaSetDevice before both cudaMalloc and the launch, or call "
                 "cudaDeviceEnablePeerAccess."});
}

Nothing Emulator::on(const call::SetLimit& call) {
  constexpr u64 LARGEST_STACK = 512 << 10;
  if (call.limit == cudaLimitStackSize && call.value >= LARGEST_STACK)
    throw Failure{cudaErrorInvalidValue, "a thread's stack must be smaller than 512 KiB"};
  if (call.limit == cudaLimitStackSize) machine_.stack_limit = call.value;
  if (call.limit == cudaLimitMallocHeapSize) machine_.heap_free = call.value;
  return {};
}

Nothing Emulator::on(const call::WaitForDevice&) {
  host_waits(timeline_.queued_on(caller_->device));
  return {};
}

Nothing Emulator::on(const call::ResetDevice&) {
  on(call::WaitForDevice());
  sticky_error_ = cudaSuccess;
  for (auto& [key, region] : machine_.memory.regions()) {
    if (region.freed || region.device != caller_->device) continue;
    if (region.is_lent()) {
      log_.add({.kind = Kind::InputModified,
                .message = "cudaDeviceReset destroys the arrays that solve was given",
                .locations = {here("is called here")}});
    } else if (is_allocation(region)) {
      region.freed_at = caller_->site;
      free(region);
    }
  }
  return {};
}

Nothing Emulator::on(const call::Exiting&) {
  constexpr std::size_t MOST_SHOWN = 400;
  if (machine_.printed.empty()) return {};
  log_.add({.kind = Kind::ApiError,
            .message = "the program ends without waiting for a kernel that prints, so a GPU would lose this",
            .locations = {locate(sources(), printing_launch_, "it is launched here")},
            .advice = "Call cudaDeviceSynchronize() after the launch.",
            .detail = std::exchange(machine_.printed, {}).substr(0, MOST_SHOWN)});
  return {};
}

}  // namespace pmpp::emulator
