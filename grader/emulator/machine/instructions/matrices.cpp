// The tensor cores: `mma` and `wmma`. Products are added up in double and rounded once.
#include "emulator/machine/collectives.h"
#include "emulator/machine/instructions/access.h"

namespace pmpp::emulator {
namespace {

using Role = Fragment::Role;

constexpr int MAX_ELEMENTS = 512;

/// Whether the elements of one register lie in one column. m8n32k16 is m32n8k16 with everything transposed.
bool is_transposed(const Fragment& fragment) {
  return fragment.role == Role::B || (fragment.role == Role::Accumulator && fragment.columns == 32);
}

/// The row and column of a lane's element. Lanes come in eight groups of four. A group shares a line, which is a row or
/// in a transposed fragment a column, and each run of elements lies in another tile of eight lines.
std::pair<int, int> place(const Fragment& fragment, int lane, int element) {
  const bool transposed = is_transposed(fragment);
  const int lines = transposed ? fragment.columns : fragment.rows;
  const int run = fragment.role == Role::Accumulator ? 2 : fragment.per_register();
  const int tiles_along = (transposed ? fragment.rows : fragment.columns) / (4 * run);
  // Tiles are taken two at a time where a matrix is the first factor of the hardware's own 16 x 8 product.
  const int stacked = lines > (transposed ? 16 : 8) ? 2 : 1;
  const int tile = element / run;
  const int line = lane / 4 + 8 * (tile % stacked + tile / (stacked * tiles_along) * stacked);
  const int along = lane % 4 * run + element % run + 4 * run * (tile / stacked % tiles_along);
  return transposed ? std::pair(along, line) : std::pair(line, along);
}

/// Calls `visit(lane, register, shift, index in the row-major matrix)` for every element.
template <class Visit>
void for_each_element(const Fragment& fragment, const Visit& visit) {
  for (int element = 0; element < fragment.elements(); ++element) {
    const int shift = element % fragment.per_register() * fragment.element_bytes() * 8;
    // A lane's place is a sum of what its group, its place in the group and the element contribute.
    const auto index = [&](int lane) {
      const auto [row, column] = place(fragment, lane, element);
      return row * fragment.columns + column;
    };
    const int start = index(0);
    const int within_group = index(1) - start;
    const int between_groups = index(4) - start;
    for (int lane = 0; lane < WARP_SIZE; ++lane) {
      visit(lane, element / fragment.per_register(), shift,
            start + lane % 4 * within_group + lane / 4 * between_groups);
    }
  }
}

u64 element_mask(const Fragment& fragment) { return ~u64{0} >> (64 - 8 * fragment.element_bytes()); }

struct Matrix {
  std::array<double, MAX_ELEMENTS> values;
  std::array<ByteState, MAX_ELEMENTS> origins{};  ///< 0 where an element is defined
  bool spoilt = false;
};

void gather(Warp& warp, const Instruction& instruction, const Fragment& fragment, const Reg* regs, Matrix& matrix) {
  for_each_element(fragment, [&](int lane, int reg, int shift, int index) {
    matrix.values[index] = fragment.decode(warp.get(regs[reg], lane) >> shift);
    if (!has_lane(warp.undefined(regs[reg]), lane)) return;
    const Datum datum = read_register(warp, instruction, regs[reg], lane);
    if ((datum.undefined_bits >> shift & element_mask(fragment)) == 0) return;
    matrix.origins[index] = datum.origin;
    matrix.spoilt = true;
  });
}

PMPP_VECTORISED void multiply(Warp& warp, const Instruction& instruction, LaneMask) {
  const Fragment& d_form = instruction.fragments[0];
  const Fragment& a_form = instruction.fragments[1];
  const Fragment& b_form = instruction.fragments[2];
  const Fragment& c_form = instruction.fragments[3];
  Matrix a;
  Matrix b;
  Matrix sum;
  gather(warp, instruction, a_form, instruction.values.data(), a);
  gather(warp, instruction, b_form, &instruction.values[a_form.registers()], b);
  gather(warp, instruction, c_form, &instruction.values[a_form.registers() + b_form.registers()], sum);
  const int n = b_form.columns;
  const int k = a_form.columns;
  for (int row = 0; row < a_form.rows; ++row) {
    for (int i = 0; i < k; ++i) {
      const double factor = a.values[row * k + i];
      for (int column = 0; column < n; ++column)
        sum.values[row * n + column] = std::fma(factor, b.values[i * n + column], sum.values[row * n + column]);
      for (int column = 0; column < n && (a.spoilt || b.spoilt); ++column) {
        ByteState& origin = sum.origins[row * n + column];
        origin = std::max({origin, a.origins[row * k + i], b.origins[i * n + column]});
      }
    }
  }
  const bool saturates = instruction.mode != 0;
  const bool spoilt = a.spoilt || b.spoilt || sum.spoilt;
  for_each_element(d_form, [&](int lane, int reg, int shift, int index) {
    const Reg result = instruction.results[reg];
    const double exact = sum.values[index];
    const u64 bits = d_form.encode(saturates ? std::clamp<double>(exact, INT32_MIN, INT32_MAX) : exact) << shift;
    if (!spoilt) return warp.set(result, lane, shift == 0 ? bits : bits | warp.get(result, lane));
    Datum datum = shift == 0 ? Datum{} : read_register(warp, instruction, result, lane);
    datum.value |= bits;
    if (sum.origins[index] != 0)
      datum = {datum.value, datum.undefined_bits | element_mask(d_form) << shift, sum.origins[index]};
    write_register(warp, result, lane, datum);
  });
  for (const Reg result : instruction.results) warp.define(result, spoilt ? 0 : ALL_LANES);
  warp.launch.machine.executed += instruction.multiply_adds;
}

/// A GPU may move a matrix's lines in pieces of 16 bytes, so `wmma` needs each line to start at a multiple of that.
bool lines_are_aligned(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  MemoryForm piece = instruction.memory;
  piece.size = instruction.fragments[0].element_bytes() == 1 ? 8 : 16;
  const Reg starts = {GATHERED[0].slot, true};
  for (const int line : EachLane(lanes & 3)) {
    Datum address = read_register(warp, instruction, instruction.sources[0], line);
    address.value += line * warp.get(instruction.sources[1], line) * piece.element_size;
    write_register(warp, starts, line, address);
  }
  Regions regions(warp, instruction, piece, starts, instruction.offset, lanes & 3);
  while (regions.next() != nullptr) {
  }
  return regions.faulted() == 0;
}

/// `wmma.load` and `wmma.store`. The second source is the stride, and the mode says whether memory is column-major.
void transfer(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  meet(warp, lanes);
  const Fragment& fragment = instruction.fragments[0];
  const MemoryForm& form = instruction.memory;
  const int bytes = fragment.element_bytes();
  const Reg addresses = {GATHERED[0].slot, true};
  Lanes<std::array<Datum, 16>> loaded{};
  const int elements = lines_are_aligned(warp, instruction, lanes) ? fragment.elements() : 0;
  for (int element = 0; element < elements; element += form.size / bytes) {
    for (const int lane : EachLane(lanes)) {
      auto [major, minor] = place(fragment, lane, element);
      if (instruction.mode != 0) std::swap(major, minor);
      Datum address = read_register(warp, instruction, instruction.sources[0], lane);
      address.value += (major * warp.get(instruction.sources[1], lane) + minor) * bytes;
      write_register(warp, addresses, lane, address);
    }
    const int reg = element / fragment.per_register();
    const int shift = element % fragment.per_register() * bytes * 8;
    Regions regions(warp, instruction, form, addresses, instruction.offset, lanes);
    while (Access* access = regions.next()) {
      for (const int lane : EachLane(access->lanes)) {
        if (form.writes) {
          const Datum datum = read_register(warp, instruction, instruction.values[reg], lane);
          write_memory(*access, lane, 0, form.size,
                       {datum.value >> shift, datum.undefined_bits >> shift, datum.origin});
          continue;
        }
        const Datum datum = read_memory(warp, *access, lane, 0, form.size);
        Datum& whole = loaded[lane][reg];
        whole = {whole.value | datum.value << shift, whole.undefined_bits | datum.undefined_bits << shift,
                 std::max(whole.origin, datum.origin)};
      }
      announce(warp, *access);
    }
  }
  for (std::size_t reg = 0; reg < instruction.results.size(); ++reg) {
    for (const int lane : EachLane(lanes))
      write_register(warp, instruction.results[reg], lane, loaded[lane][reg % fragment.registers()]);
  }
}

struct Shape {
  u8 m, n, k;
};

Shape take_shape(Decoder& d) {
  constexpr Shape SHAPES[] = {{16, 16, 16}, {32, 8, 16}, {8, 32, 16}, {16, 16, 8}, {8, 8, 4},
                              {16, 8, 4},   {16, 8, 8},  {16, 8, 16}, {16, 8, 32}, {8, 8, 16}};
  d.require_one_of({"sync"});
  d.take("aligned");
  return SHAPES[d.require_one_of({"m16n16k16", "m32n8k16", "m8n32k16", "m16n16k8", "m8n8k4", "m16n8k4", "m16n8k8",
                                  "m16n8k16", "m16n8k32", "m8n8k16"})];
}

Fragment make_fragment(Role role, Type type, Shape shape) {
  const Fragment fragment{role, type, role == Role::B ? shape.k : shape.m, role == Role::A ? shape.k : shape.n};
  if (role == Role::Accumulator ? !fragment.can_accumulate()
                                : !fragment.can_multiply() || shape.k < 4 * fragment.per_register())
    Decoder::refuse();
  return fragment;
}

Type register_type(const Fragment& fragment) { return fragment.type == Type::F64 ? Type::B64 : Type::B32; }

std::span<const ptx::Operand> fragment_operands(Decoder& d, std::size_t operand, const Fragment& fragment) {
  if (std::ssize(d.elements(operand)) < fragment.registers()) d.refuse("a fragment has too few registers");
  return d.elements(operand);
}

void append_sources(Decoder& d, std::size_t operand, const Fragment& fragment, std::vector<Reg>& values) {
  for (const ptx::Operand& one : fragment_operands(d, operand, fragment).first(fragment.registers()))
    values.push_back(d.source(one, register_type(fragment)));
}

void add_results(Decoder& d, const Fragment& fragment, Instruction& step) {
  for (const ptx::Operand& one : fragment_operands(d, 0, fragment))
    step.results.push_back(d.destination(one, register_type(fragment)));
}

void decode_multiply(Decoder& d) {
  const Shape shape = take_shape(d);
  d.require_one_of({"row", "col"});
  d.require_one_of({"row", "col"});
  d.take("rn");
  // `wmma` names only the accumulators' types when it multiplies halves.
  const bool four_types = std::ranges::count_if(d.statement().modifiers, [](const std::string& one) {
                            return ptx::parse_type(one).has_value();
                          }) == 4;
  const Fragment result = make_fragment(Role::Accumulator, d.take_type(), shape);
  const Fragment a = make_fragment(Role::A, four_types ? d.take_type() : Type::F16, shape);
  const Fragment b = make_fragment(Role::B, four_types ? d.take_type() : Type::F16, shape);
  const Fragment c = make_fragment(Role::Accumulator, d.take_type(), shape);
  if (ptx::is_float(result.type) != ptx::is_float(a.type) || ptx::is_float(b.type) != ptx::is_float(a.type) ||
      ptx::is_float(c.type) != ptx::is_float(a.type))
    d.refuse();
  std::vector<Reg> values;
  append_sources(d, 1, a, values);
  append_sources(d, 2, b, values);
  append_sources(d, 3, c, values);
  Instruction& step = d.emit(multiply, Flow::Collective);
  step.sources[3] = d.constant(ALL_LANES);
  step.values = values;
  step.fragments = {result, a, b, c};
  step.multiply_adds = shape.m * shape.n * shape.k / WARP_SIZE;
  step.on_tensor_cores = true;
  step.mode = result.type == Type::S32 && d.take("satfinite") ? 1 : 0;
  add_results(d, result, step);
}

void decode_wmma(Decoder& d) {
  if (d.take("mma")) return decode_multiply(d);
  const bool stores = d.require_one_of({"load", "store"}) == 1;
  const auto role =
      d.require_meaning<Role>({{"a", Role::A}, {"b", Role::B}, {"c", Role::Accumulator}, {"d", Role::Accumulator}});
  const Shape shape = take_shape(d);
  const bool by_columns = d.require_one_of({"row", "col"}) == 1;
  const Fragment fragment = make_fragment(role, d.take_type(), shape);
  const bool neighbours_in_memory = by_columns == is_transposed(fragment);
  const auto bytes = static_cast<u8>(fragment.element_bytes());
  const MemoryForm form{.space = take_space(d),
                        .size = static_cast<u8>(neighbours_in_memory ? bytes * fragment.per_register() : bytes),
                        .element_size = bytes,
                        .reads = !stores,
                        .writes = stores};
  const Reg stride =
      d.operand_count() > 2 ? d.source(2, Type::U32) : d.constant(by_columns ? fragment.rows : fragment.columns);
  std::vector<Reg> values;
  if (stores) append_sources(d, 1, fragment, values);
  Instruction& step = emit_access(d, transfer, stores ? 0 : 1, form, Flow::Collective);
  step.sources[1] = stride;
  step.sources[3] = d.constant(ALL_LANES);
  step.values = values;
  step.fragments = {fragment};
  step.mode = by_columns ? 1 : 0;
  if (!stores) add_results(d, fragment, step);
}

constexpr Opcode OPCODES[] = {{"mma", decode_multiply}, {"wmma", decode_wmma}};

}  // namespace

std::span<const Opcode> matrix_opcodes() { return OPCODES; }

}  // namespace pmpp::emulator
