// Atomics and fences. Lanes take their turns lowest first.
#include "emulator/machine/instructions/access.h"
#include "emulator/machine/instructions/floats.h"

namespace pmpp::emulator {
namespace {

/// From the old value, the operands and the space, to the new value.
using Update = u64 (*)(u64, u64, u64, Space);

u64 add_floats(u64 old, u64 operand, u64, Space space) {
  const auto a = std::bit_cast<float>(static_cast<u32>(old));
  const auto b = std::bit_cast<float>(static_cast<u32>(operand));
  // The unit that serves global atomics has no subnormals.
  return std::bit_cast<u32>(canonical(space == Space::Shared ? a + b : flushed(flushed(a) + flushed(b))));
}

template <auto Widen, auto Narrow>
u64 add_halves(u64 old, u64 operand, u64, Space) {
  const auto sum = [&](int shift) {
    return u64{Narrow(Widen(static_cast<u16>(old >> shift)) + Widen(static_cast<u16>(operand >> shift)))} << shift;
  };
  return sum(0) | sum(16);
}

template <class T, bool Largest>
u64 extreme(u64 old, u64 operand, u64, Space) {
  return (static_cast<T>(old) < static_cast<T>(operand)) == Largest ? operand : old;
}

struct Row {
  std::string_view name;
  std::optional<Type> type;  ///< absent for any integer type that no earlier row names
  Update update;
};

constexpr Row ROWS[] = {
    {"add", Type::F32, add_floats},
    {"add", Type::F64,
     [](u64 old, u64 b, u64, Space) {
       return std::bit_cast<u64>(std::bit_cast<double>(old) + std::bit_cast<double>(b));
     }},
    {"add", Type::F16, add_halves<half_to_float, float_to_half>},
    {"add", Type::Bf16, add_halves<bf16_to_float, float_to_bf16>},
    {"add", {}, [](u64 old, u64 b, u64, Space) { return old + b; }},
    {"min", Type::S32, extreme<s32, false>},
    {"min", Type::S64, extreme<s64, false>},
    {"min", {}, extreme<u64, false>},
    {"max", Type::S32, extreme<s32, true>},
    {"max", Type::S64, extreme<s64, true>},
    {"max", {}, extreme<u64, true>},
    {"inc", {}, [](u64 old, u64 b, u64, Space) { return old >= b ? 0 : old + 1; }},
    {"dec", {}, [](u64 old, u64 b, u64, Space) { return old == 0 || old > b ? b : old - 1; }},
    {"and", {}, [](u64 old, u64 b, u64, Space) { return old & b; }},
    {"or", {}, [](u64 old, u64 b, u64, Space) { return old | b; }},
    {"xor", {}, [](u64 old, u64 b, u64, Space) { return old ^ b; }},
    {"exch", {}, [](u64, u64 b, u64, Space) { return b; }},
    {"cas", {}, [](u64 old, u64 expected, u64 wanted, Space) { return old == expected ? wanted : old; }},
};

template <class T, class Apply>
void update_defined(Warp& warp, Access& access, const Apply& apply) {
  const Instruction& instruction = access.instruction;
  const Space space = access.region->space;
  const Stored<T>* const b = warp.lanes<Stored<T>>(instruction.sources[1]);
  const Stored<T>* const c = warp.lanes<Stored<T>>(instruction.sources[2]);
  u8* const data = access.region->data.get();
  alignas(32) Lanes<Stored<T>> olds{};
  LaneMask changed = 0;
  const auto update = [&](int lane, T& cell) {
    const T old = cell;
    const auto updated = static_cast<T>(apply(old, b[lane], c[lane], space));
    cell = updated;
    changed |= LANE_BIT[lane] & -u32{updated != old};
    olds[lane] = old;
  };
  if (access.stride.is_row_of(sizeof(T))) {
    alignas(32) Lanes<T> row;
    copy_vectors<sizeof row>(row.data(), data + access.stride.first);
    for (int lane = 0; lane < WARP_SIZE; ++lane) update(lane, row[lane]);
    copy_vectors<sizeof row>(data + access.stride.first, row.data());
  } else {
    for (const int lane : EachLane(access.lanes)) update(lane, *reinterpret_cast<T*>(data + access.offsets[lane]));
  }
  access.changed = changed;
  write_lanes(warp.lanes<Stored<T>>(instruction.result), olds, access.lanes);
  warp.define(instruction.result, access.lanes);
}

/// The commonest update is worth inlining, and the others go through their row.
PMPP_VECTORISED void add_defined_floats(Warp& warp, Access& access) {
  update_defined<u32>(warp, access, [](u64 old, u64 b, u64 c, Space space) { return add_floats(old, b, c, space); });
}

[[gnu::noinline]] void update_any(Warp& warp, Access& access) {
  const Instruction& instruction = access.instruction;
  const Row& row = ROWS[instruction.mode];
  const int size = instruction.memory.size;
  const bool bitwise = row.name == "and" || row.name == "or" || row.name == "xor";
  for (const int lane : EachLane(access.lanes)) {
    const Datum old = read_memory(warp, access, lane, 0, size);
    const Datum b = read_register(warp, instruction, instruction.sources[1], lane);
    const Datum c = read_register(warp, instruction, instruction.sources[2], lane);
    Datum updated{.value = row.update(old.value, b.value, c.value, access.region->space)};
    for (const Datum& part : {c, b, row.name == "exch" ? b : old}) {
      if (part.undefined_bits == 0) continue;
      updated.undefined_bits |= bitwise ? part.undefined_bits : ~u64{0};
      updated.origin = part.origin;
    }
    write_memory(access, lane, 0, size, updated);
    write_register(warp, instruction.result, lane, old);
  }
}

template <class T>
void run_atomic(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Regions regions(warp, instruction, lanes);
  while (Access* access = regions.next()) {
    const LaneMask undefined = warp.undefined(instruction.sources[1]) | warp.undefined(instruction.sources[2]);
    const Update update = ROWS[instruction.mode].update;
    if (access->region->undefined != 0 || (undefined & access->lanes) != 0) {
      update_any(warp, *access);
    } else if (update == add_floats) {
      add_defined_floats(warp, *access);
    } else {
      update_defined<T>(warp, *access, update);
    }
    announce(warp, *access);
  }
  for (const int lane : EachLane(regions.faulted())) write_register(warp, instruction.result, lane, {});
}

template <bool HasResult>
void decode_atomic(Decoder& d) {
  const std::size_t elements = 1U << (d.take_one_of({"v2", "v4", "v8"}) + 1);
  const Type type = d.take_type();
  const auto size = static_cast<u8>(ptx::size_of(type));
  MemoryForm form{.space = take_space(d),
                  .size = size,
                  .element_size = size,
                  .reads = true,
                  .writes = true,
                  .strong = true,
                  .result_used = HasResult};
  take_ordering(d, form);
  d.take("noftz");
  const Row* row = std::ranges::find_if(ROWS, [&](const Row& one) {
    return (one.type ? *one.type == element_type(type) : !ptx::is_float(type)) && d.take(one.name);
  });
  if (row == std::end(ROWS) || size < 2) d.refuse();
  const std::size_t address = HasResult ? 1 : 0;
  if (d.elements(address + 1).size() != elements || (HasResult && d.elements(0).size() != elements)) d.refuse();
  // Each element of a vector is an atomic of its own.
  for (std::size_t i = 0; i < elements; ++i) {
    const Reg b = d.source(d.elements(address + 1)[i], type);
    const Reg c = row->name == "cas" ? d.source(address + 2, type) : d.constant(0);
    const Reg result = HasResult ? d.destination(d.elements(0)[i], type) : d.builder().temporary(ptx::is_wide(type));
    Instruction& step = emit_access(d,
                                    size == 2   ? run_atomic<u16>
                                    : size == 4 ? run_atomic<u32>
                                                : run_atomic<u64>,
                                    address, form);
    step.offset += static_cast<s64>(i * size);
    step.sources[1] = b;
    step.sources[2] = c;
    step.result = result;
    step.mode = static_cast<u32>(row - ROWS);
    if (row->name == "add") step.family = Family::AtomicAdd;
    if (row->name == "cas") step.family = Family::CompareAndSwap;
    step.text = "atom." + std::string(row->name);
  }
}

void run_fence(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for (Observer* observer : warp.launch.machine.observers) observer->on_fence(warp, lanes, instruction.memory.scope);
}

void run_proxy_fence(Warp& warp, const Instruction&, LaneMask lanes) {
  for (Observer* observer : warp.launch.machine.observers) observer->on_proxy_fence(warp, lanes);
}

/// Only that between ordinary and asynchronous accesses to shared memory is looked for.
void decode_proxy_fence(Decoder& d) {
  if (!d.take_prefixed("async").empty() && !d.take("global")) d.emit(run_proxy_fence);
  while (!d.take_prefixed("").empty()) {
  }
}

void decode_fence(Decoder& d) {
  if (d.take("proxy")) return decode_proxy_fence(d);
  d.take_one_of({"sc", "acq_rel", "acquire", "release"});
  // A fence that is only for some accesses counts for all.
  d.take("mbarrier_init");
  d.take_prefixed("sync_restrict");
  d.emit(run_fence).memory.scope = d.require_meaning<Scope>({{"cta", Scope::Block},
                                                             {"cluster", Scope::Device},
                                                             {"gl", Scope::Device},
                                                             {"gpu", Scope::Device},
                                                             {"sys", Scope::Device}});
  d.builder().program().signals = true;
}

constexpr Opcode OPCODES[] = {
    {"atom", decode_atomic<true>}, {"red", decode_atomic<false>}, {"membar", decode_fence}, {"fence", decode_fence}};

}  // namespace

std::span<const Opcode> atomic_opcodes() { return OPCODES; }

}  // namespace pmpp::emulator
