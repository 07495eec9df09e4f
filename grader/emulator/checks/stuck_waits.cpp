#include "emulator/checks/stuck_waits.h"

#include <fmt/format.h>

#include "emulator/checks/wording.h"

namespace pmpp::emulator {
namespace {

/// One stuck wait holds up the others, so that which is furthest from plain waiting is the likeliest cause.
int suspicion_of(const Warp* warp) {
  const Mbarrier* barrier = warp->async.awaited.barrier;
  const auto holds_it_up = [warp](const Warp& other) {
    return other.index / 4 == warp->index / 4 && other.async.awaited.barrier != nullptr;
  };
  if (barrier == nullptr)
    return warp->async.awaited.instruction->text == "wgmma" && std::ranges::none_of(warp->block.warps, holds_it_up) ? 2
                                                                                                                    : 0;
  if (barrier->pending == 0) return 4;
  return barrier->pending < barrier->expected || barrier->bytes_sent != 0 ? 3 : 1;
}

std::pair<std::string, std::string> explain_stuck(const Awaited& awaited) {
  const Mbarrier* barrier = awaited.barrier;
  if (barrier == nullptr && awaited.instruction->text == "wgmma")
    return {"a warp waits for a wgmma that the rest of its warpgroup never commits",
            "All four warps of a warpgroup must run the same wgmma instructions."};
  if (barrier == nullptr)
    return {"some threads of a cluster never arrive at its barrier",
            "Every thread of every block of the cluster must reach the same cluster.sync()."};
  if (barrier->pending == 0) {
    return {
        fmt::format("an mbarrier expects {} bytes, and {} are sent", barrier->bytes_announced, barrier->bytes_sent),
        "Announce exactly the bytes of all the copies that report to the barrier in this phase. A box counts whole, "
        "even beyond the array's edge, and in each block that it is multicast to."};
  }
  if (barrier->pending < barrier->expected || barrier->bytes_sent != 0) {
    return {
        fmt::format("an mbarrier gets {} of the {} arrivals that its phase needs", barrier->expected - barrier->pending,
                    barrier->expected),
        "The count in mbarrier.init must be the number of threads that arrive in each phase. A copy is no arrival."};
  }
  return {
      fmt::format("threads wait for the end of phase {} of an mbarrier, in which nothing arrives", barrier->phases),
      "Check the parity. Phases count from 0, a wait names the parity of the phase whose end it awaits, and on a new "
      "barrier parity 1 passes at once."};
}

}  // namespace

std::optional<Finding> describe_stuck_wait(const Block& block) {
  const Launch& launch = block.warps.front().launch;
  std::vector<const Warp*> stuck;
  const auto add_warps = [&](const Block& one) {
    for (const Warp& warp : one.warps) {
      const Awaited& awaited = warp.async.awaited;
      if (warp.live != 0 && awaited.instruction != nullptr && awaited.version == launch.machine.version)
        stuck.push_back(&warp);
    }
  };
  if (block.cluster.empty()) add_warps(block);
  for (const Block* peer : block.cluster) add_warps(*peer);
  if (stuck.empty()) return std::nullopt;
  const auto likeliest = std::ranges::max_element(stuck, {}, suspicion_of);
  std::rotate(stuck.begin(), likeliest, likeliest + 1);

  const Awaited& cause = stuck.front()->async.awaited;
  const auto [why, advice] = explain_stuck(cause);
  Finding finding{.kind = Kind::Timeout,
                  .message = fmt::format("kernel {} never ends: {}", launch.program.name, why),
                  .advice = advice};
  const auto add_line = [&](const Instruction* instruction, const std::string& note) {
    if (instruction != nullptr) locate_with_caller(launch.program, *instruction, note, finding);
  };
  add_line(cause.instruction, describe_thread(*stuck.front(), cause.lane) + " waits for it");
  if (cause.barrier != nullptr && cause.barrier->pending == 0) {
    add_line(cause.barrier->announcer, "the bytes are announced here");
    add_line(cause.barrier->sender, "the last copy starts here");
  } else if (cause.barrier != nullptr && suspicion_of(stuck.front()) > 1) {
    add_line(cause.barrier->initialiser, "it is set up here");
    add_line(cause.barrier->last_arrival, "the last arrival is here");
  } else {
    for (const Warp* other : stuck)
      add_line(other->async.awaited.instruction, describe_thread(*other, other->async.awaited.lane) + " waits too");
  }
  return finding;
}

}  // namespace pmpp::emulator
