#include "timing/memory_meter.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "emulator/checks/traffic.h"

namespace pmpp::timing {
namespace {

using namespace emulator;

constexpr int LINE_TABLE_BITS = 17;
/// Every block finds an array of this size where the last one on its multiprocessor left it.
constexpr u64 STAYS_IN_L1_BYTES = 32 << 10;
/// How many lines the L1 cache looks up in a cycle.
constexpr double TAGS_PER_CYCLE = 2;
/// An atomic on shared memory reads and writes its bank. One that the hardware lacks is a loop of compare-and-swaps.
constexpr double SHARED_ATOMIC_CYCLES = 2;
constexpr double SWAP_LOOP_CYCLES = 6;
constexpr double SWAP_LOOP_LATENCY = 100;
constexpr double CONSTANT_READ_LATENCY = 8;

/// The most lanes whose offsets have one key.
template <class Key>
u32 most_alike(const Access& access, LaneMask lanes, const Key& key) {
  u32 most = 0;
  while (lanes != 0) {
    const u32 own = key(access.offsets[first_lane(lanes)]);
    const LaneMask alike = lanes & lanes_where([&](int lane) { return key(access.offsets[lane]) == own; });
    most = std::max<u32>(most, lane_count(alike));
    lanes &= ~alike;
  }
  return most;
}

bool has_modifier(const Instruction& instruction, std::string_view modifier) {
  return std::ranges::count(instruction.statement->modifiers, modifier) > 0;
}

bool adds_one(const Instruction& atomic) {
  const ptx::Operand& last = atomic.statement->operands.back();
  return has_modifier(atomic, "add") && last.kind == ptx::Operand::Kind::Integer && last.value == 1;
}

/// A word that is swapped from 0 or 1 again and again is a lock.
int locks_taken(const Access& access) {
  if (access.instruction.family != Family::CompareAndSwap) return 0;
  const Reg expected = access.instruction.sources[1];
  return lane_count(access.changed & lanes_where([&](int lane) { return access.warp.get(expected, lane) <= 1; }));
}

bool is_floating(const Instruction& instruction) {
  return std::ranges::any_of(instruction.statement->modifiers, [](const std::string& word) {
    const auto type = ptx::parse_type(word);
    return type && ptx::is_float(*type);
  });
}

}  // namespace

void MemoryMeter::Requests::add(u64 address) {
  std::size_t at = count;
  while (at > 0 && items[at - 1].line != address / LINE_BYTES) --at;
  Request& request = at > 0 ? items[at - 1] : items[count++] = {address / LINE_BYTES};
  request.sectors |= 1U << address / SECTOR_BYTES % SECTORS_OF_A_LINE;
}

MemoryMeter::Line& MemoryMeter::line_of(u64 line, u32 block) {
  if (lines_.empty()) lines_.resize(1 << LINE_TABLE_BITS);
  Line& slot = lines_[(line * 0x9e3779b97f4a7c15 + block * 0xc2b2ae3d27d4eb4f) >> (64 - LINE_TABLE_BITS)];
  if (slot.line != line || slot.block != block) slot = {line, block};
  return slot;
}

MemoryMeter::Delay MemoryMeter::on_shared(const Access& access, InstructionUsage& usage) const {
  const MemoryForm& form = *access.form;
  const Instruction& instruction = access.instruction;
  const InstructionCost& cost = usage.cost;
  const double latency = 0.8 * rates_.l1_latency;
  const u32 whole = cost.merged * form.size;
  const bool is_merged = cost.merged > 1 && std::ranges::all_of(access.offsets, [&](u32 offset) {
                           return offset % whole == cost.place * form.size;
                         });
  if (is_merged && cost.place > 0) {
    ++usage.tallies[SAVED_RUNS];
    return {latency};
  }
  const bool can_pair = !form.writes && instruction.flow == Flow::Next;
  const Traffic traffic = shared_traffic(access.offsets, access.lanes, is_merged ? whole : form.size, can_pair);
  if (!form.reads || !form.writes) {
    usage.tallies[L1_CYCLES] += traffic.moved;
    usage.tallies[WASTED_L1_CYCLES] += traffic.moved - traffic.fewest;
    return {latency + 2.0 * (traffic.moved - 1)};
  }
  const auto word = [](u32 offset) { return offset; };
  if (is_floating(instruction) || (form.size > BANK_BYTES && !has_modifier(instruction, "cas"))) {
    const u32 rounds = most_alike(access, access.lanes, word);
    usage.tallies[L1_CYCLES] += SWAP_LOOP_CYCLES * rounds + traffic.moved;
    usage.tallies[ATOMIC_ROUNDS] += rounds;
    return {SWAP_LOOP_LATENCY * rounds};
  }
  // Lanes that add 1 to one word are counted, and the count is added.
  const u32 rounds = adds_one(instruction) && !form.result_used
                         ? traffic.moved
                         : most_alike(access, access.lanes, [](u32 offset) { return offset / BANK_BYTES % BANKS; });
  usage.tallies[L1_CYCLES] += SHARED_ATOMIC_CYCLES * rounds;
  return {latency + SHARED_ATOMIC_CYCLES * rounds};
}

MemoryMeter::Delay MemoryMeter::on_constant(const Access& access, InstructionUsage& usage) const {
  const u32 distinct =
      global_traffic(access.offsets, access.lanes, access.form->size).distinct_bytes / access.form->size;
  usage.tallies[CONSTANT_READS] += distinct;
  return {0.8 * rates_.l1_latency + CONSTANT_READ_LATENCY * (distinct - 1)};
}

MemoryMeter::Delay MemoryMeter::on_read(const Requests& requests, InstructionUsage& usage, u32 block, double now,
                                        bool stays_cached) {
  double arrives = now + rates_.l1_latency;
  for (const Request& request : requests) {
    if (stays_cached) break;
    Line& line = line_of(request.line, block);
    const int known = std::popcount(static_cast<u8>(request.sectors & (line.read | line.stored)));
    const int fresh = std::popcount(request.sectors) - known;
    const auto gap = static_cast<u64>(std::abs(now - line.used_at));
    usage.reused_sectors[std::min<std::size_t>(std::bit_width(gap), GAPS - 1)] += static_cast<float>(known);
    if (fresh > 0) {
      usage.tallies[NEW_SECTORS] += fresh;
      ++usage.tallies[NEW_LINES];
      line.arrives_at = static_cast<float>(now + rates_.dram_latency);
    }
    // A warp that the emulator ran earlier may be far ahead in time.
    arrives = std::max(arrives, std::min<double>(line.arrives_at, now + rates_.dram_latency));
    line.read |= request.sectors;
    line.used_at = static_cast<float>(now);
  }
  return {arrives - now, arrives - now > rates_.l1_latency + 1};
}

void MemoryMeter::on_store(const Requests& requests, InstructionUsage& usage, u32 block, double now, u32 bytes) {
  u32 sectors = 0;
  for (const Request& request : requests) {
    Line& line = line_of(request.line, block);
    sectors += std::popcount(request.sectors);
    usage.tallies[NEW_STORED_SECTORS] += std::popcount(static_cast<u8>(request.sectors & ~line.stored));
    line.stored |= request.sectors;
    line.used_at = static_cast<float>(now);
  }
  usage.tallies[PARTLY_STORED_SECTORS] += sectors - std::min(sectors, bytes / SECTOR_BYTES);
}

void MemoryMeter::on_atomic(const Access& access, const Requests& requests, InstructionUsage& usage, u32 block) {
  usage.tallies[LOCKS_TAKEN] += locks_taken(access);
  for (const Request& request : requests) {
    u32 rounds = 0;
    for (u64 sector = request.line * SECTORS_OF_A_LINE; sector < (request.line + 1) * SECTORS_OF_A_LINE; ++sector) {
      if ((request.sectors >> sector % SECTORS_OF_A_LINE & 1) == 0) continue;
      const auto is_in_it = [&](int lane) {
        return (access.region->base + access.offsets[lane]) / SECTOR_BYTES == sector;
      };
      rounds += most_alike(access, access.lanes & lanes_where(is_in_it), [](u32 offset) { return offset; });
    }
    usage.tallies[ATOMIC_ROUNDS] += rounds;
    Contended& line = atomics_[request.line];
    line.rounds += rounds;
    line.blocks += std::exchange(line.last_block, block) != block ? 1 : 0;
    line.instruction = usage.index;
  }
}

MemoryMeter::Delay MemoryMeter::on_access(const Access& access, InstructionUsage& usage, u32 block, double now) {
  const MemoryForm& form = *access.form;
  const Region& region = *access.region;
  if (usage.form.size == 0 || region.space != Space::Shared) usage.form = form;
  if (form.space != Space::Const && usage.array == 0) usage.form.space = region.space;
  if (region.space == Space::Shared) return on_shared(access, usage);
  if (form.space == Space::Const || region.kind == Region::Kind::Argument) return on_constant(access, usage);

  Requests requests;
  double cycles = 0;
  if (region.space == Space::Local) {
    // The lanes' stacks are woven together word by word, so lanes that use the same word share a line.
    const u64 stack = region.size / WARP_SIZE;
    const u64 base = (u64{access.warp.index} + 1) << 48;
    for (const int lane : EachLane(access.lanes)) {
      for (u64 word = 0; word < divide_up(form.size, 4); ++word)
        requests.add(base + ((access.offsets[lane] - lane * stack) / 4 + word) * LINE_BYTES + u64{4} * lane);
    }
    cycles = static_cast<double>(requests.count);
  } else {
    usage.array = region.base;
    usage.form.space = Space::Global;
    for (const int lane : EachLane(access.lanes)) requests.add(region.base + access.offsets[lane]);
    cycles = std::max<double>(std::ceil(static_cast<double>(requests.count) / TAGS_PER_CYCLE),
                              shared_traffic(access.offsets, access.lanes, form.size, !form.writes).moved);
  }
  const u32 bytes = lane_count(access.lanes) * form.size;
  usage.tallies[ASKED_BYTES] += bytes;
  usage.tallies[L1_CYCLES] += cycles;
  usage.tallies[WASTED_L1_CYCLES] += std::max(cycles - static_cast<double>(divide_up(bytes, LINE_BYTES)), 0.0);

  if (!form.writes && !form.strong) {
    Delay delay =
        on_read(requests, usage, block, now, region.space == Space::Global && region.size <= STAYS_IN_L1_BYTES);
    delay.cycles += 2 * (cycles - 1);
    return delay;
  }
  for (const Request& request : requests) usage.tallies[L2_SECTORS] += std::popcount(request.sectors);
  usage.tallies[L2_LINES] += static_cast<double>(requests.count);
  if (form.writes) on_store(requests, usage, block, now, bytes);
  if (form.writes && form.reads) on_atomic(access, requests, usage, block);
  return {rates_.l2_latency + 2 * (cycles - 1)};
}

void MemoryMeter::end_launch(LaunchUsage& usage) const {
  for (const auto& [line, contended] : atomics_) {
    // The metered blocks lie far apart, so a line that several of them use is used by as large a share of the others.
    const bool is_common = contended.blocks >= std::min(usage.metered_blocks, 3.0);
    const double rounds = contended.rounds * (is_common ? usage.blocks / usage.metered_blocks : 1);
    if (std::pair(rounds, contended.instruction) <= std::pair(usage.hottest_atomics, usage.hottest_instruction))
      continue;
    usage.hottest_atomics = rounds;
    usage.hottest_instruction = contended.instruction;
  }
}

}  // namespace pmpp::timing
