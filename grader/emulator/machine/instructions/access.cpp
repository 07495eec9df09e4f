#include "emulator/machine/instructions/access.h"

#include <utility>

#include "emulator/machine/calls.h"
#include "emulator/machine/shared_layout.h"
#include "emulator/machine/undefined.h"

namespace pmpp::emulator {
namespace {

/// How many bytes of a region the running path may touch: of a stack, only up to the end of its own frame.
u64 extent(const Warp& warp, const Region& region) {
  if (region.space != Space::Local) return region.freed ? 0 : region.size;
  const CallChain& chain = warp.launch.chains[warp.chain];
  return chain.frame + warp.launch.program.routines[chain.routine].frame_size;
}

[[gnu::noinline]] Region* nearest_region(Warp& warp, Space space, u64 address) {
  if (space == Space::Local) return &warp.stack;
  if (space != Space::Shared) {
    Region* arguments = warp.launch.parameters;
    return arguments->holds(address, 1) ? arguments : warp.launch.machine.memory.nearest(address);
  }
  return nearest_shared_array(warp, address);
}

/// Gives the lanes whose `size` bytes at `address + shift` are aligned and end by `limit`, and those offsets.
template <class T>
LaneMask within(const T* addresses, T shift, u64 limit, u32 size, LaneMask lanes, Lanes<u32>& offsets) {
  if (limit < size) return 0;
  const auto last = static_cast<u32>(limit - size);
  const u32 filler = static_cast<u32>(addresses[first_lane(lanes)] + shift);
  LaneMask fitting = 0;
  for (int lane = 0; lane < WARP_SIZE; ++lane) {
    const T offset = addresses[lane] + shift;
    const u32 low = static_cast<u32>(offset);
    const u32 stray =
        static_cast<u32>(u64{offset} >> 32) | (low & (size - 1)) | (~lanes & LANE_BIT[lane]) | u32{low > last};
    fitting |= stray == 0 ? LANE_BIT[lane] : 0;
    offsets[lane] = stray == 0 ? low : filler;
  }
  return fitting;
}

/// Whether the lanes' addresses are the first's plus the steps of this stride.
template <class T>
bool keeps_to(const T* addresses, u32 step, u32 half_step) {
  using Vector [[gnu::vector_size(32)]] = T;
  constexpr int WIDTH = sizeof(Vector) / sizeof(T);
  Vector expected{};
  for (int lane = 0; lane < WIDTH; ++lane) expected[lane] = lane;
  expected = expected * step + addresses[0];
  Vector stray{};
#pragma GCC unroll 4
  for (int lane = 0; lane < Stride::HALF; lane += WIDTH, expected += T{step} * WIDTH) {
    stray |= *reinterpret_cast<const Vector*>(addresses + lane) ^ expected;
    stray |= *reinterpret_cast<const Vector*>(addresses + Stride::HALF + lane) ^ (expected + half_step);
  }
  using Quarters [[gnu::vector_size(32)]] = u64;
  const auto parts = reinterpret_cast<Quarters>(stray);
  return (parts[0] | parts[1] | parts[2] | parts[3]) == 0;
}

/// Whether the whole warp strides upwards, aligned and within `limit`. If so, the access has its offsets.
template <class T>
bool strides_within(const T* addresses, T shift, u64 limit, Access& access) {
  const u32 size = access.form->size;
  const T first = addresses[0] + shift;
  const T step = addresses[1] - addresses[0];
  const T half_step = addresses[Stride::HALF] - addresses[0];
  if (u64{first | step | half_step} >> 31 != 0 || ((first | step | half_step) & (size - 1)) != 0) return false;
  if (u64{first} + u64{step} * (Stride::HALF - 1) + half_step + size > limit) return false;
  const Stride stride{static_cast<u32>(first), static_cast<u32>(step), static_cast<u32>(half_step), true};
  if (!keeps_to(addresses, stride.step, stride.half_step)) return false;
  using Eight [[gnu::vector_size(32)]] = u32;
  const Eight lowest = Eight{0, 1, 2, 3, 4, 5, 6, 7} * stride.step + stride.first;
  auto* const offsets = reinterpret_cast<Eight*>(access.offsets.data());
  offsets[0] = lowest;
  offsets[1] = lowest + 8 * stride.step;
  offsets[2] = lowest + stride.half_step;
  offsets[3] = lowest + (8 * stride.step + stride.half_step);
  access.stride = stride;
  return true;
}

PMPP_VECTORISED LaneMask lanes_within(Warp& warp, Reg base, u64 shift, u64 limit, u32 size, LaneMask lanes,
                                      Lanes<u32>& offsets) {
  alignas(32) Lanes<u32> found;
  const LaneMask fitting = base.wide
                               ? within(warp.lanes<u64>(base), shift, limit, size, lanes, found)
                               : within(warp.lanes<u32>(base), static_cast<u32>(shift), limit, size, lanes, found);
  offsets = found;
  return fitting;
}

/// The offsets are still those within a thread's own stack.
LaneMask lanes_in_their_array(const Warp& warp, const Access& access) {
  const FrameSlot array = access.instruction.local_array;
  if (array.size == 0) return ALL_LANES;
  const u32 begin = warp.launch.chains[warp.chain].frame + array.offset;
  return lanes_where([&](int lane) {
    return u64{access.offsets[lane] - begin} + access.form->size <= u64{array.size} + access.form->overhang;
  });
}

/// A loop that reads the same place again, with nothing changed in between, is waiting for someone.
[[gnu::noinline]] void note_poll(Warp& warp, const Access& access) {
  const u64 place = access.region->base + access.offsets[first_lane(access.lanes)];
  const u64 poll = (warp.launch.machine.version * 0x9e3779b97f4a7c15 + place) * 31 + access.instruction.index +
                   (u64{access.lanes} << 32);
  warp.polled = true;
  warp.polled_the_host = access.region->kind == Region::Kind::Pinned;
  warp.spinning |= std::ranges::count(warp.polls, poll) > 0;
  warp.polls[warp.poll_count++ % warp.polls.size()] = poll;
}

[[gnu::noinline]] void report_written_input(const Access& access) {
  const int lane = first_lane(access.changed);
  report({.kind = Fault::Kind::InputWritten,
          .warp = access.warp,
          .lane = lane,
          .instruction = access.instruction,
          .form = access.form,
          .region = access.region,
          .value = access.region->base + access.offsets[lane]});
}

}  // namespace

Space take_space(Decoder& d) {
  const Space space = d.take_meaning<Space>({{"global", Space::Global},
                                             {"const", Space::Const},
                                             {"shared", Space::Shared},
                                             {"shared::cta", Space::Shared},
                                             {"shared::cluster", Space::Shared},
                                             {"local", Space::Local},
                                             {"param", Space::Param}})
                          .value_or(Space::Generic);
  return space == Space::Param && !d.names().function().syntax->is_kernel ? Space::Local : space;
}

void take_ordering(Decoder& d, MemoryForm& form) {
  const MemoryForm stated =
      d.take_meaning<MemoryForm>({{"weak", {}},
                                  {"volatile", {.strong = true, .is_volatile = true}},
                                  {"relaxed", {.strong = true}},
                                  {"acquire", {.strong = true, .acquires = true}},
                                  {"release", {.strong = true, .releases = true}},
                                  {"acq_rel", {.strong = true, .acquires = true, .releases = true}}})
          .value_or(MemoryForm());
  form.strong |= stated.strong;
  form.is_volatile = stated.is_volatile;
  form.acquires = stated.acquires;
  form.releases = stated.releases;
  form.scope = d.take_meaning<Scope>(
                    {{"cta", Scope::Block}, {"cluster", Scope::Device}, {"gpu", Scope::Device}, {"sys", Scope::Device}})
                   .value_or(form.scope);
  d.builder().program().signals |= form.releases;
  while (d.take_one_of({"ca", "cg", "cs", "lu", "cv", "wb", "wt", "nc"}) >= 0 || !d.take_prefixed("L1::").empty() ||
         !d.take_prefixed("L2::").empty()) {
  }
}

Instruction& emit_access(Decoder& d, Handler run, std::size_t address_operand, MemoryForm form, Flow flow) {
  const AddressOperand address = d.address(address_operand);
  if (address.space != Space::Generic) form.space = address.space;
  Instruction& step = d.emit(run, flow);
  step.sources[0] = address.base;
  step.offset = address.offset;
  step.memory = form;
  return step;
}

void Regions::leave_out_undefined() {
  report_undefined(warp_, access_.instruction, base_, faulted_, Fault::Kind::UndefinedAddress);
  remaining_ &= ~faulted_;
}

u64 Regions::address(int lane) const {
  const u64 sum = warp_.get(base_, lane) + offset_;
  return (base_.wide ? sum : static_cast<u32>(sum)) + window_of(access_.form->space);
}

Regions::Target Regions::target_of(int lane) const {
  const MemoryForm& form = *access_.form;
  const u64 first = address(lane);
  Target target{.space = form.space == Space::Generic ? space_of(first) : form.space};
  if (target.space == Space::Shared) {
    target.region = nearest_shared_array(warp_, first);
  } else if (target.space == Space::Local) {
    target.region = &warp_.stack;
  } else {
    Region*& remembered = warp_.launch.last_region[access_.instruction.index];
    if (remembered == nullptr || first - remembered->base >= remembered->size) [[unlikely]]
      remembered = nearest_region(warp_, target.space, first);
    target.region = remembered;
  }
  if (target.region == nullptr) return target;
  const u64 base = target.region->base + (target.space == Space::Shared ? rank_bits(warp_.block, first) : 0);
  const u64 limit = extent(warp_, *target.region) + form.overhang;
  target.limit = first - base < limit ? limit : 0;
  target.shift = offset_ + window_of(form.space) - base;
  return target;
}

PMPP_VECTORISED bool Regions::find_stride() {
  const auto [space, region, limit, shift] = target_of(0);
  if (space == Space::Local ||
      !(base_.wide ? strides_within(warp_.lanes<u64>(base_), shift, limit, access_)
                   : strides_within(warp_.lanes<u32>(base_), static_cast<u32>(shift), limit, access_)))
    return false;
  // The warps that follow will most likely take the rows that follow.
  constexpr u32 AHEAD = 1024, CACHE_LINE = 64;
  if (space == Space::Global && access_.stride.first + u64{AHEAD} + CACHE_LINE < limit) {
    __builtin_prefetch(region->data.get() + access_.stride.first + AHEAD);
    __builtin_prefetch(region->data.get() + access_.stride.first + AHEAD + CACHE_LINE);
  }
  access_.region = region;
  access_.lanes = std::exchange(remaining_, 0);
  return true;
}

bool Regions::find_group() {
  const MemoryForm& form = *access_.form;
  while (remaining_ != 0) {
    const int lane = first_lane(remaining_);
    const auto [space, region, limit, shift] = target_of(lane);
    LaneMask group = lanes_within(warp_, base_, shift, limit, form.size, remaining_, access_.offsets);
    if (space == Space::Local) group &= lanes_in_their_array(warp_, access_);
    if (!has_lane(group, lane)) {
      reject(lane, region, region != nullptr ? extent(warp_, *region) : 0);
      continue;
    }
    if (space == Space::Local) {
      for (int each = 0; each < WARP_SIZE; ++each) access_.offsets[each] += static_cast<u32>(stack_offset(warp_, each));
    }
    access_.region = region;
    access_.lanes = group;
    access_.changed = 0;
    remaining_ &= ~group;
    return true;
  }
  return false;
}

void Regions::reject(int lane, const Region* nearest, u64 size) {
  const u64 at = address(lane) - rank_bits(warp_.block, address(lane));
  Fault::Kind kind = Fault::Kind::OutOfBounds;
  if (nearest != nullptr && at - nearest->base < size && at % access_.form->size != 0) kind = Fault::Kind::Misaligned;
  if (nearest != nullptr && nearest->freed && nearest->holds(at, 1)) kind = Fault::Kind::UseAfterFree;
  report({.kind = kind,
          .warp = warp_,
          .lane = lane,
          .instruction = access_.instruction,
          .form = access_.form,
          .region = nearest,
          .value = at});
  faulted_ |= LANE_BIT[lane];
  remaining_ &= ~LANE_BIT[lane];
}

void announce(Warp& warp, const Access& access) {
  Machine& machine = warp.launch.machine;
  const Region& region = *access.region;
  if (region.space != Space::Local) {
    if (access.changed != 0) ++machine.version;
    if (access.form->speculative != 0 && !region.is_input) warp.has_speculated = true;
    if (access.form->strong && access.form->reads && access.form->result_used) note_poll(warp, access);
  }
  if (region.is_input && access.changed != 0) report_written_input(access);
  for (Observer* observer :
       region.space == Space::Global ? warp.block.hearing_global_accesses : warp.block.hearing_other_accesses)
    observer->on_access(access);
}

Datum read_register(Warp& warp, const Instruction& instruction, Reg reg, int lane) {
  const u64 bits = undefined_bits(warp, reg, lane);
  return {warp.get(reg, lane), bits, bits != 0 ? origin_of(warp, instruction, reg, lane) : DEFINED};
}

void write_register(Warp& warp, Reg reg, int lane, const Datum& datum) {
  warp.set(reg, lane, datum.value);
  set_undefined_bits(warp, reg, lane, datum.undefined_bits, datum.origin);
}

Datum read_memory(Warp& warp, const Access& access, int lane, int skip, int size) {
  const Region& region = *access.region;
  const u32 start = access.offsets[lane];
  Datum datum;
  std::memcpy(&datum.value, region.data.get() + start + skip, size);
  if (region.undefined == 0) return datum;
  const ByteState* states = region.states() + start;
  for (int byte = 0; byte < size; ++byte) {
    if (states[skip + byte] == DEFINED) continue;
    datum.undefined_bits |= u64{static_cast<u8>(~region.known_bits_of(start + skip + byte))} << 8 * byte;
    datum.origin = states[skip + byte];
  }
  if (datum.origin == UNWRITTEN) {
    const bool partly = std::count(states, states + access.form->size - access.form->overhang, DEFINED) > 0;
    datum.origin = make_origin(warp, access.instruction, lane, Origin::Cause::Load, &region, start + skip, partly);
  }
  return datum;
}

void write_memory(Access& access, int lane, int skip, int size, const Datum& datum) {
  Region& region = *access.region;
  const u64 start = u64{access.offsets[lane]} + skip;
  bool changed = std::memcmp(region.data.get() + start, &datum.value, size) != 0;
  std::memcpy(region.data.get() + start, &datum.value, size);
  if (region.is_tracked() && (region.undefined != 0 || datum.undefined_bits != 0)) {
    ByteState* const states = region.states();
    for (int byte = 0; byte < size; ++byte) {
      const auto known = static_cast<u8>(~datum.undefined_bits >> 8 * byte);
      const ByteState state = known != 0xff ? datum.origin : DEFINED;
      if (state != DEFINED) {
        changed |= known != region.known_bits_of(start + byte);
        region.set_known_bits(start + byte, known);
      }
      const ByteState before = std::exchange(states[start + byte], state);
      region.undefined += u64{state != DEFINED} - u64{before != DEFINED};
      changed |= before != state;
    }
  }
  if (changed) access.changed |= LANE_BIT[lane];
}

std::pair<Region*, u64> look_up(Warp& warp, int lane, u64 address, u64 size) {
  Region* region = nearest_region(warp, space_of(address), address);
  if (region == nullptr) return {};
  const u64 offset = address - rank_bits(warp.block, address) - region->base;
  const u64 limit = extent(warp, *region);
  if (offset > limit || size > limit - offset) return {};
  return {region, region->space == Space::Local ? offset + stack_offset(warp, lane) : offset};
}

}  // namespace pmpp::emulator
