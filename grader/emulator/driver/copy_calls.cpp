// Copies and fills. Each is some rows of equal width; a plain copy is one row.
#include <fmt/format.h>

#include <cstring>

#include "emulator/checks/wording.h"
#include "emulator/driver/emulator.h"

namespace pmpp::emulator {
namespace {

/// A copy of this many bytes costs one instruction of the budget.
constexpr u64 BYTES_PER_INSTRUCTION = 64;
constexpr u64 LARGEST_RESULT = 64;
constexpr u64 SMALL_UPLOAD = 64 << 10;

bool is_hosts(const Region* region) { return region == nullptr || region->kind == Region::Kind::Pinned; }
bool host_sees(const Region* region) { return region == nullptr || region->is_mapped(); }

bool is_a_librarys_padding(const Origin& origin) {
  return origin.site.file == nullptr && (origin.partly || origin.global == nullptr);
}

/// Whether the host goes on only once a copy is over. Null stands for pageable memory.
bool host_waits_for(const call::Copy& call, const Region* to, const Region* from) {
  if (is_hosts(to) && is_hosts(from)) return true;
  if (call.queue.asynchronous == 0) return host_sees(to) || (from != nullptr && from->is_mapped());
  return to == nullptr || (to->kind == Region::Kind::Managed && call.kind == cudaMemcpyDeviceToHost);
}

}  // namespace

Emulator::Side Emulator::find_side(const Rows& rows, bool on_device, const std::string& role) {
  const auto [address, pitch, width, height] = rows;
  if (width == 0 || height == 0) throw Failure{cudaErrorInvalidValue, "there is nothing to move"};
  if (height > 1 && pitch < width)
    throw Failure{cudaErrorInvalidValue, fmt::format("the {}'s pitch is less than the width", role)};
  Region* region = machine_.memory.nearest(address);
  if (region == nullptr) {
    if (!on_device && address != 0) return {nullptr, rows};
    if (const Region* variable = variable_at(address)) {
      throw Failure{
          cudaErrorInvalidValue,
          fmt::format("the {} is {}, whose address in host code is not a device address", role, variable->name),
          Kind::ApiError,
          "Reach a __constant__ or __device__ variable with cudaMemcpyToSymbol or cudaMemcpyFromSymbol."};
    }
    throw Failure{cudaErrorInvalidValue,
                  fmt::format("the {} is {}", role, address == 0 ? "a null pointer" : "not in the GPU's memory"),
                  Kind::ApiError, "The destination comes first, then the source, and the direction must match them."};
  }
  const auto name = [&] {
    return array_name(sources(), *region).empty() ? std::string("its allocation") : array_name(sources(), *region);
  };
  if (region->freed) throw Failure{cudaErrorInvalidValue, fmt::format("the {}, {}, is already freed", role, name())};
  const __uint128_t extent = static_cast<__uint128_t>(height - 1) * pitch + width;
  if (extent > region->size || !region->holds(address, static_cast<u64>(extent))) {
    throw Failure{cudaErrorInvalidValue,
                  fmt::format("the {} is {} bytes from byte {} of {}, which has only {}", role,
                              static_cast<u64>(extent), static_cast<s64>(address - region->base), name(), region->size),
                  Kind::ApiError, "Sizes are in bytes: the number of elements times the size of one."};
  }
  return {region, rows};
}

void Emulator::touch(const Side& side, bool writes) {
  if (side.region == nullptr) return;
  const Rows& rows = side.rows;
  machine_.executed += rows.bytes() / BYTES_PER_INSTRUCTION;
  if (rows.pitch == rows.width || !options_.checks) {
    races_.on_range(*side.region, {side.offset(0), rows.bytes(), rows.bytes()}, writes);
  } else {
    machine_.executed += rows.height;
    races_.on_range(*side.region, {side.offset(0), rows.pitch, rows.width, rows.height}, writes);
  }
  touches_.on_range(*side.region, side.offset(0), rows.extent(), writes);
  if (!writes) return;
  if (side.region->is_input) {
    log_.add({.kind = Kind::InputModified,
              .message = fmt::format("{} overwrites {}, which is an input", name_, side.region->name),
              .locations = {here("writes it")},
              .advice = "The destination comes first, then the source. Inputs must not change."});
  }
}

void Emulator::check_download(const Side& from) {
  const Region& region = *from.region;
  // After an error, much is left unwritten that the error explains.
  if (region.undefined == 0 || log_.has_error()) return;
  std::optional<u64> unwritten;
  for (u64 row = 0; row < from.rows.height; ++row) {
    for (u64 offset = from.offset(row); offset < from.offset(row) + from.rows.width; ++offset) {
      const ByteState state = region.state(offset);
      if (state == UNWRITTEN && !unwritten) unwritten = offset;
      if (state <= DEFINED || is_a_librarys_padding(machine_.origins[state])) continue;
      Finding finding =
          undefined_value(sources(), machine_.origins[state], "reaches the host", here(name_ + " reads it"));
      finding.sign = Sign::ReachesTheHost;
      // Either is what the padding of a struct looks like.
      if (machine_.origins[state].partly || region.known_bits_of(offset) != 0) finding.severity = Severity::Warning;
      return log_.add(std::move(finding));
    }
  }
  if (!unwritten) return;
  const std::string name = array_name(sources(), region);
  // A gap in a few bytes of scratch memory is the padding of a struct, as in what Thrust fetches.
  if (name.empty() && from.rows.bytes() <= LARGEST_RESULT && region.state(from.offset(0)) == DEFINED) return;
  log_.add({.kind = Kind::Uninitialized,
            .severity = Severity::Warning,
            .message = fmt::format("{} copies bytes that nothing has written, from byte {} of {}", name_, *unwritten,
                                   name.empty() ? "an allocation" : name),
            .locations = {here("copies them")},
            .advice = "If the host uses them, check that the grid covers the whole array."});
}

void Emulator::check_overlap(const Side& to, const Side& from) {
  if (to.region != from.region || to.rows.address == from.rows.address) return;
  const RangeAccess read{.rows = from.rows};
  for (u64 row = 0; row < to.rows.height; ++row) {
    if (!read.first_among(to.rows.address + row * to.rows.pitch, to.rows.width)) continue;
    return log_.add(
        {.kind = Kind::Race,
         .message = fmt::format("the source and the destination of {} overlap, so its result is undefined", name_),
         .locations = {here("copies them")},
         .advice = "A GPU copies many bytes at once, in any order. Copy through a second array."});
  }
}

/// A copy that is not asynchronous takes its turn on each device whose memory it uses.
void Emulator::begin_copy(const call::Copy& call, const Side& to, const Side& from) {
  const u32 own = stream(call.queue.stream);
  std::vector<u32> others;
  for (const Region* region : {to.region, from.region}) {
    if (call.queue.asynchronous == 0 && !host_sees(region) && region->device != timeline_.device_of(own))
      others.push_back(timeline_.default_stream(region->device));
  }
  for (const u32 other : others) timeline_.stream_waits(own, timeline_.record(other));
  // An upload from pageable memory waits for earlier work, but returns before its own data has arrived.
  const bool is_staged = call.queue.asynchronous == 0 && from.region == nullptr;
  if (is_staged) host_waits(timeline_.record(own));
  begin({.name = name_,
         .call = caller_->site,
         .stream = own,
         .lands_at_once = is_staged && call.from.bytes() <= SMALL_UPLOAD});
  for (const u32 other : others) timeline_.stream_waits(other, timeline_.record(own));
}

void Emulator::move_bytes(const Side& to, const Side& from) {
  const u64 width = from.rows.width;
  for (u64 row = 0; row < from.rows.height; ++row) {
    if (to.region->is_shared || is_hosts(to.region)) from.region->poison_undefined(from.offset(row), width);
    std::memmove(to.data() + row * to.rows.pitch, from.data() + row * from.rows.pitch, width);
    to.region->copy_states(to.offset(row), *from.region, from.offset(row), width);
    if (to.region->is_shared) to.region->set_states(to.offset(row), width, DEFINED);
  }
}

void Emulator::tell_stepper(const Side& to, const Side& from) const {
  Stepper* stepper = machine_.stepper;
  for (u64 row = 0; stepper != nullptr && row < to.rows.height; ++row) {
    const u64 source = from.region != nullptr ? from.offset(row) : 0;
    if (from.region != nullptr && host_sees(to.region)) stepper->on_download(*from.region, source, to.rows.width);
    if (to.region != nullptr)
      stepper->on_copy({*to.region, to.offset(row), to.rows.width, from.region, source}, caller_->site);
  }
}

Nothing Emulator::on(const call::Copy& call) {
  const u32 kind = call.kind;
  if (kind > cudaMemcpyDefault) throw Failure{cudaErrorInvalidMemcpyDirection, "its direction is not a cudaMemcpyKind"};
  const u64 width = call.from.width;
  const u64 height = call.from.height;
  if (height > 1 && std::min(call.to_pitch, call.from.pitch) < width)
    throw Failure{cudaErrorInvalidPitchValue, "a pitch is less than the width", Kind::ApiError,
                  "Pitches and widths are in bytes."};
  const Side to =
      find_side(call.to_rows(), kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice, "destination");
  const Side from = find_side(call.from, kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice, "source");
  for (const Region* region : {to.region, from.region}) {
    if (region == nullptr || region->kind != Region::Kind::Heap) continue;
    throw Failure{cudaErrorInvalidValue, "the host cannot copy memory that a kernel got from malloc or new",
                  Kind::ApiError, "Have a kernel copy it to memory from cudaMalloc first."};
  }
  check_overlap(to, from);
  begin_copy(call, to, from);
  touch(from, false);
  touch(to, true);
  if (host_waits_for(call, to.region, from.region)) host_waits(timeline_.record(stream(call.queue.stream)));
  if (from.region != nullptr && (is_hosts(to.region) || to.region->is_shared)) check_download(from);

  if (to.region == nullptr && from.region == nullptr) {
    caller_->host.copy(call);
  } else if (to.region == nullptr) {
    for (u64 row = 0; row < height; ++row) from.region->poison_undefined(from.offset(row), width);
    caller_->host.write(to.rows, from.data(), from.rows.pitch);
  } else if (from.region == nullptr) {
    caller_->host.read(from.rows, to.data(), to.rows.pitch);
    for (u64 row = 0; row < height; ++row) to.region->set_states(to.offset(row), width, DEFINED);
  } else {
    move_bytes(to, from);
  }
  tell_stepper(to, from);
  return {};
}

void Emulator::fill(const Side& to, u32 value, u32 value_bytes) {
  touch(to, true);
  for (u64 row = 0; row < to.rows.height; ++row) {
    u8* bytes = to.data() + row * to.rows.pitch;
    std::memset(bytes, static_cast<u8>(value), to.rows.width);
    for (u64 at = 0; value_bytes > 1 && at < to.rows.width; ++at)
      bytes[at] = static_cast<u8>(u64{value} >> at % value_bytes % 4 * 8);
    to.region->set_states(to.offset(row), to.rows.width, DEFINED);
  }
  tell_stepper(to, {});
}

Nothing Emulator::on(const call::Fill& call) {
  const Side to = find_side(call.to, true, "destination");
  begin(call.queue.stream);
  fill(to, call.value, call.value_bytes);
  if (!call.queue.asynchronous && to.region->is_mapped()) host_waits(timeline_.record(stream(call.queue.stream)));
  return {};
}

}  // namespace pmpp::emulator
