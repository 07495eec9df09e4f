// Asynchronous copies by each thread for itself.
#include "emulator/machine/instructions/async_copy.h"

#include "emulator/machine/instructions/access.h"
#include "emulator/machine/instructions/mbarriers.h"
#include "emulator/machine/undefined.h"

namespace pmpp::emulator {
namespace {

/// Reads the lanes' sources into `copy`. A source may be shorter than its destination, which is then filled with zeros.
void read_sources(Warp& warp, const Instruction& instruction, LaneMask lanes, PendingCopy& copy) {
  const u8 size = instruction.memory.size;
  const auto wanted = [&](int lane) {
    return static_cast<int>(std::min<u64>(warp.get(instruction.sources[2], lane), size));
  };
  const auto fetch = [&](u8 width, int skip, LaneMask readers) {
    const MemoryForm form{.space = Space::Global, .size = width, .element_size = std::min<u8>(width, 4), .reads = true};
    Regions regions(warp, instruction, form, instruction.sources[1], static_cast<s32>(instruction.mode) + s64{skip},
                    readers);
    while (const Access* access = regions.next()) {
      for (const int lane : EachLane(access->lanes)) {
        for (int byte = 0; byte < width; byte += form.element_size) {
          const Datum datum = read_memory(warp, *access, lane, byte, form.element_size);
          std::memcpy(&copy.data[lane][skip + byte], &datum.value, form.element_size);
          std::memcpy(&copy.undefined_bits[lane][skip + byte], &datum.undefined_bits, form.element_size);
          for (int i = 0; i < form.element_size; ++i) {
            if ((datum.undefined_bits >> 8 * i & 0xff) != 0) copy.states[lane][skip + byte + i] = datum.origin;
          }
        }
      }
      announce(warp, *access);
    }
  };
  for (auto& states : copy.states) states.fill(DEFINED);
  const LaneMask whole = lanes & lanes_where([&](int lane) { return wanted(lane) == size; });
  fetch(size, 0, whole);
  for (int byte = 0; byte < size && whole != lanes; ++byte)
    fetch(1, byte, lanes & ~whole & lanes_where([&](int lane) { return byte < wanted(lane); }));
}

void start_copy(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  PendingCopy copy{.instruction = &instruction, .group = warp.copy_group};
  read_sources(warp, instruction, lanes, copy);
  Regions regions(warp, instruction, lanes);
  while (Access* access = regions.next()) {
    const int first = first_lane(access->lanes);
    const ByteState in_flight =
        make_origin(warp, instruction, first, Origin::Cause::PendingCopy, access->region, access->offsets[first]);
    for (const int lane : EachLane(access->lanes))
      access->region->set_states(access->offsets[lane], instruction.memory.size, in_flight);
    copy.region = access->region;
    copy.lanes = access->changed = access->lanes;
    copy.offsets = access->offsets;
    warp.copies.push_back(copy);
    announce(warp, *access);
  }
}

void commit_group(Warp& warp, const Instruction&, LaneMask lanes) {
  for (const int lane : EachLane(lanes)) ++warp.copy_group[lane];
}

void wait_for_copies(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  finish_copies(warp, lanes, static_cast<int>(instruction.mode));
}

void decode_copy(Decoder& d) {
  d.require_one_of({"shared", "shared::cta"});
  d.require_one_of({"global"});
  const s64 size = d.operand(2).value;
  const AddressOperand from = d.address(1);
  if ((size != 4 && size != 8 && size != 16) || from.offset != static_cast<s32>(from.offset)) d.refuse();
  MemoryForm form{.space = Space::Shared, .size = static_cast<u8>(size), .element_size = 4, .writes = true};
  const bool hinted = d.take("L2::cache_hint");
  take_ordering(d, form);
  Reg wanted = d.constant(size);
  if (d.operand_count() > (hinted ? 4 : 3)) {
    const Reg given = d.source(3, Type::U32);
    wanted = d.names().is_predicate(d.operand(3).name, d.statement().scope)
                 ? d.apply(select_operation(false), {d.constant(0), wanted, given})
                 : given;
  }
  Instruction& step = emit_access(d, start_copy, 0, form);
  step.sources[1] = from.base;
  step.sources[2] = wanted;
  step.mode = static_cast<u32>(from.offset);
}

void decode_cp(Decoder& d) {
  d.require_one_of({"async"});
  if (d.take("bulk")) {
    decode_bulk_copy(d);
  } else if (d.take("commit_group")) {
    d.emit(commit_group);
  } else if (d.take("wait_group")) {
    d.emit(wait_for_copies).mode = static_cast<u16>(d.operand(0).value);
  } else if (d.take("wait_all")) {
    d.emit(wait_for_copies).mode = ~0U;
  } else if (d.take("mbarrier")) {
    d.require_one_of({"arrive"});
    d.emit(wait_for_copies).mode = ~0U;
    // Without `.noinc` the arrival first raises the count that it lowers.
    emit_arrival(d, d.constant(d.take("noinc") ? 1 : 0));
  } else {
    decode_copy(d);
  }
}

constexpr Opcode OPCODES[] = {{"cp", decode_cp}};

}  // namespace

std::span<const Opcode> async_opcodes() { return OPCODES; }

void finish_copies(Warp& warp, LaneMask lanes, int keep) {
  for (PendingCopy& copy : warp.copies) {
    Access access(warp, *copy.instruction, copy.instruction->memory);
    access.lanes = copy.lanes & lanes & lanes_where([&](int lane) {
                     return static_cast<int>(warp.copy_group[lane] - copy.group[lane]) > keep;
                   });
    if (access.lanes == 0) continue;
    access.region = copy.region;
    access.offsets = copy.offsets;
    access.changed = access.lanes;
    access.lands = true;
    for (const int lane : EachLane(access.lanes)) {
      for (int byte = 0; byte < access.form->size; ++byte) {
        const ByteState state = copy.states[lane][byte];
        write_memory(access, lane, byte, 1, {copy.data[lane][byte], copy.undefined_bits[lane][byte], state});
      }
    }
    copy.lanes &= ~access.lanes;
    announce(warp, access);
  }
  std::erase_if(warp.copies, [](const PendingCopy& copy) { return copy.lanes == 0; });
}

}  // namespace pmpp::emulator
