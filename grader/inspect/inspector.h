/// @file
/// What follows a program step by step, to explain it. None of this bears on a verdict.
#pragma once

#include "emulator/checks/race.h"
#include "emulator/machine/state.h"
#include "inspect/formats.h"
#include "protocol/finding.h"

namespace pmpp::inspect {

using emulator::Access;
using emulator::EachLane;
using emulator::Instruction;
using emulator::LaneMask;
using emulator::Lanes;
using emulator::Launch;
using emulator::Program;
using emulator::Reg;
using emulator::Region;
using emulator::Space;
using emulator::Warp;
using emulator::WARP_SIZE;

inline constexpr u32 NONE = ~u32{0};

/// An array that `solve` is given.
struct LentArray {
  const Region* region = nullptr;
  Format format = Format::F32;
  Extents extents{};
  bool has_data = false;
};

class Inspector : public emulator::Stepper {
 public:
  /// A program starts, or `solve` is about to be called. The sources must last as long as its launches do.
  virtual void on_start(const Sources& sources, const std::vector<LentArray>& arrays) = 0;
  virtual void on_race(const emulator::Race&) {}
};

}  // namespace pmpp::inspect
