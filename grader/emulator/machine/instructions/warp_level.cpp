// Shuffles, votes, matches and reductions. Each runs once for a group of lanes that share a mask.
#include "emulator/machine/instructions/access.h"
#include "emulator/machine/shuffles.h"
#include "emulator/machine/undefined.h"

namespace pmpp::emulator {
namespace {

/// Emits a collective whose mask is the last operand, and whose result may be a pair.
Instruction& emit_collective(Decoder& d, Handler run, Type result, int mode, std::array<Reg, 4> sources) {
  sources[3] = d.source(d.operand_count() - 1, Type::B32);
  Instruction& step = d.emit(run, Flow::Collective);
  step.sources = sources;
  step.mode = mode;
  const ptx::Operand& first = d.operand(0);
  const bool pair = first.kind == ptx::Operand::Kind::Pair;
  step.results = {d.destination(pair ? first.items[0] : first, result),
                  pair ? d.destination(first.items[1], Type::Pred) : d.builder().temporary(false)};
  return step;
}

/// Gives every lane the same result, which is undefined if any lane's first source is.
void give_all(Warp& warp, const Instruction& instruction, LaneMask lanes, u32 value, int result = 0) {
  const LaneMask undefined = warp.undefined(instruction.sources[0]) & lanes;
  Datum datum{.value = value};
  if (undefined != 0)
    datum = {value, ~u64{0}, origin_of(warp, instruction, instruction.sources[0], first_lane(undefined))};
  for (const int lane : EachLane(lanes)) write_register(warp, instruction.results[result], lane, datum);
}

PMPP_VECTORISED void run_shuffle(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const auto [source, selector, control, mask] = instruction.sources;
  const u32 mode = instruction.mode;
  alignas(32) Lanes<u32> from;
  alignas(32) Lanes<u32> in_range;
  alignas(32) Lanes<u32> values;
  for (int lane = 0; lane < WARP_SIZE; ++lane) {
    const auto [other, is_in_range] =
        shuffle_source(mode, lane, warp.lanes<u32>(selector)[lane], warp.lanes<u32>(control)[lane]);
    in_range[lane] = is_in_range ? 1 : 0;
    from[lane] = other;
  }
  for (int lane = 0; lane < WARP_SIZE; ++lane) values[lane] = warp.lanes<u32>(source)[from[lane]];

  const LaneMask sound = lanes & ~warp.undefined(source);
  const LaneMask spoilt =
      lanes & (warp.undefined(selector) | lanes_where([&](int lane) { return (sound >> from[lane] & 1) == 0; }));
  Lanes<Datum> data;
  for (const int lane : EachLane(spoilt)) {
    const auto other = static_cast<int>(from[lane]);
    if (has_lane(warp.undefined(selector), lane)) {
      data[lane] = {values[lane], ~u64{0}, origin_of(warp, instruction, selector, lane)};
    } else if (has_lane(lanes, other)) {
      data[lane] = read_register(warp, instruction, source, other);
    } else {
      data[lane] = {0, ~u64{0}, make_origin(warp, instruction, lane, Origin::Cause::Shuffle, nullptr, other)};
    }
  }
  write_lanes(warp.lanes<u32>(instruction.results[0]), values, lanes);
  write_lanes(warp.lanes<u32>(instruction.results[1]), in_range, lanes);
  for (const Reg result : instruction.results) warp.define(result, lanes);
  for (const int lane : EachLane(spoilt)) write_register(warp, instruction.results[0], lane, data[lane]);
}

void decode_shuffle(Decoder& d) {
  d.require_one_of({"sync"});
  const auto mode = d.require_meaning<Shuffle>({{"up", UP}, {"down", DOWN}, {"bfly", BUTTERFLY}, {"idx", INDEX}});
  if (d.take_type() != Type::B32) d.refuse();
  emit_collective(d, run_shuffle, Type::B32, mode,
                  {d.source(1, Type::B32), d.source(2, Type::B32), d.source(3, Type::B32)});
}

enum Vote : u8 { ALL, ANY, UNIFORM, BALLOT };

void run_vote(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const Reg vote = instruction.sources[0];
  const LaneMask yes = lanes & lanes_where([&](int lane) { return warp.lanes<u32>(vote)[lane] != 0; });
  if (instruction.mode != BALLOT) {
    const bool holds = instruction.mode == ANY ? yes != 0 : yes == lanes || (instruction.mode == UNIFORM && yes == 0);
    return give_all(warp, instruction, lanes, holds ? 1 : 0);
  }
  const LaneMask undefined = warp.undefined(vote) & lanes;
  const Datum ballot{yes, undefined,
                     undefined != 0 ? origin_of(warp, instruction, vote, first_lane(undefined)) : DEFINED};
  for (const int lane : EachLane(lanes)) write_register(warp, instruction.results[0], lane, ballot);
}

void decode_vote(Decoder& d) {
  d.require_one_of({"sync"});
  const auto mode = d.require_meaning<Vote>({{"all", ALL}, {"any", ANY}, {"uni", UNIFORM}, {"ballot", BALLOT}});
  emit_collective(d, run_vote, d.take_type(), mode, {d.source(1, Type::Pred)});
}

template <Vote Kind>
void run_match(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const Reg key = instruction.sources[0];
  const LaneMask undefined = warp.undefined(key) & lanes;
  const ByteState origin = undefined != 0 ? origin_of(warp, instruction, key, first_lane(undefined)) : DEFINED;
  Lanes<LaneMask> peers{};
  for (const int lane : EachLane(lanes)) {
    peers[lane] = lanes & lanes_where([&](int other) { return warp.get(key, other) == warp.get(key, lane); });
  }
  if (Kind == ALL) {
    const bool same = peers[first_lane(lanes)] == lanes;
    give_all(warp, instruction, lanes, same ? 1 : 0, 1);
    return give_all(warp, instruction, lanes, same ? lanes : 0);
  }
  for (const int lane : EachLane(lanes)) {
    write_register(warp, instruction.results[0], lane,
                   {peers[lane], has_lane(undefined, lane) ? ALL_LANES : undefined, origin});
  }
}

void decode_match(Decoder& d) {
  d.require_one_of({"sync"});
  const auto run = d.require_meaning<Handler>({{"all", run_match<ALL>}, {"any", run_match<ANY>}});
  const Type type = d.take_type();
  // The mode keeps lanes that match keys of different widths from meeting.
  emit_collective(d, run, Type::B32, ptx::is_wide(type) ? 1 : 0, {d.source(1, type)});
}

using Combine = u32 (*)(u32, u32);
constexpr std::array<Combine, 8> REDUCTIONS = {
    [](u32 a, u32 b) { return a + b; },
    [](u32 a, u32 b) { return a & b; },
    [](u32 a, u32 b) { return a | b; },
    [](u32 a, u32 b) { return a ^ b; },
    [](u32 a, u32 b) { return std::min(a, b); },
    [](u32 a, u32 b) { return std::max(a, b); },
    [](u32 a, u32 b) { return static_cast<s32>(a) < static_cast<s32>(b) ? a : b; },
    [](u32 a, u32 b) { return static_cast<s32>(a) > static_cast<s32>(b) ? a : b; },
};

void run_redux(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const u32* values = warp.lanes<u32>(instruction.sources[0]);
  u32 total = values[first_lane(lanes)];
  for (const int lane : EachLane(lanes & (lanes - 1))) total = REDUCTIONS[instruction.mode](total, values[lane]);
  give_all(warp, instruction, lanes, total);
}

void decode_redux(Decoder& d) {
  d.require_one_of({"sync"});
  const int which = d.require_one_of({"add", "and", "or", "xor", "min", "max"});
  const Type type = d.take_type();
  if (ptx::is_float(type) || ptx::size_of(type) != 4) d.refuse();
  emit_collective(d, run_redux, type, which >= 4 && ptx::is_signed(type) ? which + 2 : which, {d.source(1, type)});
}

void run_activemask(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for (const int lane : EachLane(lanes)) write_register(warp, instruction.result, lane, {lanes});
}

void decode_activemask(Decoder& d) {
  const Reg result = d.destination(d.operand(0), d.take_type());
  d.emit(run_activemask).result = result;
}

void run_elect(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  give_all(warp, instruction, lanes, first_lane(lanes));
  for (const int lane : EachLane(lanes))
    write_register(warp, instruction.results[1], lane, {lane == first_lane(lanes) ? 1U : 0});
}

void decode_elect(Decoder& d) {
  d.require_one_of({"sync"});
  emit_collective(d, run_elect, Type::B32, 0, {});
}

constexpr Opcode OPCODES[] = {{"shfl", decode_shuffle}, {"elect", decode_elect}, {"vote", decode_vote},
                              {"match", decode_match},  {"redux", decode_redux}, {"activemask", decode_activemask}};

}  // namespace

std::span<const Opcode> warp_opcodes() { return OPCODES; }

}  // namespace pmpp::emulator
