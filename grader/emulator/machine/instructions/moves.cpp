// Moves, packing, clocks, and addresses between state spaces.
#include "emulator/machine/instructions/access.h"
#include "emulator/machine/instructions/clusters.h"

namespace pmpp::emulator {
namespace {

/// The type of each element when a value of `whole` is split into `count`.
Type part_type(Type whole, std::size_t count) {
  if ((count != 1 && count != 2 && count != 4) || ptx::size_of(whole) < static_cast<int>(count)) Decoder::refuse();
  return *ptx::find_type(ptx::Meaning::Bits, ptx::size_of(whole) / static_cast<int>(count));
}

void pack(Decoder& d, Type type) {
  constexpr auto PLACE = []<class T>(T whole, u32 part, u32 shift) { return whole | T{part} << shift; };
  const auto parts = d.elements(1);
  const Type part = part_type(type, parts.size());
  Reg value = d.resize(d.source(parts[0], part), part, ptx::is_wide(type));
  for (std::size_t i = 1; i < parts.size(); ++i) {
    value = d.apply(for_width(value.wide, [&]<class T> { return vector_op<PLACE, T, T, u32, u32>().bitwise(); }),
                    {value, d.source(parts[i], part), d.constant(8 * i * ptx::size_of(part))});
  }
  d.assign(type, value);
}

void unpack(Decoder& d, Type type) {
  constexpr auto PICK = [](auto whole, u32 shift) { return whole >> shift; };
  const auto parts = d.elements(0);
  const Type part = part_type(type, parts.size());
  const Reg value = d.source(1, type);
  if (parts.size() == 1) return d.assign(parts[0], type, value);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Operation pick = for_width(value.wide, [&]<class T> { return vector_op<PICK, u32, T, u32>().bitwise(); });
    d.assign(parts[i], part, d.apply(pick, {value, d.constant(8 * i * ptx::size_of(part))}));
  }
}

void read_clock(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Machine& machine = warp.launch.machine;
  // A loop that watches the clock is not stuck, and should not take as long here as it asks to wait. But
  // libcu++ reads it between its tests of a barrier, only to choose how long to sleep.
  if (warp.async.awaited.instruction == nullptr) ++machine.version;
  ++machine.side_effects;
  machine.idle_time += 500;
  const bool in_cycles = instruction.statement->operands[1].name.starts_with("%clock");
  const u64 now = machine.clock ? machine.clock(warp, instruction, in_cycles) : machine.now();
  for (const int lane : EachLane(lanes)) warp.set(instruction.result, lane, now >> instruction.mode);
  warp.define(instruction.result, lanes);
}

void move(Decoder& d) {
  const Type type = d.take_type();
  if (d.operand(0).kind == ptx::Operand::Kind::List) return unpack(d, type);
  if (d.operand(1).kind == ptx::Operand::Kind::List) return pack(d, type);
  const std::string& name = d.operand(1).name;
  if (!name.starts_with("%clock") && !name.starts_with("%globaltimer"))
    return d.assign(type, d.raw_source(d.operand(1), type));
  const Reg result = d.destination(d.operand(0), type);
  d.emit(read_clock).result = result;
  d.last().mode = name.ends_with("_hi") ? 32 : 0;
}

void decode_mov(Decoder& d) {
  move(d);
  d.set_family(Family::MoveOrConversion);
}

void decode_cvta(Decoder& d) {
  const bool from_generic = d.take("to");
  const u64 window = window_of(take_space(d));
  const Type type = d.take_type();
  Reg value = d.resize(d.source(1, type), type, true);
  if (window != 0)
    value = d.apply(add_operation(true).bitwise(), {value, d.constant(from_generic ? -window : window, true)});
  d.assign(Type::U64, value);
}

void decode_isspacep(Decoder& d) {
  constexpr auto IS_IN = [](u64 address, u32 space) { return space_of(address) == static_cast<Space>(space); };
  if (d.builder().image().gpu().is_hopper() && d.take_one_of({"shared", "shared::cta"}) >= 0)
    return d.assign(Type::Pred, is_in_own_shared(d, d.source(1, Type::U64)));
  const Reg space = d.constant(static_cast<u32>(take_space(d)));
  d.assign(Type::Pred, d.apply(scalar_op<IS_IN, bool, u64, u32>(), {d.source(1, Type::U64), space}));
}

constexpr Opcode OPCODES[] = {{"mov", decode_mov}, {"cvta", decode_cvta}, {"isspacep", decode_isspacep}};

}  // namespace

std::span<const Opcode> move_opcodes() { return OPCODES; }

Operation pack_halves_operation() {
  return vector_op<[](u16 low, u16 high) { return u32{high} << 16 | low; }, u32, u16, u16>().bitwise();
}

Operation half_operation(bool high) {
  return (high ? vector_op<[](u32 a) { return a / 0x10000; }, u16, u32>()
               : vector_op<[](u32 a) { return a; }, u16, u32>())
      .bitwise();
}

}  // namespace pmpp::emulator
