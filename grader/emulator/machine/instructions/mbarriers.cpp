#include "emulator/machine/instructions/mbarriers.h"

#include "emulator/machine/instructions/access.h"
#include "emulator/machine/instructions/waiting.h"

namespace pmpp::emulator {
namespace {

constexpr u64 COUNT_MASK = (1 << 24) - 1;
constexpr int PHASE_SHIFT = 48;
/// Bits of Instruction::mode.
enum MbarrierMode : u8 { DROPS_OUT = 1, IS_RELAXED = 2, BY_PARITY = 4 };

/// What an arrival returns, and what the barrier's own eight bytes hold. Both are opaque.
u64 token_of(const Mbarrier& barrier) {
  return u64{barrier.phases} << PHASE_SHIFT | u64{barrier.expected} << 24 | barrier.pending;
}

void end_phase_if_complete(Mbarrier& barrier) {
  if (barrier.pending != 0 || barrier.bytes_announced != barrier.bytes_sent) return;
  barrier = {barrier.phases + 1, barrier.expected, barrier.expected, barrier.earlier_phases, barrier.initialiser};
}

Signal signal_of(const Region& region, u64 offset, u32 phases) {
  const Mbarrier& barrier = region.block->mbarriers.at(region.base + offset);
  return {Signal::Kind::Mbarrier, region.block, static_cast<u32>(region.base + offset),
          barrier.earlier_phases + phases};
}

Mbarrier& barrier_at(const Warp& warp, int lane, const Instruction& instruction, const Region& region, u64 offset) {
  if (region.block == nullptr || !region.block->mbarriers.contains(region.base + offset))
    refuse_async(warp, lane, instruction, Fault::Kind::UnsetBarrier, "");
  return region.block->mbarriers[region.base + offset];
}

/// Calls `visit(lanes, signal)` for each set of lanes that have one barrier, and one count other than 0.
template <class Visit>
void for_each_signal(const Access& access, const Lanes<u32>& counts, const Visit& visit) {
  for (LaneMask rest = access.lanes; rest != 0;) {
    const int first = first_lane(rest);
    const LaneMask alike = rest & lanes_where([&](int lane) {
                             return access.offsets[lane] == access.offsets[first] && counts[lane] == counts[first];
                           });
    rest &= ~alike;
    if (counts[first] != 0) visit(alike, signal_of(*access.region, access.offsets[first], counts[first]));
  }
}

void initialise(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Regions regions(warp, instruction, lanes);
  while (Access* access = regions.next()) {
    const Region& region = *access->region;
    for (const int lane : EachLane(access->lanes)) {
      if (region.block == nullptr) refuse_async(warp, lane, instruction, Fault::Kind::UnsetBarrier, "");
      const auto count = static_cast<u32>(warp.get(instruction.sources[1], lane) & COUNT_MASK);
      Mbarrier& barrier = region.block->mbarriers[region.base + access->offsets[lane]];
      barrier = {0, count, count, barrier.earlier_phases + barrier.phases, &instruction};
      write_memory(*access, lane, 0, 8, {token_of(barrier)});
    }
    announce(warp, *access);
  }
}

/// After the address, the sources are how many arrive, how many bytes they announce, and how many they deliver.
void arrive(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Regions regions(warp, instruction, lanes);
  while (Access* access = regions.next()) {
    Lanes<u32> counts{};
    for (const int lane : EachLane(access->lanes)) {
      Mbarrier& barrier = barrier_at(warp, lane, instruction, *access->region, access->offsets[lane]);
      counts[lane] = barrier.phases + 1;
      write_register(warp, instruction.result, lane, {token_of(barrier)});
      const auto count = static_cast<u32>(warp.get(instruction.sources[1], lane));
      if ((instruction.mode & DROPS_OUT) != 0) barrier.expected -= std::min(count, barrier.expected);
      barrier.pending -= std::min(count, barrier.pending);
      barrier.bytes_announced += warp.get(instruction.sources[2], lane);
      barrier.bytes_sent += warp.get(instruction.sources[3], lane);
      if (count != 0) barrier.last_arrival = &instruction;
      if (warp.get(instruction.sources[2], lane) != 0) barrier.announcer = &instruction;
      end_phase_if_complete(barrier);
      write_memory(*access, lane, 0, 8, {token_of(barrier)});
    }
    announce(warp, *access);
    for_each_signal(*access, counts, [&](LaneMask alike, const Signal& signal) {
      release(warp, alike, signal, (instruction.mode & IS_RELAXED) != 0);
    });
  }
}

void test_wait(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Regions regions(warp, instruction, lanes);
  warp.async.awaited = {};
  while (const Access* access = regions.next()) {
    Lanes<u32> counts{};
    for (const int lane : EachLane(access->lanes)) {
      const Mbarrier& barrier = barrier_at(warp, lane, instruction, *access->region, access->offsets[lane]);
      const u64 awaited =
          warp.get(instruction.sources[1], lane) >> ((instruction.mode & BY_PARITY) != 0 ? 0 : PHASE_SHIFT);
      const u64 has_ended = (barrier.phases ^ awaited) & 1;
      write_register(warp, instruction.result, lane, {has_ended});
      counts[lane] = has_ended != 0 ? barrier.phases : 0;
      if (has_ended == 0) warp.async.awaited = {&instruction, &barrier, lane, warp.launch.machine.version};
    }
    announce(warp, *access);
    for_each_signal(*access, counts, [&](LaneMask alike, const Signal& signal) { acquire(warp, alike, signal); });
  }
  for (const int lane : EachLane(regions.faulted())) write_register(warp, instruction.result, lane, {1});
}

Instruction& emit_mbarrier(Decoder& d, Handler run, std::size_t address, MemoryForm form, std::array<Reg, 3> operands,
                           Reg result) {
  const bool is_relaxed = has_modifier(d, "relaxed");
  MemoryForm stated;
  take_ordering(d, stated);
  form.space = take_space(d);
  form.size = form.element_size = 8;
  form.is_mbarrier = true;
  d.take_type();
  d.builder().program().signals = true;
  Instruction& step = emit_access(d, run, address, form);
  std::ranges::copy(operands, step.sources.begin() + 1);
  step.result = result;
  step.mode = is_relaxed ? IS_RELAXED : 0;
  return step;
}

constexpr MemoryForm ARRIVAL = {.reads = true, .writes = true, .strong = true, .releases = true, .result_used = false};

template <u32 Drops>
void decode_arrival(Decoder& d) {
  d.take("noComplete");
  const Reg given = d.operand_count() > 2 ? d.source(2, Type::U32) : d.constant(1);
  const std::array operands =
      d.take("expect_tx") ? std::array<Reg, 3>{d.constant(1), given} : std::array<Reg, 3>{given};
  emit_mbarrier(d, arrive, 1, ARRIVAL, operands, d.destination(d.operand(0), Type::B64)).mode |= Drops;
}

template <std::size_t Place>
void decode_bytes(Decoder& d) {
  std::array<Reg, 3> operands{};
  operands[Place] = d.source(1, Type::U32);
  emit_mbarrier(d, arrive, 0, ARRIVAL, operands, d.builder().temporary(true)).mode |= IS_RELAXED;
}

void decode_wait(Decoder& d) {
  const bool by_parity = d.take("parity");
  const Reg awaited = d.source(2, by_parity ? Type::U32 : Type::B64);
  emit_mbarrier(d, test_wait, 1, {.reads = true, .strong = true, .acquires = true}, {awaited},
                d.destination(d.operand(0), Type::Pred))
      .mode = by_parity ? BY_PARITY : 0;
}

void decode_init(Decoder& d) {
  emit_mbarrier(d, initialise, 0, {.writes = true}, {d.operand_count() > 1 ? d.source(1, Type::U32) : d.constant(0)},
                {});
}

void decode_pending_count(Decoder& d) {
  d.assign(Type::U32,
           d.apply(scalar_op<[](u64 token) { return token & COUNT_MASK; }, u32, u64>(), {d.source(1, d.take_type())}));
}

void decode_mbarrier(Decoder& d) {
  using Decode = void (*)(Decoder&);
  if (d.take("arrive")) return decode_arrival<0>(d);
  if (d.take("arrive_drop")) return decode_arrival<DROPS_OUT>(d);
  d.require_meaning<Decode>({{"init", decode_init},
                             {"inval", decode_init},
                             {"expect_tx", decode_bytes<1>},
                             {"complete_tx", decode_bytes<2>},
                             {"test_wait", decode_wait},
                             {"try_wait", decode_wait},
                             {"pending_count", decode_pending_count}})(d);
}

constexpr Opcode OPCODES[] = {{"mbarrier", decode_mbarrier}};

}  // namespace

std::span<const Opcode> mbarrier_opcodes() { return OPCODES; }

void emit_arrival(Decoder& d, Reg count) { emit_mbarrier(d, arrive, 0, ARRIVAL, {count}, d.builder().temporary(true)); }

Signal present_phase(const Warp& warp, int lane, const Instruction& instruction, const Region& region, u64 offset) {
  return signal_of(region, offset, barrier_at(warp, lane, instruction, region, offset).phases + 1);
}

void deliver_bytes(const Instruction& copy, Region& region, u64 offset, u64 bytes) {
  Mbarrier& barrier = region.block->mbarriers[region.base + offset];
  barrier.bytes_sent += bytes;
  barrier.sender = &copy;
  end_phase_if_complete(barrier);
}

}  // namespace pmpp::emulator
