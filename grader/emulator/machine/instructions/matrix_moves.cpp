// Moves 8 x 8 matrices of 16-bit elements: `ldmatrix`, `stmatrix` and `movmatrix`.
#include "emulator/machine/collectives.h"
#include "emulator/machine/instructions/access.h"

namespace pmpp::emulator {
namespace {

Datum join_halves(const Datum& low, const Datum& high) {
  return {low.value | high.value << 16, low.undefined_bits | high.undefined_bits << 16,
          std::max(low.origin, high.origin)};
}

/// Eight lanes give the rows of each 8 x 8 matrix of 16-bit elements. The mode says whether to transpose.
void load_matrices(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  meet(warp, lanes);
  const int rows = 8 * static_cast<int>(instruction.results.size());
  Lanes<std::array<Datum, 8>> cells{};
  Regions regions(warp, instruction, lanes & ALL_LANES >> (WARP_SIZE - rows));
  while (const Access* access = regions.next()) {
    for (const int row : EachLane(access->lanes)) {
      for (int column = 0; column < 8; ++column) cells[row][column] = read_memory(warp, *access, row, 2 * column, 2);
    }
    announce(warp, *access);
  }
  for (int first = 0; first < rows; first += 8) {
    for (const int lane : EachLane(lanes)) {
      const auto cell = [&](int i) {
        return instruction.mode != 0 ? cells[first + lane % 4 * 2 + i][lane / 4]
                                     : cells[first + lane / 4][lane % 4 * 2 + i];
      };
      write_register(warp, instruction.results[first / 8], lane, join_halves(cell(0), cell(1)));
    }
  }
}

/// `movmatrix`: transposes an 8 x 8 matrix of 16-bit elements.
void transpose_matrix(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Lanes<Datum> pairs{};
  for (const int lane : EachLane(lanes)) pairs[lane] = read_register(warp, instruction, instruction.sources[0], lane);
  for (const int lane : EachLane(lanes)) {
    const auto cell = [&](int i) {
      const Datum& pair = pairs[(lane % 4 * 2 + i) * 4 + lane / 8];
      const int shift = lane / 4 % 2 * 16;
      return Datum{pair.value >> shift & 0xffff, pair.undefined_bits >> shift & 0xffff, pair.origin};
    };
    write_register(warp, instruction.results[0], lane, join_halves(cell(0), cell(1)));
  }
}

/// The reverse of `load_matrices`.
void store_matrices(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  meet(warp, lanes);
  const int rows = 8 * static_cast<int>(instruction.values.size());
  Regions regions(warp, instruction, lanes & ALL_LANES >> (WARP_SIZE - rows));
  while (Access* access = regions.next()) {
    for (const int row : EachLane(access->lanes)) {
      for (int column = 0; column < 8; ++column) {
        const auto [line, along] = instruction.mode != 0 ? std::pair(column, row % 8) : std::pair(row % 8, column);
        const Datum pair = read_register(warp, instruction, instruction.values[row / 8], line * 4 + along / 2);
        const int shift = along % 2 * 16;
        write_memory(*access, row, 2 * column, 2,
                     {pair.value >> shift, pair.undefined_bits >> shift & 0xffff, pair.origin});
      }
    }
    announce(warp, *access);
  }
}

void decode_ldmatrix(Decoder& d) {
  for (const char* modifier : {"sync", "aligned", "m8n8", "b16"}) d.require_one_of({modifier});
  if (d.elements(0).size() != 1U << d.require_one_of({"x1", "x2", "x4"})) d.refuse();
  Instruction& step = emit_access(
      d, load_matrices, 1, {.space = take_space(d), .size = 16, .element_size = 2, .reads = true}, Flow::Collective);
  step.sources[3] = d.constant(ALL_LANES);
  step.mode = d.take("trans") ? 1 : 0;
  for (const ptx::Operand& one : d.elements(0)) step.results.push_back(d.destination(one, Type::B32));
}

void decode_movmatrix(Decoder& d) {
  for (const char* modifier : {"sync", "aligned", "m8n8", "trans", "b16"}) d.require_one_of({modifier});
  const Reg source = d.source(1, Type::B32);
  Instruction& step = d.emit(transpose_matrix, Flow::Collective);
  step.sources[0] = source;
  step.sources[3] = d.constant(ALL_LANES);
  step.results = {d.destination(d.operand(0), Type::B32)};
}

void decode_stmatrix(Decoder& d) {
  for (const char* modifier : {"sync", "aligned", "m8n8", "b16"}) d.require_one_of({modifier});
  if (d.elements(1).size() != 1U << d.require_one_of({"x1", "x2", "x4"})) d.refuse();
  std::vector<Reg> values;
  for (const ptx::Operand& one : d.elements(1)) values.push_back(d.source(one, Type::B32));
  Instruction& step = emit_access(
      d, store_matrices, 0, {.space = take_space(d), .size = 16, .element_size = 2, .writes = true}, Flow::Collective);
  step.sources[3] = d.constant(ALL_LANES);
  step.values = values;
  step.mode = d.take("trans") ? 1 : 0;
}

constexpr Opcode OPCODES[] = {
    {"ldmatrix", decode_ldmatrix}, {"stmatrix", decode_stmatrix}, {"movmatrix", decode_movmatrix}};

}  // namespace

std::span<const Opcode> matrix_move_opcodes() { return OPCODES; }

}  // namespace pmpp::emulator
