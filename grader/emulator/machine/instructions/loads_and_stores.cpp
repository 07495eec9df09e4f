// `ld` and `st`. Each has a fast path for when every byte involved is defined, or is about to be.
#include <utility>

#include "emulator/machine/instructions/access.h"
#include "emulator/machine/undefined.h"

namespace pmpp::emulator {
namespace {

template <class T>
constexpr auto ALL_DEFINED = static_cast<std::make_unsigned_t<T>>(0x0101010101010101);

/// As a register holds it: a signed byte fills the rest with its sign.
template <class T>
Stored<T> read_extended(const u8* bytes) {
  return static_cast<Stored<T>>(read_unaligned<T>(bytes));  // NOLINT(bugprone-signed-char-misuse)
}

template <class T>
bool all_defined(const Access& access, std::size_t skip) {
  const Region& region = *access.region;
  if (region.undefined == 0) return true;
  if (region.is_written_in_order && region.is_known_defined(u64{std::ranges::max(access.offsets)} + skip + sizeof(T)))
    return true;
  using Bits = std::make_unsigned_t<T>;
  Bits stray = 0;
  // Idle lanes of a local access point into their own frames, which may well be unwritten.
  for (const int lane : EachLane(access.lanes))
    stray |= read_unaligned<Bits>(region.states() + access.offsets[lane] + skip) ^ ALL_DEFINED<T>;
  return stray == 0;
}

template <class T>
[[gnu::noinline]] void mark_undefined_lanes(Warp& warp, const Access& access, Reg result, int skip) {
  for (const int lane : EachLane(access.lanes)) {
    const Datum datum = read_memory(warp, access, lane, skip, sizeof(T));
    set_undefined_bits(warp, result, lane, static_cast<u64>(static_cast<T>(datum.undefined_bits)), datum.origin);
  }
}

[[gnu::noinline]] void zero_results(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for (const Reg result : instruction.results) {
    for (const int lane : EachLane(lanes)) write_register(warp, result, lane, {});
  }
}

template <class T>
void gather(Stored<T>* __restrict to, const u8* __restrict data, const Access& access) {
  const Stride& stride = access.stride;
  if (stride.holds && (stride.step == 0 || stride.step == sizeof(T))) {
    for (const u8* half : {data + stride.first, data + stride.first + stride.half_step}) {
      if (stride.step == 0) {
        std::fill_n(to, Stride::HALF, read_extended<T>(half));
      } else if (sizeof(T) == sizeof(Stored<T>)) {
        copy_vectors<Stride::HALF * sizeof(Stored<T>)>(to, half);
      } else {
        for (int lane = 0; lane < Stride::HALF; ++lane) to[lane] = read_extended<T>(half + lane * sizeof(T));
      }
      to += Stride::HALF;
    }
    return;
  }
  alignas(32) Lanes<Stored<T>> values;
  for (int lane = 0; lane < WARP_SIZE; ++lane) values[lane] = read_extended<T>(data + access.offsets[lane]);
  write_lanes(to, values, access.lanes);
}

template <class T>
[[gnu::noinline]] PMPP_VECTORISED void load(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Regions regions(warp, instruction, lanes);
  while (const Access* access = regions.next()) {
    int skip = 0;
    for (const Reg result : instruction.results) {
      gather<T>(warp.lanes<Stored<T>>(result), access->region->data.get() + skip, *access);
      warp.define(result, access->lanes);
      if (!all_defined<T>(*access, skip)) mark_undefined_lanes<T>(warp, *access, result, skip);
      skip += sizeof(T);
    }
    announce(warp, *access);
    if (instruction.habit != 0 && access->lanes == ALL_LANES && warp.block.cluster.empty()) {
      if (std::optional<Habit>& habit = warp.habits[instruction.habit - 1]; !habit) habit.emplace(Habit{0, *access});
    }
  }
  if (regions.faulted() != 0) zero_results(warp, instruction, regions.faulted());
}

template <class T>
PMPP_VECTORISED void load_by_habit(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (lanes != ALL_LANES) return load<T>(warp, instruction, lanes);
  std::optional<Habit>& habit = warp.habits[instruction.habit - 1];
  if (!habit || (habit->access.region->undefined | warp.undefined(instruction.sources[0])) != 0)
    return load<T>(warp, instruction, lanes);
  ++habit->repeats;
  const u8* data = habit->access.region->data.get();
  for (const Reg result : instruction.results) {
    gather<T>(warp.lanes<Stored<T>>(result), std::exchange(data, data + sizeof(T)), habit->access);
    warp.validity[result.slot].undefined = 0;
  }
  for (Observer* observer : warp.block.hearing_habits) observer->on_access(habit->access);
}

/// A kernel's argument, whose place was checked when it was decoded.
template <class T>
PMPP_VECTORISED void load_argument(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const u8* data = warp.launch.parameters->data.get() + instruction.offset;
  for (const Reg result : instruction.results) {
    alignas(32) Lanes<Stored<T>> values;
    values.fill(read_extended<T>(data));
    write_lanes(warp.lanes<Stored<T>>(result), values, lanes);
    warp.define(result, lanes);
    data += sizeof(T);
  }
}

/// If these lanes write the next bytes of an array that is being written in order, they are marked as defined.
bool carries_on_in_order(const Warp& warp, Access& access) {
  Region& region = *access.region;
  if (!region.is_written_in_order || region.undefined == 0 || (access.lanes & (access.lanes + 1)) != 0) return false;
  const u32 size = access.form->size;
  const auto next = static_cast<u32>(region.size - region.undefined);
  LaneMask astray = lanes_where([&](int lane) { return access.offsets[lane] != next + lane * size; });
  for (const Reg value : access.instruction.values) astray |= warp.undefined(value);
  if ((astray & access.lanes) != 0) return false;
  region.undefined -= u64{size} * lane_count(access.lanes);
  access.changed = access.lanes;
  return true;
}

/// Stores a whole warp's values side by side, if those bytes are all defined already or all unwritten.
template <class T>
bool store_row(Access& access, const Stored<T>* values) {
  constexpr u64 BYTES = WARP_SIZE * sizeof(T);
  static constexpr std::array<ByteState, BYTES> FRESH{};
  Region& region = *access.region;
  const u32 first = access.stride.first;
  if (sizeof(T) != sizeof(Stored<T>) || !access.stride.is_row_of(sizeof(T))) return false;
  const T* const old = reinterpret_cast<const T*>(region.data.get() + first);
  if (!region.is_known_defined(first + BYTES)) {
    if (std::memcmp(region.states() + first, FRESH.data(), BYTES) != 0) return false;
    std::memset(region.states() + first, DEFINED, BYTES);
    region.undefined -= BYTES;
    access.changed = ALL_LANES;
  } else if (access.changed != ALL_LANES) {
    access.changed = lanes_where([&](int lane) { return old[lane] != values[lane]; });
  }
  copy_vectors<BYTES>(region.data.get() + first, values);
  return true;
}

template <class T>
void store_defined(Access& access, const Stored<T>* values, int skip, bool is_marked) {
  if (store_row<T>(access, values)) return;
  Region& region = *access.region;
  u8* data = region.data.get() + skip;
  LaneMask changed = 0;
  for (const int lane : EachLane(access.lanes)) {
    const auto value = static_cast<T>(values[lane]);
    changed |= read_unaligned<T>(data + access.offsets[lane]) != value ? LANE_BIT[lane] : 0;
    std::memcpy(data + access.offsets[lane], &value, sizeof value);
  }
  if (region.undefined != 0 && !is_marked) {
    u8* states = region.states() + skip;
    u64 defined = 0;
    for (const int lane : EachLane(access.lanes)) {
      u8* own = states + access.offsets[lane];
      const T before = read_unaligned<T>(own);
      if (before == ALL_DEFINED<T>) continue;
      defined += sizeof(T) - (before == 0 ? 0 : std::count(own, own + sizeof(T), DEFINED));
      std::memcpy(own, &ALL_DEFINED<T>, sizeof(T));
      changed |= LANE_BIT[lane];
    }
    region.undefined -= defined;
  }
  access.changed |= changed;
}

template <class T>
PMPP_VECTORISED void store(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Regions regions(warp, instruction, lanes);
  while (Access* access = regions.next()) {
    for (const int lane : EachLane(warp.launch.program.tested_loads.empty() ? 0 : access->lanes))
      warp.replaced[lane] = read_unaligned<T>(access->region->data.get() + access->offsets[lane]);
    const bool is_marked = carries_on_in_order(warp, *access);
    int skip = 0;
    for (const Reg value : instruction.values) {
      if ((warp.undefined(value) & access->lanes) == 0) {
        store_defined<T>(*access, warp.lanes<Stored<T>>(value), skip, is_marked);
      } else {
        for (const int lane : EachLane(access->lanes))
          write_memory(*access, lane, skip, sizeof(T), read_register(warp, instruction, value, lane));
      }
      skip += sizeof(T);
    }
    announce(warp, *access);
  }
}

/// Calls `pick.operator()<T>()` with an unsigned type of this many bytes.
template <class Pick>
Handler for_size(int size, const Pick& pick) {
  if (size <= 2) return size == 1 ? pick.template operator()<u8>() : pick.template operator()<u16>();
  return size == 4 ? pick.template operator()<u32>() : pick.template operator()<u64>();
}

MemoryForm take_form(Decoder& d, Type type, std::size_t elements) {
  MemoryForm form{.space = take_space(d)};
  take_ordering(d, form);
  if (elements != 1U << (d.take_one_of({"v2", "v4"}) + 1) || elements * ptx::size_of(type) > 16) d.refuse();
  form.element_size = static_cast<u8>(ptx::size_of(type));
  form.size = static_cast<u8>(elements * form.element_size);
  return form;
}

void decode_load(Decoder& d) {
  const Type type = d.take_type();
  MemoryForm form = take_form(d, type, d.elements(0).size());
  form.reads = true;
  const AddressOperand address = d.address(1);
  const std::vector<FrameSlot> layout =
      address.space == Space::Param ? parameter_layout(*d.names().function().syntax) : std::vector<FrameSlot>();
  const bool is_argument = !layout.empty() && address.offset >= 0 &&
                           address.offset <= s64{layout.back().offset} + layout.back().size - form.size;
  const auto pick = [&]<class T> { return is_argument ? load_argument<T> : load<T>; };
  Handler run = for_size(form.element_size, pick);
  if (type == Type::S8) run = pick.operator()<s8>();
  if (type == Type::S16) run = pick.operator()<s16>();
  Instruction& step = emit_access(d, run, 1, form);
  // Habits are of whole words, as nearly all tiles are.
  if (form.element_size >= 4) step.inner = form.element_size == 4 ? load_by_habit<u32> : load_by_habit<u64>;
  step.loads_an_argument = is_argument;
  for (const ptx::Operand& result : d.elements(0)) step.results.push_back(d.destination(result, type));
}

void decode_store(Decoder& d) {
  const Type type = d.take_type();
  MemoryForm form = take_form(d, type, d.elements(1).size());
  form.writes = true;
  std::vector<Reg> values;
  for (const ptx::Operand& value : d.elements(1)) values.push_back(d.raw_source(value, type));
  emit_access(d, for_size(form.element_size, []<class T> { return store<T>; }), 0, form).values = values;
}

void decode_prefetch(Decoder& d) {
  MemoryForm ignored{.space = take_space(d)};
  d.take_one_of({"L1", "L2", "tensormap"});
  take_ordering(d, ignored);
}

constexpr Opcode OPCODES[] = {
    {"ld", decode_load}, {"ldu", decode_load}, {"st", decode_store}, {"prefetch", decode_prefetch}};

}  // namespace

std::span<const Opcode> load_store_opcodes() { return OPCODES; }

}  // namespace pmpp::emulator
