// Allocating, freeing and finding memory.
#include <fcntl.h>
#include <fmt/format.h>

#include "emulator/checks/wording.h"
#include "emulator/runtime/device.h"

namespace pmpp::emulator {
namespace {

constexpr u64 PAGE = 4096;

bool is_allocation(const Region& region) {
  return region.kind == Region::Kind::Allocation || (region.is_mapped() && region.name.empty());
}

}  // namespace

Region* Device::allocate_variable(const ptx::Variable& variable) {
  if (variable.managed)
    return machine_.memory.allocate(std::max<u64>(variable.size, 1), Region::Kind::Managed, false,
                                    options_.shared_file);
  Region* region = machine_.memory.allocate(variable.size, Region::Kind::Variable, true);
  if (region != nullptr) region->set_states(0, region->size, DEFINED);
  return region;
}

void Device::allocate(const Words& words) {
  const u64 bytes = words[0];
  if (bytes == 0) return;
  const auto memory = static_cast<Memory>(words[1]);
  // A page counts as written once the host touches it. A whole program's are not followed, since it may hand them to
  // a system call, which would fail on the guard.
  const bool starts_guarded = memory == Memory::Managed && options_.grading;
  const Region::Kind kind = memory == Memory::Managed ? Region::Kind::Managed : Region::Kind::Pinned;
  Region* region = memory == Memory::Device
                       ? machine_.memory.allocate(bytes, Region::Kind::Allocation, true)
                       : machine_.memory.allocate(bytes, kind, starts_guarded, options_.shared_file);
  if (region == nullptr) {
    throw Failure{
        cudaErrorMemoryAllocation,
        fmt::format("it asks for {} bytes, and the emulated device has {} free", bytes, machine_.memory.bytes_free()),
        Kind::ApiError, "Check the size for an overflow or a negative count."};
  }
  region->allocated_at = request_->site;
  reply_.words = {region->base, u64{starts_guarded}};
}

void Device::free(Region& region) {
  races_.on_free(region);
  transfers_.on_free(region);
  if (region.is_mapped()) {
    fallocate(options_.shared_file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              static_cast<off_t>(region.base - DEVICE_ADDRESSES_BEGIN),
              static_cast<off_t>(model::round_up(region.size, PAGE)));
  }
  machine_.memory.free(region);
}

void Device::free_pointer(const Words& words) {
  if (words[2] == NO_STREAM) synchronise();
  if (words[0] == 0) return;
  Region* region = machine_.memory.nearest(words[0]);
  const auto refuse = [](const char* why) { return Failure{cudaErrorInvalidValue, why}; };
  if (region == nullptr || region->base != words[0]) throw refuse("the pointer is not one that cudaMalloc returned");
  if (region->freed) throw refuse("the memory is already freed");
  if (region->kind == Region::Kind::Internal) {
    log_.add({.kind = Kind::InputModified,
              .message = fmt::format("{} is freed, but it belongs to the caller of solve", region->name),
              .locations = {caller("frees it")},
              .advice = "Free only what you allocated."});
    return;
  }
  if (!is_allocation(*region)) throw refuse("the pointer is not one that cudaMalloc returned");
  if ((region->kind == Region::Kind::Pinned) != (static_cast<Memory>(words[1]) == Memory::Pinned)) {
    throw refuse("cudaFreeHost frees what cudaMallocHost gave, and cudaFree the rest");
  }
  if (words[2] != NO_STREAM) {
    begin(words[2]);
    races_.on_range(*region, 0, region->size, true);
  }
  region->freed_at = request_->site;
  reply_.words[0] = region->is_mapped() ? region->size : 0;
  free(*region);
}

void Device::adopt(const Words& words) {
  Region* region = machine_.memory.nearest(words[0]);
  if (region != nullptr && region->kind == Region::Kind::Pinned) region->name = "registered host memory";
}

void Device::describe_pointer(const Words& words) {
  const Region* region = machine_.memory.nearest(words[0]);
  if (region == nullptr || region->freed || !region->holds(words[0], 1)) {
    reply_.words[0] = ~u64{0};
  } else if (region->is_mapped()) {
    reply_.words[0] = static_cast<u64>(region->kind == Region::Kind::Managed ? Memory::Managed : Memory::Pinned);
  }
}

void Device::register_variable(const Words& words) {
  const DefinedVariable* variable = image_.variable(module(words[0]), payload_);
  if (variable == nullptr || variable->region == nullptr) return;
  variables_[words[1]] = variable->region;
  reply_.words = {variable->region->base, variable->region->size};
}

void Device::find_variable(const Words& words) {
  const auto found = variables_.find(words[0]);
  if (found == variables_.end()) {
    throw Failure{cudaErrorInvalidSymbol, "the symbol is not a __device__ or __constant__ variable", Kind::ApiError,
                  "Pass the variable itself, with no & and no quotes."};
  }
  reply_.words = {found->second->base, found->second->size};
}

void Device::host_touched(const Words& words) {
  Region* region = machine_.memory.nearest(words[0]);
  if (region == nullptr || region->freed || !region->is_mapped() ||
      words[0] - region->base >= model::round_up(region->size, PAGE)) {
    reply_.error = cudaErrorInvalidValue;
    return;
  }
  const u64 offset = std::min(words[0] - region->base, region->size - 1);
  const Rows page{region, offset / PAGE * PAGE};
  const u64 bytes = std::min(PAGE, region->size - page.offset);
  if (region->state(offset) > DEFINED) check_download({region, offset}, 1, 1);
  for (u64 byte = page.offset; byte < page.offset + bytes; ++byte) {
    if (region->state(byte) > DEFINED) region->data.get()[byte] = 0xff;
    if (region->state(byte) != UNWRITTEN) transfers_.on_host_read(1);
  }
  region->set_states(page.offset, bytes, DEFINED);
  if (const auto writer = races_.unfinished_writer(*region, offset)) {
    log_.add(describe_host_race(*writer, *region, offset, request_->site, timeline_, sources()));
  }
}

void Device::reset() {
  synchronise();
  sticky_error_ = cudaSuccess;
  for (const auto& [base, region] : machine_.memory.regions()) {
    if (region.freed || !is_allocation(region)) continue;
    machine_.memory.nearest(base)->freed_at = request_->site;
    free(*machine_.memory.nearest(base));
  }
  if (options_.grading)
    log_.add({.kind = Kind::InputModified,
              .message = "cudaDeviceReset destroys the arrays that solve was given",
              .locations = {caller("is called here")}});
}

void Device::report_leaks(u32 first) {
  Finding leak{.kind = Kind::Leak, .severity = Severity::Warning, .advice = "Give each cudaMalloc its cudaFree."};
  u64 bytes = 0;
  int count = 0;
  for (const auto& [base, region] : machine_.memory.regions()) {
    if (region.id < first || region.freed || !is_allocation(region)) continue;
    bytes += region.size;
    if (++count <= 3)
      leak.locations.push_back(
          locate(sources(), region.allocated_at, fmt::format("{} bytes are allocated here", region.size)));
  }
  leak.message = fmt::format("{} bytes in {} allocation{} never freed", bytes, count, count == 1 ? " are" : "s are");
  if (count > 0) log_.add(std::move(leak));
}

std::optional<Finding> Device::describe_host_fault(u64 address, const CallSite& site) {
  const Region* region = machine_.memory.nearest(address);
  if (region == nullptr) return std::nullopt;
  const std::string name = array_name(sources(), *region);
  const std::string what = name.empty() ? "memory from the CUDA runtime" : name;
  const Location here = locate(sources(), site, "the host uses it here");
  if (!region->is_mapped()) {
    return Finding{
        .kind = Kind::HostAccess,
        .message = fmt::format("host code uses {}, which is in the GPU's memory", what),
        .locations = {here},
        .advice = "The CPU cannot follow a device pointer. Use cudaMemcpy or cudaMemset, or do this in a kernel."};
  }
  if (region->freed) {
    return Finding{.kind = Kind::UseAfterFree,
                   .message = fmt::format("host code uses {} after it was freed", what),
                   .locations = {here, locate(sources(), region->freed_at, "it is freed here")}};
  }
  return Finding{.kind = Kind::OutOfBounds,
                 .message = fmt::format("host code goes outside {}, which has {} bytes", what, region->size),
                 .locations = {here}};
}

}  // namespace pmpp::emulator
