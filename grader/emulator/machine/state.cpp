#include "emulator/machine/state.h"

#include <fmt/format.h>

namespace pmpp::emulator {
namespace {

std::string describe_place(const Dim3& extent, u32 index) {
  const Dim3 at = extent.place(index);
  if (extent.z > 1) return fmt::format("({}, {}, {})", at.x, at.y, at.z);
  if (extent.y > 1) return fmt::format("({}, {})", at.x, at.y);
  return std::to_string(at.x);
}

}  // namespace

std::string describe_thread(const Dim3& grid, const Dim3& block, u32 block_index, u32 thread) {
  return fmt::format("thread {} of block {}", describe_place(block, thread), describe_place(grid, block_index));
}

std::string describe_thread(const Warp& warp, int lane) {
  return describe_thread(warp.launch.grid, warp.launch.block, warp.block.index, warp.thread(lane));
}

Site user_site(const Warp& warp, const Instruction& instruction) {
  Site site = instruction.site;
  for (u32 chain = warp.chain; site.file == nullptr && chain != 0; chain = warp.launch.chains[chain].caller) {
    site = warp.launch.program.code[warp.launch.chains[chain].call].site;
  }
  return site;
}

void report(const Fault& fault) {
  for (Observer* observer : fault.warp.launch.machine.observers) observer->on_fault(fault);
}

void abort_launch(const Fault& fault) {
  report(fault);
  throw LaunchAborted{fault.kind};
}

}  // namespace pmpp::emulator
