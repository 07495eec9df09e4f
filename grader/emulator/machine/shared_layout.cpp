#include "emulator/machine/shared_layout.h"

#include "emulator/machine/image.h"

namespace pmpp::emulator {

u32 place_shared_array(const Program& program, u64 size, bool dynamic, const GpuModel& gpu) {
  const std::size_t most = gpu.is_hopper() ? (1 << (RANK_SHIFT - SHARED_SPACING_BITS)) - 1 : 1000;
  if (program.shared_arrays.size() >= most || program.static_shared + size > gpu.opt_in_shared_bytes())
    throw Unsupported("more shared memory than a block can have");
  if (!program.packs_shared) return static_cast<u32>(program.shared_arrays.size() + 1) << SHARED_SPACING_BITS;
  // The dynamic array's size is not known yet, so it grows upwards, and the others downwards from the top.
  if (dynamic) return SHARED_ALIGNMENT;
  u64 top = PACKED_SHARED_BYTES;
  for (const SharedArray& array : program.shared_arrays) top = array.dynamic ? top : array.address;
  const u64 taken = round_up(size + CHUNK_BYTES, SHARED_ALIGNMENT);
  const u64 left_for_dynamic = gpu.opt_in_shared_bytes() - program.static_shared - size;
  if (top < SHARED_ALIGNMENT + left_for_dynamic + taken) throw Unsupported("so many shared arrays beside wgmma");
  return static_cast<u32>(top - taken);
}

Region* nearest_packed_array(Block& block, u64 address) {
  const auto distance = [address](const Region& array) {
    return address < array.base ? array.base - address : address - std::min(address, array.base + array.size - 1);
  };
  return &*std::ranges::min_element(block.shared, {}, distance);
}

Dim3 place_in_cluster(const Launch& launch, u32 block) {
  const Dim3 place = launch.grid.place(block);
  return {place.x % launch.cluster.x, place.y % launch.cluster.y, place.z % launch.cluster.z};
}

u32 peer_of(const Launch& launch, u32 block, u32 rank) {
  const auto step_to = [&](const Dim3& place) { return (place.z * launch.grid.y + place.y) * launch.grid.x + place.x; };
  return block - step_to(place_in_cluster(launch, block)) + step_to(launch.cluster.place(rank));
}

}  // namespace pmpp::emulator
