/// @file
/// The global memory that the current operation has touched.
#pragma once

#include <utility>

#include "emulator/machine/state.h"

namespace pmpp::emulator {

/// The offsets from `begin` up to `end`.
struct Extent {
  u64 begin = UINT64_MAX;
  u64 end = 0;

  bool operator==(const Extent&) const = default;
  bool empty() const { return begin >= end; }
  bool meets(const Extent& other) const { return begin < other.end && other.begin < end; }
  void widen(u64 offset, u64 bytes) { *this = {std::min(begin, offset), std::max(end, offset + bytes)}; }
};

struct Touch {
  Region* region = nullptr;
  Site site{};  ///< of a kernel's first access
  bool changed = false;
  // Known only of memory that the host maps.
  Extent read{};
  Extent written{};
};

class Touches : public Observer {
 public:
  Hearing hears(const Block&) const override { return {.global_accesses = true}; }
  void on_access(const Access& access) override {
    Region& region = *access.region;
    if (region.space != Space::Global || region.kind == Region::Kind::Argument) return;
    Touch& touch = of(region, access.instruction.site);
    touch.changed |= access.changed != 0;
    if (!region.is_shared) return;
    const auto [lowest, highest] = std::ranges::minmax(access.offsets);
    const u64 end = std::min<u64>(u64{highest} + access.form->size, region.size);
    (access.form->writes ? touch.written : touch.read).widen(lowest, end - lowest);
  }

  void on_range(Region& region, u64 offset, u64 bytes, bool writes) {
    Touch& touch = of(region, {});
    touch.changed |= writes;
    (writes ? touch.written : touch.read).widen(offset, bytes);
  }

  std::vector<Touch> take() {
    for (const Touch& touch : touches_) places_[touch.region->id] = 0;
    return std::exchange(touches_, {});
  }

 private:
  Touch& of(Region& region, const Site& site) {
    if (region.id >= places_.size()) places_.resize(region.id + 1);
    if (places_[region.id] == 0) {
      touches_.push_back({&region, site});
      places_[region.id] = touches_.size();
    }
    return touches_[places_[region.id] - 1];
  }

  std::vector<Touch> touches_;
  std::vector<std::size_t> places_;  ///< by region, from 1
};

}  // namespace pmpp::emulator
