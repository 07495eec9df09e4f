#include "emulator/checks/faults.h"

#include <fmt/format.h>

#include "emulator/checks/slices.h"
#include "emulator/checks/stuck_waits.h"
#include "emulator/checks/wording.h"

namespace pmpp::emulator {
namespace {

/// A fault, and the words that all its descriptions need.
struct Described {
  const Sources& sources;
  const Fault& fault;
  std::string thread = describe_thread(fault.warp, fault.lane);
  std::string kernel = "kernel " + fault.warp.launch.program.name;

  Location here(const std::string& does) const {
    return locate(user_site(fault.warp, fault.instruction), thread + " " + does);
  }

  Location there(const std::string& does) const {
    if (fault.other == nullptr) return {};
    const Launch& launch = fault.warp.launch;
    return locate(fault.other->site,
                  describe_thread(launch.grid, launch.block, fault.warp.block.index, fault.other_thread) + " " + does);
  }

  s64 offset() const { return static_cast<s64>(fault.value - fault.region->base); }
  std::string element() const { return element_name(sources, *fault.region, offset(), fault.form->element_size); }
  const Instruction* address_load() const {
    return load_behind(fault.warp.launch.program, fault.instruction.sources[0]);
  }
  Location access() const { return here(verb(*fault.form) + " " + element()); }
};

const char* advice_on_stray_pointer(const Described& d, bool null) {
  if (loads_a_callee(d.fault.warp.launch.program, d.fault.instruction)) {
    return "An object that the host has made points to the host's virtual functions, even in a copy. Construct it in "
           "a kernel, with new.";
  }
  if (const Instruction* load = d.address_load(); load != nullptr && load->memory.element_size == sizeof(Address)) {
    return null ? "The pointer was itself read from memory. Check that it was set, and test it before use."
                : "The pointer was itself read from memory. Copying a struct does not copy what it points to: give "
                  "that its own cudaMalloc, and put the device's pointer in the copy.";
  }
  return null ? "Check that the pointer was given to cudaMalloc, by its address, and that the call succeeded."
              : "A kernel cannot reach the host's arrays. Pass it memory from cudaMalloc, and copy the data there with "
                "cudaMemcpy.";
}

void advise_on_index(Finding& finding, const Described& d, s64 index) {
  constexpr s64 FAR = 1 << 24;
  const Instruction* load = d.address_load();
  if (load != nullptr && load->memory.writes) {
    finding.advice = "The index is what an atomic returned. Compare it with the array's length before using it.";
  } else if (load != nullptr) {
    finding.advice =
        "The index depends on a value that was read from memory. Check the values there, and what uses them.";
  } else if (index < -FAR) {
    finding.advice = "An index this far below zero comes from an int that has overflowed. Compute it as a size_t.";
  } else if (index < 0 || (index < (s64{1} << 32) && index > (s64{1} << 32) - FAR)) {
    finding.advice = "Guard the access at the edge, where the index goes below zero.";
  } else {
    finding.advice = "A grid is rounded up to whole blocks. Check the index, and guard the access, as in `if (i < n)`.";
  }
  if (load != nullptr) finding.locations.push_back(locate(load->site, "the index comes from here"));
  if (load != nullptr && finding.locations.back().same_line(finding.locations[0])) finding.locations.pop_back();
}

Finding stray_pointer(const Described& d) {
  const std::string access = verb(*d.fault.form);
  const bool null = d.fault.value < (1 << 24);
  return {.kind = Kind::OutOfBounds,
          .message = fmt::format("{} {} through {}", d.kernel, access,
                                 null ? "a null pointer" : "a pointer that is not to the GPU's memory"),
          .locations = {d.here(fmt::format("{} {} bytes", access, d.fault.form->size))},
          .advice = advice_on_stray_pointer(d, null)};
}

Finding out_of_bounds(const Described& d) {
  const Region* region = d.fault.region;
  if (region == nullptr) return stray_pointer(d);
  Finding finding{.kind = Kind::OutOfBounds, .locations = {d.access()}};
  if (region->space == Space::Local) {
    finding.message = fmt::format("{} {} outside a local array", d.kernel, verb(*d.fault.form));
    finding.advice = "Check the index against the length that the array was declared with.";
    return finding;
  }
  const std::string name = array_name(d.sources, *region);
  const u64 element_size = region->element_size != 0 ? region->element_size : d.fault.form->element_size;
  const u64 count = region->size / element_size;
  const std::string extent = name.empty() ? fmt::format("it has {} bytes", region->size)
                                          : fmt::format("{} has {} element{}", name, count, count == 1 ? "" : "s");
  const bool straddles = d.offset() >= 0 && static_cast<u64>(d.offset()) < region->size;
  finding.message =
      fmt::format("{} {} {}{}, but {}", d.kernel, verb(*d.fault.form),
                  straddles ? fmt::format("{} bytes from ", d.fault.form->size) : "", d.element(), extent);
  if (region->space == Space::Shared) {
    finding.advice = region->kind == Region::Kind::Allocation
                         ? "An extern __shared__ array has as many bytes as the launch's third parameter says: "
                           "<<<blocks, threads, bytes>>>."
                         : "Make the shared array as large as the block needs, or keep the index inside it.";
    return finding;
  }
  advise_on_index(finding, d, d.offset() / static_cast<s64>(element_size));
  finding.locations.push_back(
      locate(d.sources, region->allocated_at, fmt::format("{} bytes are allocated here", region->size)));
  return finding;
}

Finding misaligned(const Described& d) {
  const int size = d.fault.form->size;
  return {.kind = Kind::Misaligned,
          .message = fmt::format("{} {} {} bytes at {}, whose address is not a multiple of {}", d.kernel,
                                 verb(*d.fault.form), size, d.element(), size),
          .locations = {d.access()},
          .advice =
              "A wide access such as a float4 must start on a multiple of its size. Handle rows that do not one "
              "element at a time."};
}

Finding use_after_free(const Described& d) {
  return {.kind = Kind::UseAfterFree,
          .message = fmt::format("{} {} {} after it was freed", d.kernel, verb(*d.fault.form), d.element()),
          .locations = {d.access(), locate(d.sources, d.fault.region->freed_at, "it is freed here")},
          .advice = "Free the memory after the last launch that uses it."};
}

Finding input_written(const Described& d) {
  return {.kind = Kind::InputModified,
          .message = fmt::format("{} overwrites {}, which is an input", d.kernel, d.element()),
          .locations = {d.access()},
          .advice = "Inputs must not change. Work in the output, or in scratch memory from cudaMalloc."};
}

Finding undefined_use(const Described& d, const std::string& reaches, const std::string& does) {
  return undefined_value(d.sources, d.fault.warp.launch.machine.origins[d.fault.value], reaches, d.here(does));
}

Finding undefined_branch(const Described& d) {
  Finding finding = undefined_use(d, "decides a branch", "branches on it");
  const Reg guard{d.fault.instruction.guard};
  const auto is_its_moved_test = [&](const Instruction& step) { return step.site.moved && step.writes(guard); };
  if (guard.slot != 0 && std::ranges::any_of(d.fault.warp.launch.program.code, is_its_moved_test))
    finding.sign = Sign::MovedByTheCompiler;
  return finding;
}

Finding split_barrier(const Described& d) {
  return {.kind = Kind::BarrierDivergence,
          .severity = d.fault.value != 0 ? Severity::Warning : Severity::Error,
          .message = "threads of one block wait at different barriers",
          .locations = {d.there("waits here"), d.here("waits here")},
          .advice =
              "Every thread of a block must reach the same __syncthreads(). Move it out of the branch or loop that "
              "only some take."};
}

Finding bad_mask(const Described& d) {
  const bool left_out = d.fault.kind == Fault::Kind::NotInOwnMask;
  return {
      .kind = Kind::BadWarpMask,
      .message = left_out
                     ? fmt::format("lane {} calls a warp function with the mask {:#010x}, which leaves it out",
                                   d.fault.lane, d.fault.value)
                     : fmt::format("a warp function's mask {:#010x} names lanes that never call it", d.fault.value),
      .locations = {d.here(left_out ? "calls it" : "waits for them"), d.there("waits here instead")},
      .advice = "The mask must name exactly the lanes that make the call: 0xffffffff only where the whole warp does."};
}

Finding async_fault(const Described& d, Kind kind, std::string advice) {
  const std::string does = d.fault.text.empty() ? "uses an mbarrier that has not been set up" : d.fault.text;
  Finding finding{.kind = kind, .message = d.kernel + " " + does, .advice = std::move(advice)};
  locate_with_caller(d.fault.warp.launch.program, d.fault.instruction, d.thread + " runs this", finding);
  return finding;
}

Finding deadlock(const Described& d) {
  if (std::optional<Finding> stuck = describe_stuck_wait(d.fault.warp.block)) return *stuck;
  const Launch& launch = d.fault.warp.launch;
  const bool waits_for_blocks = d.fault.value != 0 && d.fault.warp.polled;
  return {
      .kind = Kind::Timeout,
      .message = fmt::format("{} never ends: its threads go round a loop in which nothing changes any more", d.kernel),
      .locations = {d.here("keeps coming back here")},
      .advice = waits_for_blocks ? fmt::format("Only {} blocks fit on the device at once, and the other {} cannot "
                                               "start while those wait. Split the kernel in two instead.",
                                               launch.grid.count() - d.fault.value, d.fault.value)
                                 : "Check that the loop's condition can become false. A flag that another thread sets "
                                   "must be volatile or atomic."};
}

Finding stack_overflow(const Described& d) {
  return {.kind = Kind::Crash,
          .message = fmt::format("{} overflows its stack of {} bytes, {} calls deep", d.kernel,
                                 d.fault.warp.launch.machine.stack_limit, d.fault.value),
          .locations = {d.here("makes the call")},
          .advice = "If the recursion does end, ask for more with cudaDeviceSetLimit(cudaLimitStackSize, bytes)."};
}

Finding endless_loop(const Described& d) {
  return {.kind = Kind::Timeout,
          .message = fmt::format("{} never ends: a thread comes back to where it has been in a loop", d.kernel),
          .locations = {d.here("keeps coming back here")},
          .advice =
              "Check that the loop's condition can become false, and that its counter's type can hold the limit. A "
              "flag that another thread sets must be volatile or atomic."};
}

Finding describe(const Described& d) {
  switch (d.fault.kind) {
    case Fault::Kind::OutOfBounds: return out_of_bounds(d);
    case Fault::Kind::Misaligned: return misaligned(d);
    case Fault::Kind::UseAfterFree: return use_after_free(d);
    case Fault::Kind::InputWritten: return input_written(d);
    case Fault::Kind::UndefinedAddress: return undefined_use(d, "becomes an address", "uses it as an index");
    case Fault::Kind::UndefinedBranch: return undefined_branch(d);
    case Fault::Kind::UndefinedPrinted: return undefined_use(d, "is printed", "prints it");
    case Fault::Kind::SplitBarrier: return split_barrier(d);
    case Fault::Kind::NotInOwnMask:
    case Fault::Kind::MaskNeverMet: return bad_mask(d);
    case Fault::Kind::StackOverflow: return stack_overflow(d);
    case Fault::Kind::StrayAsync:
      return async_fault(d, Kind::OutOfBounds,
                         "Check the tile's size, and the sizes and strides that describe it. Strides count bytes.");
    case Fault::Kind::MisalignedAsync:
      return async_fault(d, Kind::Misaligned,
                         "TMA moves whole pieces of 16 bytes, and a box starts at a multiple of 128 in shared memory.");
    case Fault::Kind::BadTensorMap:
      return async_fault(
          d, Kind::Crash,
          "Check what cuTensorMapEncodeTiled returned, and pass the map as `const __grid_constant__ CUtensorMap`.");
    case Fault::Kind::UnsetBarrier:
      return async_fault(d, Kind::Uninitialized,
                         "One thread runs mbarrier.init on it, in shared memory. A barrier for all who use it must "
                         "follow: in a cluster, the cluster's.");
    case Fault::Kind::Deadlock: return deadlock(d);
    case Fault::Kind::EndlessLoop: return endless_loop(d);
    case Fault::Kind::Assertion:
    case Fault::Kind::Trap:
      return {.kind = Kind::Crash, .message = d.kernel + " " + d.fault.text, .locations = {d.here("stops here")}};
    default:
      return {.kind = Kind::Unsupported,
              .message = "the emulator does not implement " + d.fault.text,
              .locations = {d.here("reaches it")}};
  }
}

}  // namespace

void FaultReporter::on_fault(const Fault& fault) {
  if (!seen_.emplace(&fault.instruction, fault.kind).second) return;
  // Thrust and CUB compare keys past the end of a partial tile, and discard the answer.
  if (fault.kind == Fault::Kind::UndefinedBranch && fault.warp.launch.program.is_trusted &&
      fault.instruction.site.file == nullptr)
    return;
  const Described described{sources_, fault};
  if (fault.kind == Fault::Kind::OutOfBudget) {
    last_running_ = described.here("was running this, in " + described.kernel);
    return;
  }
  // One missing guard sends the same thread astray on several lines, and one short shared array does that to many.
  const bool shared = fault.region != nullptr && fault.region->space == Space::Shared;
  const std::string cause = described.kernel + (shared ? fault.region->name : described.thread);
  log_.add(describe(described), fault.kind == Fault::Kind::OutOfBounds ? cause : "");
}

}  // namespace pmpp::emulator
