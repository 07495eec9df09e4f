#include "timing/usage.h"

#include <algorithm>

#include "protocol/channel.h"

namespace pmpp::timing {

UsedArray used_array(const emulator::Region& region) {
  return {static_cast<double>(region.size), region.name + std::string(bytes_of(region.allocated_at)),
          region.kind == emulator::Region::Kind::Pinned};
}

void InstructionUsage::scale(double factor) {
  for (double& tally : tallies) tally *= factor;
  for (float& sectors : reused_sectors) sectors *= static_cast<float>(factor);
}

void LaunchUsage::add(const LaunchUsage& other) {
  if (other.metered_blocks == 0) return;
  // What is not a sum becomes the mean of the launches.
  const double share = other.metered_blocks / (metered_blocks + other.metered_blocks);
  for (double LaunchUsage::* figure :
       {&LaunchUsage::longest_block, &LaunchUsage::longest_chain, &LaunchUsage::hottest_atomics})
    this->*figure += share * (other.*figure - this->*figure);
  metered_blocks += other.metered_blocks;
  block_cycles += other.block_cycles;
  arrays.insert(other.arrays.begin(), other.arrays.end());
  for (const InstructionUsage& more : other.instructions) {
    const auto own = std::ranges::lower_bound(instructions, more.index, {}, &InstructionUsage::index);
    if (own == instructions.end() || own->index != more.index) {
      instructions.insert(own, more);
      continue;
    }
    std::ranges::transform(own->tallies, more.tallies, own->tallies.begin(), std::plus());
    std::ranges::transform(own->reused_sectors, more.reused_sectors, own->reused_sectors.begin(), std::plus());
  }
}

}  // namespace pmpp::timing
