// The host's own accesses to memory that it shares with the device.
#include <fmt/format.h>
#include <unistd.h>

#include "emulator/checks/wording.h"
#include "emulator/driver/emulator.h"

namespace pmpp::emulator {

void Emulator::check_host_access(const Region& region, u64 offset, u64 bytes, bool writes, const CallSite& site,
                                 const char* note) {
  const auto unfinished = races_.unfinished_access(region, offset, bytes, writes);
  if (!unfinished) return;
  if (!unfinished->is_strong) {
    return log_.add(describe_host_race(unfinished->side, region, unfinished->offset, locate(sources(), site, note),
                                       timeline_, sources()));
  }
  // A host that watches a kernel's flag learns from it how far the kernel has come.
  if (unfinished->side.writes && !writes)
    timeline_.host_waits(timeline_.queued_in(timeline_.operation(unfinished->side.record.operation).stream));
}

void Emulator::check_unguarded_pages() {
  for (const Guards::Change& change : guards_.changes()) {
    check_host_access(*change.region, change.offset, change.bytes, true, change.site.value_or(caller_->site),
                      change.site ? "the host changes it here or soon after" : "the host has changed it by here");
  }
}

void Emulator::show_page_to_host(Region& region, u64 offset) {
  const u64 page = offset / getpagesize() * getpagesize();
  const u64 bytes = std::min<u64>(getpagesize(), region.size - page);
  if (region.state(offset) > DEFINED) check_download({&region, {region.base + offset, 1, 1}});
  for (u64 byte = page; region.undefined != 0 && byte < page + bytes; ++byte) {
    const ByteState state = region.state(byte);
    if (state <= DEFINED) continue;
    region.poison_undefined(byte, 1);
    if (byte > page && region.state(byte - 1) == state) continue;
    Finding finding =
        undefined_value(sources(), machine_.origins[state], "may reach the host", here("the host uses its page"));
    finding.severity = Severity::Warning;
    if (region.is_shared && !machine_.origins[state].partly) log_.add(std::move(finding));
  }
  // From here on the host may write any of the page unseen.
  region.set_states(page, bytes, DEFINED);
}

Protection Emulator::on(const call::HostTouched& call) {
  Region* region = machine_.memory.nearest(call.address);
  if (region == nullptr || region->freed || !region->is_mapped() ||
      call.address - region->base >= round_up(region->size, getpagesize())) {
    throw Failure{cudaErrorInvalidValue, "the host cannot reach this address"};
  }
  const u64 offset = std::min(call.address - region->base, region->size - 1);
  show_page_to_host(*region, offset);
  check_host_access(*region, offset, 1, call.writes != 0, caller_->site,
                    call.writes != 0 ? "the host writes it" : "the host uses it");
  if (call.writes == 0 && !timeline_.host_knows_all()) return Protection::ReadOnly;
  guards_.open(*region, offset, caller_->site);
  return Protection::Open;
}

std::optional<Finding> Emulator::describe_host_fault(Address address, const CallSite& site) {
  const Region* region = machine_.memory.nearest(address);
  if (region == nullptr) return std::nullopt;
  const std::string name = array_name(sources(), *region);
  const std::string what = name.empty() ? "memory from the CUDA runtime" : name;
  const Location use = locate(sources(), site, "the host uses it here");
  if (!region->is_mapped()) {
    return Finding{
        .kind = Kind::HostAccess,
        .message = fmt::format("host code uses {}, which is in the GPU's memory", what),
        .locations = {use},
        .advice = "The CPU cannot follow a device pointer. Use cudaMemcpy or cudaMemset, or do this in a kernel."};
  }
  if (region->freed) {
    return Finding{.kind = Kind::UseAfterFree,
                   .message = fmt::format("host code uses {} after it was freed", what),
                   .locations = {use, locate(sources(), region->freed_at, "it is freed here")}};
  }
  return Finding{.kind = Kind::OutOfBounds,
                 .message = fmt::format("host code goes outside {}, which has {} bytes", what, region->size),
                 .locations = {use}};
}

}  // namespace pmpp::emulator
