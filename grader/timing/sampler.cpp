#include "timing/sampler.h"

#include <algorithm>

#include "timing/recording.h"

namespace pmpp::timing {
namespace {

using namespace emulator;

/// In warp instructions. A launch takes further blocks until it has run the first, and the others end the sample.
constexpr u64 ENOUGH_FOR_A_LAUNCH = 400'000;
constexpr u64 MOST_FOR_A_LAUNCH = 10'000'000;
constexpr u64 MOST_FOR_A_RUN = 120'000'000;
constexpr u32 MOST_BLOCKS = 48;
/// Later launches of a kernel get one block, and then none: they are taken to be like the earlier ones.
constexpr u32 FULLY_SAMPLED_LAUNCHES = 8;
constexpr u32 SAMPLED_LAUNCHES = 512;
constexpr u64 LARGEST_COPY = 32 << 20;
constexpr u32 HUGE_COUNT = 1 << 28;
/// A host that waits for a count to reach zero would go on for ever.
constexpr u64 MOST_CALLS_FOR_BOUNDS = 1000;

void forget(Region& region) {
  if (!region.is_shared && !region.freed) region.resize(region.size, true, Bytes::Use::Sparse);
}

}  // namespace

Sampler::Sampler(Emulator& emulator, Footprints& footprints, Depth depth)
    : emulator_(emulator), footprints_(footprints), depth_(depth) {
  emulator.machine().memory.expect_use(Bytes::Use::Sparse);
  emulator.machine().sample = [this](const Launch& launch, u32 started) { return next_block(launch, started); };
}

std::optional<u32> Sampler::next_block(const Launch& launch, u32 started) {
  const u64 executed = emulator_.machine().executed;
  if (started == 0) {
    launch_began_ = executed;
    ++launches_[&launch.program];
  }
  const u32 earlier = launches_[&launch.program];
  const u32 most = depth_ != Depth::Blocks || earlier > SAMPLED_LAUNCHES ? 0
                   : earlier > FULLY_SAMPLED_LAUNCHES                    ? 1
                                                                         : MOST_BLOCKS;
  const bool may_wait =
      std::ranges::any_of(launch.program.loops, [](const Loop& loop) { return !loop.awaited.empty(); });
  if (may_wait && most > 0 && launch.grid.count() > 1) obstacle_ = "its blocks may wait for each other";
  left_out_blocks_ = started >= most || executed - launch_began_ > ENOUGH_FOR_A_LAUNCH || !obstacle_.empty();
  return left_out_blocks_ ? std::nullopt : std::optional(sampled_block(launch.grid.count(), started));
}

Answer Sampler::launch(const Call& call, const Caller& caller) {
  footprints_.clear();
  const Answer answer = emulator_.carry_out(call, caller);
  GlobalMemory& memory = emulator_.machine().memory;
  has_left_out_any_ |= left_out_blocks_;
  for (auto& [key, region] : memory.regions()) {
    if (left_out_blocks_ && footprints_.of(region).written > 0) forget(region);
    has_misled_host_ |=
        left_out_blocks_ && region.is_shared && (depth_ != Depth::Blocks || footprints_.of(region).written > 0);
  }
  return answer;
}

bool Sampler::skips(const Rows& rows) {
  Region* region = emulator_.machine().memory.nearest(rows.address);
  if (region == nullptr || region->freed ||
      (rows.bytes() <= LARGEST_COPY && rows.height == 1 && depth_ == Depth::Blocks))
    return false;
  if (depth_ == Depth::Blocks && rows.height > 1 && rows.height * rows.pitch <= LARGEST_COPY) return false;
  if (depth_ == Depth::Blocks) forget(*region);
  return true;
}

Answer Sampler::copy(const call::Copy& copy, const Caller& caller) {
  Region* from = emulator_.machine().memory.nearest(copy.from.address);
  const Region* to = emulator_.machine().memory.nearest(copy.to);
  if (from != nullptr && (to == nullptr || to->is_shared)) {
    // A flag that no block of the sample has set may be one that another block would.
    has_misled_host_ |= from->undefined != 0 || depth_ != Depth::Blocks || (has_left_out_any_ && !from->is_lent());
    // Zeros end a host's loop that waits for a flag to clear, where the emulator's poison would not.
    if (depth_ != Depth::Blocks && !from->freed && !from->is_shared) {
      from->resize(from->size, false, Bytes::Use::Sparse);
      const bool has_room =
          copy.from.address >= from->base && copy.from.address - from->base + sizeof HUGE_COUNT <= from->size;
      if (depth_ == Depth::Bounds && has_room)
        emulator_.poke({copy.from.address, sizeof HUGE_COUNT}, reinterpret_cast<const u8*>(&HUGE_COUNT));
    }
  } else if (skips(copy.to_rows())) {
    return {};
  }
  return emulator_.carry_out(copy, caller);
}

Answer Sampler::carry_out(const Call& call, const Caller& caller) {
  if (++calls_ > Recording::MOST_STEPS) obstacle_ = "it calls the runtime more than 200,000 times";
  if (depth_ == Depth::Bounds && calls_ > MOST_CALLS_FOR_BOUNDS) obstacle_ = "its grids are known by now";
  // Calls cost nothing here, since their number has its own limit.
  const u64 spent = emulator_.machine().executed;
  const bool has_room = spent < MOST_FOR_A_RUN + calls_ * Emulator::CALL_COST;
  emulator_.set_budget(has_room ? MOST_FOR_A_LAUNCH : 0);
  if (is_one_of<call::Algebra>(call)) obstacle_ = "it calls a library";
  if (!obstacle_.empty() && is_one_of<call::Algebra>(call)) return {};
  if (is_one_of<call::Launch>(call)) return launch(call, caller);
  if (const auto* one = std::get_if<call::Copy>(&call)) return copy(*one, caller);
  if (const auto* fill = std::get_if<call::Fill>(&call); fill != nullptr && skips(fill->to)) return {};
  return emulator_.carry_out(call, caller);
}

std::optional<Halt> Sampler::halted() const {
  const bool is_lost =
      !obstacle_.empty() || emulator_.log().has_error() || (has_misled_host_ && depth_ == Depth::Blocks);
  return is_lost ? Halt::Error : emulator_.halted();
}

std::string Sampler::obstacle() const {
  if (!obstacle_.empty()) return obstacle_;
  if (!emulator_.log().has_error()) {
    if (has_misled_host_) return "its host code reads what all the blocks compute";
    if (emulator_.halted() == Halt::OutOfBudget) return "even one of its blocks takes too long to emulate";
  }
  const std::vector<Finding> findings = emulator_.log().findings();
  if (findings.empty()) return "it did not finish";
  const Finding& first = findings.front();
  const bool needs_the_rest = first.kind == pmpp::Kind::Uninitialized || first.kind == pmpp::Kind::Timeout;
  return needs_the_rest ? "its threads depend on values that a few blocks do not give" : first.message;
}

}  // namespace pmpp::timing
