// Allocating, freeing and finding memory.
#include <fmt/format.h>

#include "emulator/checks/wording.h"
#include "emulator/driver/emulator.h"
#include "protocol/shared_file.h"

namespace pmpp::emulator {
namespace {

Allocation allocation_of(const Region& region) {
  const Memory mapped = region.kind == Region::Kind::Managed ? Memory::Managed : Memory::Pinned;
  return {region.base, region.size, region.is_mapped() ? mapped : Memory::Device, static_cast<s32>(region.device)};
}

}  // namespace

bool Emulator::is_allocation(const Region& region) {
  return region.kind == Region::Kind::Allocation ||
         (region.is_mapped() && region.name.empty() && !region.is_registered());
}

Region* Emulator::allocate_variable(const ptx::Variable& variable) {
  if (variable.managed) {
    Region*& one_for_all = managed_variables_[{images_.at(caller_->device).modules().size(), variable.name}];
    if (one_for_all != nullptr) return one_for_all;
    return one_for_all = machine_.memory.allocate(std::max<u64>(variable.size, 1), Region::Kind::Managed, false,
                                                  options_.shares_managed_memory ? options_.shared_file : -1);
  }
  Region* region = machine_.memory.allocate(variable.size, Region::Kind::Variable, true);
  if (region != nullptr) region->set_states(0, region->size, DEFINED);
  return region;
}

Allocation Emulator::on(const call::Allocate& call) {
  const u64 bytes = call.size;
  if (bytes == 0) return {};
  const Region::Kind kind = call.memory == Memory::Managed  ? Region::Kind::Managed
                            : call.memory == Memory::Pinned ? Region::Kind::Pinned
                                                            : Region::Kind::Allocation;
  if (call.queue.asynchronous) stream(call.queue.stream);
  const bool shared = kind == Region::Kind::Pinned || (kind == Region::Kind::Managed && options_.shares_managed_memory);
  Region* region =
      machine_.memory.allocate(bytes, kind, kind != Region::Kind::Pinned, shared ? options_.shared_file : -1);
  if (region == nullptr) {
    throw Failure{
        cudaErrorMemoryAllocation,
        bytes > machine_.memory.bytes_free(kind)
            ? fmt::format("it asks for {} bytes, and the emulator has {} free", bytes, machine_.memory.bytes_free(kind))
            : fmt::format("it asks for {} bytes, and the emulator's arrays are each under 4 GiB", bytes),
        Kind::ApiError, "Check the size for an overflow or a negative count."};
  }
  region->allocated_at = caller_->site;
  if (shared && kind == Region::Kind::Managed) fresh_.add(*region);
  region->is_pooled = call.queue.asynchronous != 0;
  if (region->is_pooled) {
    begin({.name = name_, .call = caller_->site, .stream = stream(call.queue.stream), .verb = "allocates"});
    races_.on_range(*region, {0, bytes, bytes}, true);
  }
  return allocation_of(*region);
}

Region* Emulator::lend(u64 bytes, bool pinned, bool tracked) {
  Region* region = machine_.memory.allocate(bytes, pinned ? Region::Kind::Pinned : Region::Kind::Lent, tracked);
  if (region != nullptr) region->is_pinned_argument = pinned;
  return region;
}

void Emulator::free(Region& region) {
  races_.on_free(region);
  guards_.on_free(region);
  repeats_.on_change(region);
  if (region.is_mapped() && !region.is_registered()) release_shared(options_.shared_file, {region.base, region.size});
  machine_.memory.free(region);
}

void Emulator::check_free_without_waiting(const Region& region) {
  const auto unfinished = races_.unfinished_access(region, 0, region.size, true);
  if (!unfinished) return;
  Finding finding =
      describe_host_race(unfinished->side, region, unfinished->offset, here("frees it"), timeline_, sources());
  finding.message = fmt::format("{} frees memory that {} may still be using", name_,
                                timeline_.operation(unfinished->side.record.operation).name);
  finding.advice =
      "cudaFree does not wait if the memory came from cudaMallocAsync. Use cudaFreeAsync on the same stream.";
  log_.add(std::move(finding));
}

Allocation Emulator::on(const call::Free& call) {
  if (call.address == 0 && call.memory != Memory::Registered) return {};
  Region* region = machine_.memory.nearest(call.address);
  const auto refuse = [](const char* why) { return Failure{cudaErrorInvalidValue, why}; };
  if (call.memory == Memory::Registered && (region == nullptr || !region->is_registered()))
    throw Failure{cudaErrorHostMemoryNotRegistered, "the memory is not registered"};
  if (region == nullptr || region->base != call.address)
    throw refuse("the pointer is not one that cudaMalloc returned");
  if (region->freed) throw refuse("the memory is already freed");
  if (region->is_lent()) {
    log_.add({.kind = Kind::InputModified,
              .message = fmt::format("{} is freed, but it belongs to the caller of solve", region->name),
              .locations = {here("frees it")},
              .advice = "Free only what you allocated."});
    return {};
  }
  if (!is_allocation(*region) && call.memory != Memory::Registered)
    throw refuse("the pointer is not one that cudaMalloc returned");
  if ((region->kind == Region::Kind::Pinned) == (call.memory == Memory::Device)) {
    throw refuse("cudaFreeHost frees what cudaMallocHost gave, and cudaFree the rest");
  }
  if (call.queue.asynchronous) {
    if (region->is_mapped()) throw Failure{cudaErrorNotSupported, "managed memory is freed with cudaFree"};
    begin({.name = name_, .call = caller_->site, .stream = stream(call.queue.stream), .verb = "frees"});
    races_.on_range(*region, {0, region->size, region->size}, true);
  } else if (region->is_pooled) {
    check_free_without_waiting(*region);
  } else {
    synchronise();
  }
  region->freed_at = caller_->site;
  free(*region);
  return allocation_of(*region);
}

Allocation Emulator::on(const call::Register& call) {
  const Span& span = call.span;
  if (span.address == 0 || span.bytes == 0 || is_device_address(span.address) || options_.shared_file < 0)
    throw Failure{cudaErrorInvalidValue, "it takes some bytes of the host's ordinary memory"};
  if (machine_.memory.overlaps_registered(span))
    throw Failure{cudaErrorHostMemoryAlreadyRegistered, "some of the memory is already registered"};
  Region* region = machine_.memory.register_host(span, options_.shared_file);
  if (region == nullptr) throw Failure{cudaErrorMemoryAllocation, "that is more than can be pinned"};
  region->allocated_at = caller_->site;
  return allocation_of(*region);
}

Allocation Emulator::on(const call::DescribePointer& call) {
  const Region* region = machine_.memory.nearest(call.address);
  const bool live = region != nullptr && !region->freed && region->holds(call.address, 1);
  return live ? allocation_of(*region) : Allocation{.memory = Memory::Unknown};
}

MemoryLeft Emulator::on(const call::DescribeMemory&) const { return {machine_.memory.bytes_free(), gpu_.memory_bytes}; }

Region* Emulator::variable_at(Address on_host) {
  const auto found = variables_.find(on_host);
  const DefinedVariable* variable =
      found != variables_.end() ? image().variable(module(found->second.first), found->second.second) : nullptr;
  return variable != nullptr ? variable->region : nullptr;
}

Allocation Emulator::on(const call::RegisterVariable& call) {
  module(call.module);
  variables_[call.on_host] = {call.module, std::string(call.bytes)};
  const Region* region = variable_at(call.on_host);
  return region != nullptr ? allocation_of(*region) : Allocation();
}

Allocation Emulator::on(const call::FindVariable& call) {
  if (const Region* region = variable_at(call.on_host)) return allocation_of(*region);
  throw Failure{cudaErrorInvalidSymbol, "the symbol is not a __device__ or __constant__ variable", Kind::ApiError,
                "Pass the variable itself, with no & and no quotes."};
}

s64 Emulator::on(const call::CreateTexture& call) {
  const Texture& texture = call.texture;
  const auto is_valid = [](u8 count) { return count == 1 || count == 2 || count == 4; };
  if (!is_valid(texture.channels) || !is_valid(texture.channel_bytes) || std::ranges::min(texture.extent) == 0)
    throw Failure{cudaErrorInvalidValue, "it has no texels, or they have no known format"};
  machine_.textures[next_id_] = texture;
  return static_cast<s64>(next_id_++);
}

Nothing Emulator::on(const call::DestroyTexture& call) {
  if (call.handle != 0 && machine_.textures.erase(call.handle) == 0)
    throw Failure{cudaErrorInvalidValue, "it was never created, or is destroyed"};
  return {};
}

void Emulator::report_leaks(u32 first) {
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

}  // namespace pmpp::emulator
