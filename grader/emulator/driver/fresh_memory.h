/// @file
/// Finds out which bytes of managed memory the host has written, though it writes them unseen.
#pragma once

#include <vector>

#include "emulator/machine/memory.h"

namespace pmpp::emulator {

/// A new region holds a pattern, and a word that no longer does has been written.
class FreshMemory {
 public:
  void add(Region& region);
  /// Call it before the device works.
  void take_in_host_writes();

 private:
  struct Fresh {
    Region* region = nullptr;
    int looks = 0;
  };

  std::vector<Fresh> regions_;
};

}  // namespace pmpp::emulator
