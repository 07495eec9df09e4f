// `wgmma`: four warps multiply together. Each computes its own 16 rows when it gets there, in double, and rounds once.
#include <charconv>

#include "emulator/machine/collectives.h"
#include "emulator/machine/instructions/access.h"
#include "emulator/machine/instructions/waiting.h"
#include "emulator/machine/instructions/warpgroup_operands.h"
#include "emulator/machine/undefined.h"

namespace pmpp::emulator {
namespace {

constexpr u32 WARPGROUP = 4;
/// The values are the old sums, and then `a` if it is in registers.
enum ProductSource : u8 { B, A, KEEPS, LANES };
/// Bits of Instruction::mode.
enum ProductMode : u8 { TRANSPOSES_A = 1, TRANSPOSES_B = 2, NEGATES = 4, SATURATES = 8 };

Signal products_of(const Warp& warp, u32 groups) {
  return {Signal::Kind::Products, &warp.block, warp.index / WARPGROUP, groups};
}

struct Sums {
  Fragment form;
  int columns = 0;
  std::array<double, std::size_t{PRODUCT_ROWS} * MOST_PRODUCT_COLUMNS> values;

  /// Each pair of a lane's elements lies side by side. The pairs go from its upper row to its lower, and then on.
  int index_of(int lane, int element) const {
    return (lane / 4 + element / 2 % 2 * 8) * columns + element / 4 * 8 + lane % 4 * 2 + element % 2;
  }
};

void gather(Warp& warp, const Instruction& instruction, Sums& sums) {
  const int run = sums.form.per_register();
  for (int element = 0; element < sums.columns / 2; ++element) {
    const u32* words = warp.lanes<u32>(instruction.values[element / run]);
    for (int lane = 0; lane < WARP_SIZE; ++lane)
      sums.values[sums.index_of(lane, element)] = sums.form.decode(words[lane] >> element % run * 16);
  }
}

void scatter(Warp& warp, const Instruction& instruction, const Sums& sums) {
  const int run = sums.form.per_register();
  const bool saturates = (instruction.mode & SATURATES) != 0;
  for (int element = 0; element < sums.columns / 2; ++element) {
    u32* words = warp.lanes<u32>(instruction.results[element / run]);
    for (int lane = 0; lane < WARP_SIZE; ++lane) {
      const double exact = sums.values[sums.index_of(lane, element)];
      const auto bits =
          static_cast<u32>(sums.form.encode(saturates ? std::clamp<double>(exact, INT32_MIN, INT32_MAX) : exact));
      words[lane] = element % run == 0 ? bits : words[lane] | bits << 16;
    }
  }
}

/// A sum is undefined if its old value counted and was, or if anything in its row of `a` or its column of `b` is.
void pass_on_undefined(Warp& warp, const Instruction& instruction, const Sums& sums, const Factor& a, const Factor& b,
                       bool keeps) {
  const int run = sums.form.per_register();
  for (int reg = 0; reg < std::ssize(instruction.results); ++reg) {
    const Reg result = instruction.results[reg];
    for (const int lane : EachLane(keeps ? warp.undefined(result) : 0))
      set_undefined_bits(warp, result, lane, all_bits(result), origin_of(warp, instruction, result, lane));
    if (!keeps) warp.define(result, ALL_LANES);
    for (int lane = 0; lane < WARP_SIZE && (a.is_spoilt || b.is_spoilt); ++lane) {
      const int index = sums.index_of(lane, reg * run);
      const int column = index % sums.columns;
      const ByteState origin =
          std::max({a.origins[index / sums.columns], b.origins[column], b.origins[column + run - 1]});
      if (origin != 0) set_undefined_bits(warp, result, lane, all_bits(result), origin);
    }
  }
}

/// The product of two floats is exact in double.
PMPP_VECTORISED void add_products(const Factor& a, const Factor& b, double sign, Sums& sums) {
  const int columns = sums.columns;
  for (int row = 0; row < PRODUCT_ROWS; ++row) {
    double* __restrict line = &sums.values[static_cast<std::size_t>(row) * columns];
    for (int k = 0; k < a.depth(); k += 4) {
      const auto factor = [&](int i) { return sign * a.values[(k + i) * PRODUCT_ROWS + row]; };
      const std::array factors = {factor(0), factor(1), factor(2), factor(3)};
      const float* others = &b.values[static_cast<std::size_t>(k) * columns];
      for (int column = 0; column < columns; ++column) {
        line[column] += factors[0] * others[column] + factors[1] * others[columns + column] +
                        factors[2] * others[2 * columns + column] + factors[3] * others[3 * columns + column];
      }
    }
  }
}

void multiply_in_warpgroup(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (lanes != ALL_LANES || round_up(warp.index + 1, WARPGROUP) > warp.block.warps.size())
    refuse_async(warp, first_lane(lanes), instruction, Fault::Kind::Trap, "runs wgmma with fewer than 128 threads");
  meet(warp, lanes);
  for (const Reg reg : instruction.sources) {
    if (warp.undefined(reg) != 0)
      report_undefined(warp, instruction, reg, warp.undefined(reg), Fault::Kind::UndefinedAddress);
  }
  Sums sums;
  sums.form = instruction.fragments[0];
  sums.columns = 2 * sums.form.per_register() * static_cast<int>(instruction.results.size());
  Factor a(instruction.fragments[1].type, PRODUCT_ROWS);
  Factor b(instruction.fragments[2].type, sums.columns);
  const Signal done = products_of(warp, warp.async.product_groups + 1);
  const auto given = [&](ProductSource source) { return warp.get(instruction.sources[source], 0); };
  if (instruction.values.size() > instruction.results.size()) {
    read_held(warp, instruction, std::span(instruction.values).subspan(instruction.results.size()), a);
  } else {
    read_described(warp, instruction, given(A), static_cast<int>(warp.index % WARPGROUP) * PRODUCT_ROWS,
                   (instruction.mode & TRANSPOSES_A) != 0, done, a);
  }
  read_described(warp, instruction, given(B), 0, (instruction.mode & TRANSPOSES_B) != 0, done, b);

  const bool keeps = given(KEEPS) != 0;
  if (keeps) {
    gather(warp, instruction, sums);
  } else {
    std::fill_n(sums.values.begin(), PRODUCT_ROWS * sums.columns, 0.0);
  }
  add_products(a, b, (instruction.mode & NEGATES) != 0 ? -1 : 1, sums);
  scatter(warp, instruction, sums);
  pass_on_undefined(warp, instruction, sums, a, b, keeps);
  warp.launch.machine.executed += instruction.multiply_adds / 8;
}

void commit_products(Warp& warp, const Instruction&, LaneMask lanes) {
  release(warp, lanes, products_of(warp, ++warp.async.product_groups));
}

/// A group is the warpgroup's, so it has ended only when all four warps have had their part in it.
void wait_for_products(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const u32 wanted = warp.async.product_groups - std::min(warp.async.product_groups, instruction.mode);
  const std::size_t first = warp.index - warp.index % WARPGROUP;
  bool has_ended = true;
  for (std::size_t other = first; other < std::min(first + WARPGROUP, warp.block.warps.size()); ++other)
    has_ended &= warp.block.warps[other].async.product_groups >= wanted;
  if (has_ended && wanted != 0) acquire(warp, lanes, products_of(warp, wanted));
  hold_up(warp, instruction, lanes, has_ended ? 0 : lanes);
}

Instruction& emit_for_whole_warp(Decoder& d, Handler run) {
  Instruction& step = d.emit(run, Flow::Collective);
  step.sources[LANES] = d.constant(ALL_LANES);
  return step;
}

int take_columns(Decoder& d) {
  const std::string shape = d.take_prefixed("m64n");
  int columns = 0;
  if (!shape.empty()) std::from_chars(shape.data() + 4, shape.data() + shape.size(), columns);
  if (columns < 8 || columns > MOST_PRODUCT_COLUMNS || columns % 8 != 0) d.refuse();
  return columns;
}

/// What follows whether to keep the old sums: for floats, the signs of both factors, and for those of 16 bits whether
/// each that is in shared memory is transposed.
u32 take_mode(Decoder& d, Type factor, bool holds_a) {
  if (!ptx::is_float(factor)) return d.take("satfinite") ? SATURATES : 0;
  const u32 sign = (d.operand(4).value < 0) != (d.operand(5).value < 0) ? NEGATES : 0;
  if (ptx::size_of(factor) != 2) return sign;
  return sign | (!holds_a && d.operand(6).value != 0 ? TRANSPOSES_A : 0) |
         (d.operand(holds_a ? 6 : 7).value != 0 ? TRANSPOSES_B : 0);
}

void decode_product(Decoder& d) {
  const int columns = take_columns(d);
  const Fragment sum{.type = d.take_type()};
  const Fragment a{.type = d.take_type()};
  const Fragment b{.type = d.take_type()};
  const bool holds_a = d.operand(1).kind == ptx::Operand::Kind::List;
  if (!sum.can_accumulate() || sum.type == Type::F64 || !a.can_multiply() || !b.can_multiply() || a.type == Type::F64 ||
      a.element_bytes() != b.element_bytes() || ptx::is_float(sum.type) != ptx::is_float(a.type) ||
      ptx::is_float(a.type) != ptx::is_float(b.type) || std::ssize(d.elements(0)) * sum.per_register() * 2 != columns ||
      (holds_a && d.elements(1).size() != 4))
    d.refuse();
  std::vector<Reg> results;
  for (const ptx::Operand& one : d.elements(0)) {
    const std::optional<Reg> reg = d.names().find_register(one.name, d.statement().scope);
    if (!reg || reg->wide) d.refuse("its sums are not registers");
    results.push_back(*reg);
  }
  std::vector<Reg> values = results;
  for (const ptx::Operand& one : d.elements(1).first(holds_a ? 4 : 0)) values.push_back(d.source(one, Type::B32));
  const std::array sources = {d.source(2, Type::B64), holds_a ? Reg() : d.source(1, Type::B64),
                              d.source(3, Type::Pred)};

  Instruction& step = emit_for_whole_warp(d, multiply_in_warpgroup);
  std::ranges::copy(sources, step.sources.begin());
  step.values = values;
  step.results = results;
  step.fragments = {sum, a, b};
  step.mode = take_mode(d, a.type, holds_a);
  step.multiply_adds = PRODUCT_ROWS * columns * (PRODUCT_DEPTH_BYTES / a.element_bytes()) / WARP_SIZE;
  step.on_tensor_cores = true;
  step.family = Family::WarpgroupProduct;
}

void decode_wgmma(Decoder& d) {
  d.take("sync");
  d.take("aligned");
  d.builder().program().signals = d.builder().program().works_asynchronously = true;
  if (d.take("mma_async")) return decode_product(d);
  if (d.take("wait_group")) {
    emit_for_whole_warp(d, nullptr);
    emit_wait(d, wait_for_products).mode = static_cast<u16>(d.operand(0).value);
  } else {
    emit_for_whole_warp(d, d.require_meaning<Handler>({{"fence", nullptr}, {"commit_group", commit_products}}));
  }
}

/// Registers are not counted here, so none need be handed over.
void decode_setmaxnreg(Decoder& d) {
  for (const char* modifier : {"sync", "aligned", "u32"}) d.take(modifier);
  d.require_one_of({"inc", "dec"});
}

constexpr Opcode OPCODES[] = {{"wgmma", decode_wgmma}, {"setmaxnreg", decode_setmaxnreg}};

}  // namespace

std::span<const Opcode> warpgroup_opcodes() { return OPCODES; }

}  // namespace pmpp::emulator
