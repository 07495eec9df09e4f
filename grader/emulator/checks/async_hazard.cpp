#include "emulator/checks/async_hazard.h"

#include <fmt/format.h>

#include "emulator/checks/wording.h"

namespace pmpp::emulator {
namespace {

struct HazardWords {
  const AsyncHazard& hazard;
  const Launch& launch;
  std::string element = element_name(hazard.array.name, Space::Shared, hazard.offset,
                                     std::max(hazard.earlier.element_size, hazard.later.element_size));

  const Instruction& instruction_of(const ChunkUse& use) const { return launch.program.code[use.instruction]; }
  bool multiplies(const ChunkUse& use) const { return instruction_of(use).family == Family::WarpgroupProduct; }
  const char* agent(const ChunkUse& use) const {
    return !use.is_async() ? "a thread" : multiplies(use) ? "wgmma" : "TMA";
  }
  static const char* verb_of(const ChunkUse& use) { return use.writes ? "writes" : "reads"; }

  void add_lines(Finding& finding, const ChunkUse& use) const {
    const std::string thread =
        describe_thread(launch.grid, launch.block, use.block, use.warp * WARP_SIZE + first_lane(use.lanes));
    const std::string does =
        use.is_async() ? fmt::format("has {} {}", agent(use), use.writes ? "write" : "read") : verb_of(use);
    locate_with_caller(launch.program, instruction_of(use), fmt::format("{} {} {}", thread, does, element), finding);
  }
};

std::string swizzle_name(u8 width) {
  return width == CHUNK_BYTES ? "no swizzle" : fmt::format("a swizzle of {} bytes", width);
}

Finding unfinished(const HazardWords& words) {
  const ChunkUse& earlier = words.hazard.earlier;
  const ChunkUse& later = words.hazard.later;
  Finding finding{.kind = Kind::Race,
                  .message = fmt::format("{} {} {} while {} may still be {} it", words.agent(later),
                                         later.writes ? "overwrites" : "reads", words.element,
                                         earlier.is_async() && later.is_async() && earlier.writes && later.writes
                                             ? "an earlier copy"
                                             : words.agent(earlier),
                                         earlier.writes ? "writing" : "reading")};
  if (earlier.writes && !later.writes) {
    finding.advice =
        "Wait on the copy's mbarrier first. If there is such a wait, check its parity, and that the barrier expects "
        "every "
        "byte that is sent.";
  } else if (earlier.writes) {
    finding.advice = "Fill a tile again only when its last copy has arrived, and everyone has finished with it.";
  } else if (words.multiplies(earlier) && !later.is_async()) {
    finding.advice =
        "A product reads its tiles from its start until wgmma.wait_group covers it. Store before a barrier that comes "
        "before it, or after that wait.";
  } else if (words.multiplies(earlier)) {
    finding.advice =
        "A product reads its tiles until wgmma.wait_group covers it. Give a tile back only after that, and have "
        "whoever "
        "refills it wait for every warpgroup that reads it.";
  } else {
    finding.advice =
        "The thread that started the copy must commit it and run cp.async.bulk.wait_group.read, before a barrier lets "
        "the others refill the tile.";
  }
  return finding;
}

Finding hazard_without_lines(const HazardWords& words) {
  const auto& [kind, earlier, later, array, offset] = words.hazard;
  switch (kind) {
    case AsyncHazard::Kind::Unfinished: return unfinished(words);
    case AsyncHazard::Kind::Unordered:
      return {.kind = Kind::Race,
              .message = fmt::format("{} {} {} while a thread may still be {} it", words.agent(later),
                                     later.writes ? "overwrites" : "reads", words.element,
                                     earlier.writes ? "writing" : "reading"),
              .advice = "Every thread that uses the tile must have passed a barrier before this starts."};
    case AsyncHazard::Kind::Unfenced:
      return {.kind = Kind::Race,
              // NVIDIA's own kernels have done without the fence after `cp.async`.
              .severity = words.instruction_of(earlier).text == "cp" ? Severity::Warning : Severity::Error,
              .message = fmt::format("{} reads {}, but no proxy fence follows the store to it", words.agent(later),
                                     words.element),
              .advice =
                  "TMA and wgmma reach shared memory by another way than threads do. Each thread that stores must run "
                  "fence.proxy.async after its stores, and before the barrier."};
    case AsyncHazard::Kind::OtherSwizzle:
      return {
          .kind = Kind::Race,
          .severity = Severity::Warning,
          .message = fmt::format("TMA wrote {} with {}, and wgmma reads it with {}", array.name,
                                 swizzle_name(earlier.swizzle), swizzle_name(later.swizzle)),
          .advice =
              "Unless the data were permuted beforehand, the two must agree. In a descriptor's top two bits, 1 means "
              "128 bytes, 2 means 64 and 3 means 32."};
    case AsyncHazard::Kind::OutlivesBlock: break;
  }
  return {
      .kind = Kind::Race,
      .severity = Severity::Warning,
      .message = fmt::format("a block exits while {} may still be {} its {}", words.agent(earlier),
                             earlier.writes ? "writing" : "reading", words.element),
      .advice = "Its shared memory may go to the next block at once. Wait for all asynchronous work before the end."};
}

}  // namespace

Finding describe_hazard(const AsyncHazard& hazard, const Launch& launch) {
  const HazardWords words{hazard, launch};
  Finding finding = hazard_without_lines(words);
  words.add_lines(finding, hazard.earlier);
  if (hazard.kind != AsyncHazard::Kind::OutlivesBlock) words.add_lines(finding, hazard.later);
  return finding;
}

}  // namespace pmpp::emulator
