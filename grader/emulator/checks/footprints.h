/// @file
/// How much of each allocation kernels have read and written.
#pragma once

#include <vector>

#include "emulator/machine/observer.h"

namespace pmpp::emulator {

class Footprints : public Observer {
 public:
  /// In bytes, counted for each lane and each access.
  struct Footprint {
    u64 read = 0;
    u64 written = 0;
  };

  void clear() { by_region_.clear(); }
  Footprint of(const Region& region) const {
    return region.id < by_region_.size() ? by_region_[region.id] : Footprint();
  }

  Hearing hears(const Block&) const override { return {.global_accesses = true}; }
  void on_access(const Access& access) override {
    const Region& region = *access.region;
    if (region.space != Space::Global || region.kind == Region::Kind::Argument) return;
    const u64 bytes = u64{access.form->size} * (access.lanes == ALL_LANES ? WARP_SIZE : lane_count(access.lanes));
    if (access.form->reads) entry(region).read += bytes;
    if (access.form->writes) entry(region).written += bytes;
  }

  void on_library_call(std::span<const LibraryAccess> accesses) override {
    for (const LibraryAccess& one : accesses)
      (one.writes ? entry(one.region).written : entry(one.region).read) += one.bytes;
  }

 private:
  Footprint& entry(const Region& region) {
    if (region.id >= by_region_.size()) by_region_.resize(region.id + 1);
    return by_region_[region.id];
  }

  std::vector<Footprint> by_region_;
};

}  // namespace pmpp::emulator
