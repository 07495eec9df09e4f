// Copies and fills. Each is some rows of equal width; a plain copy is one row.
#include <fmt/format.h>

#include <cstring>

#include "emulator/checks/wording.h"
#include "emulator/runtime/device.h"

namespace pmpp::emulator {
namespace {

/// A copy of this many bytes costs one instruction of the budget.
constexpr u64 BYTES_PER_INSTRUCTION = 64;

}  // namespace

Device::Rows Device::find_rows(u64 address, u64 pitch, u64 width, u64 height, bool on_device, const char* role) {
  if (width == 0 || height == 0) throw Failure{cudaErrorInvalidValue, "there is nothing to move"};
  if (height > 1 && pitch < width)
    throw Failure{cudaErrorInvalidPitchValue, fmt::format("the {}'s pitch is less than the width", role)};
  Region* region = machine_.memory.nearest(address);
  if (region == nullptr) {
    if (!on_device && address != 0) return {};
    const auto variable = variables_.find(address);
    if (variable != variables_.end()) {
      throw Failure{
          cudaErrorInvalidValue,
          fmt::format("the {} is {}, whose address in host code is not a device address", role, variable->second->name),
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
  return {region, address - region->base, pitch};
}

void Device::touch_rows(const Rows& rows, u64 width, u64 height, bool writes) {
  if (rows.region == nullptr) return;
  machine_.executed += width * height / BYTES_PER_INSTRUCTION;
  if (rows.pitch == width) {
    races_.on_range(*rows.region, rows.offset, width * height, writes);
  } else {
    for (u64 row = 0; row < height; ++row) races_.on_range(*rows.region, rows.offset + row * rows.pitch, width, writes);
  }
  if (!writes) return;
  transfers_.on_write(*rows.region);
  if (rows.region->is_input) {
    log_.add({.kind = Kind::InputModified,
              .message = fmt::format("{} overwrites {}, which is an input", name_, rows.region->name),
              .locations = {caller("writes it")},
              .advice = "The destination comes first, then the source. Inputs must not change."});
  }
}

void Device::check_download(const Rows& from, u64 width, u64 height) {
  const Region& region = *from.region;
  // After an error, much is left unwritten that the error explains.
  if (region.undefined == 0 || log_.has_error()) return;
  std::optional<u64> unwritten;
  for (u64 row = 0; row < height; ++row) {
    for (u64 offset = from.offset + row * from.pitch; offset < from.offset + row * from.pitch + width; ++offset) {
      const ByteState state = region.state(offset);
      if (state == UNWRITTEN && !unwritten) unwritten = offset;
      if (state <= DEFINED) continue;
      Finding finding =
          undefined_value(sources(), machine_.origins[state], "reaches the host", caller(name_ + " copies it"));
      // A submission is judged by its outputs, which this value may never reach.
      if (machine_.origins[state].partly || options_.grading) finding.severity = Severity::Warning;
      return log_.add(std::move(finding));
    }
  }
  if (!unwritten) return;
  const std::string name = array_name(sources(), region);
  log_.add({.kind = Kind::Uninitialized,
            .severity = Severity::Warning,
            .message = fmt::format("{} copies bytes that nothing has written, from byte {} of {}", name_, *unwritten,
                                   name.empty() ? "an allocation" : name),
            .locations = {caller("copies them")},
            .advice = "If the host uses them, check that the grid covers the whole array."});
}

void Device::download(const Rows& from, u64 width, u64 height) {
  Region& region = *from.region;
  for (u64 row = 0; row < height; ++row) {
    const u64 start = from.offset + row * from.pitch;
    // Undefined bytes must not pass for zeros on the host, where they can no longer be followed.
    for (u64 offset = start; region.undefined != 0 && offset < start + width; ++offset) {
      if (region.state(offset) == UNWRITTEN || (options_.grading && region.state(offset) != DEFINED))
        region.data.get()[offset] = 0xff;
    }
    channel_->send(region.data.get() + start, width);
  }
}

void Device::copy(const Words& words) {
  const auto [to_address, to_pitch, from_address, from_pitch, width, height, kind, stream_handle, asynchronous,
              unused] = words;
  if (kind > cudaMemcpyDefault) throw Failure{cudaErrorInvalidMemcpyDirection, "its direction is not a cudaMemcpyKind"};
  const Rows to = find_rows(to_address, to_pitch, width, height,
                            kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice, "destination");
  const Rows from = find_rows(from_address, from_pitch, width, height,
                              kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice, "source");
  begin(stream_handle);
  touch_rows(from, width, height, false);
  touch_rows(to, width, height, true);
  const auto on_host = [](const Rows& rows) {
    return rows.region == nullptr || rows.region->kind == Region::Kind::Pinned;
  };
  const bool involves_mapping =
      (to.region != nullptr && to.region->is_mapped()) || (from.region != nullptr && from.region->is_mapped());
  const bool host_waits = asynchronous != 0 ? to.region == nullptr : on_host(to) || on_host(from) || involves_mapping;
  if (host_waits) timeline_.host_waits(timeline_.record(stream(stream_handle)));
  if (from.region != nullptr && on_host(to)) check_download(from, width, height);

  if (to.region != nullptr && from.region != nullptr) {
    transfers_.on_copy(*to.region, *from.region);
    for (u64 row = 0; row < height; ++row) {
      std::memmove(to.region->data.get() + to.offset + row * to.pitch,
                   from.region->data.get() + from.offset + row * from.pitch, width);
      to.region->copy_states(to.offset + row * to.pitch, *from.region, from.offset + row * from.pitch, width);
    }
    return;
  }
  send_reply();
  if (from.region != nullptr) {
    transfers_.on_host_read(width * height);
    download(from, width, height);
  }
  for (u64 row = 0; to.region != nullptr && row < height; ++row) {
    channel_->receive(to.region->data.get() + to.offset + row * to.pitch, width);
    to.region->set_states(to.offset + row * to.pitch, width, DEFINED);
  }
}

void Device::fill(const Words& words) {
  const u64 width = words[3];
  const u64 height = words[4];
  const Rows to = find_rows(words[0], words[1], width, height, true, "destination");
  begin(words[5]);
  touch_rows(to, width, height, true);
  for (u64 row = 0; row < height; ++row) {
    std::memset(to.region->data.get() + to.offset + row * to.pitch, static_cast<u8>(words[2]), width);
    to.region->set_states(to.offset + row * to.pitch, width, DEFINED);
  }
  if (words[6] == 0 && to.region->is_mapped()) timeline_.host_waits(timeline_.record(stream(words[5])));
}

}  // namespace pmpp::emulator
