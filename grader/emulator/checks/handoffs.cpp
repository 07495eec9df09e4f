#include "emulator/checks/handoffs.h"

#include <algorithm>

namespace pmpp::emulator {
namespace {

/// Taking a number from a counter waits for nobody.
bool takes_a_ticket(const Access& access) {
  const std::vector<std::string>& words = access.instruction.statement->modifiers;
  return access.changed != 0 && std::ranges::count(words, "add") + std::ranges::count(words, "inc") > 0;
}

/// Whether what a read gives is next compared with a number.
bool awaits_a_constant(const std::vector<Instruction>& code, u32 read) {
  const Reg value = code[read].results.empty() ? code[read].result : code[read].results.front();
  const auto user =
      std::find_if(code.begin() + read + 1, code.end(), [&](const Instruction& one) { return one.reads(value); });
  return user != code.end() && user->statement != nullptr && user->statement->opcode == "setp" &&
         user->statement->operands.back().kind == ptx::Operand::Kind::Integer;
}

}  // namespace

void Handoffs::begin_launch(const Program& program, double hop) {
  hop_ = hop;
  can_wait_ = std::ranges::any_of(program.loops, [](const Loop& loop) { return !loop.awaited.empty(); });
  last_wait_ = nullptr;
  longest_line_ = 0;
  if (!can_wait_) return;
  posted_.clear();
  awaits_.assign(program.code.size(), Awaits::Nothing);
  for (const Loop& loop : program.loops) {
    for (const u32 read : loop.awaited)
      awaits_[read] = awaits_a_constant(program.code, read) ? Awaits::AConstant : Awaits::AnyValue;
  }
}

void Handoffs::begin_block(const Block& block) {
  if (!can_wait_) return;
  if (waits_.size() <= block.seat) waits_.resize(block.seat + 1);
  waits_[block.seat] = {};
}

void Handoffs::on_access(const Access& access, double now) {
  if (!can_wait_ || !access.form->strong || access.region->space != Space::Global) return;
  const Block& block = access.warp.block;
  auto& [delay, behind] = waits_[block.seat];
  const bool counts = takes_a_ticket(access);
  const Awaits awaits = counts ? Awaits::Nothing : awaits_[access.instruction.index];
  for (const int lane : EachLane(awaits != Awaits::Nothing ? access.lanes : 0)) {
    const auto found = posted_.find(access.region->base + access.offsets[lane]);
    if (found == posted_.end() || found->second.block == block.index) continue;
    // A gate stays open while those who pass count themselves in it, but a queue's next number waits for each of them.
    const Post& post = awaits == Awaits::AConstant ? found->second.last_set : found->second.last;
    if (post.time + hop_ <= now + delay) continue;
    delay = post.time + hop_ - now;
    behind = std::max(behind, post.behind + 1);
    longest_line_ = std::max(longest_line_, behind);
    last_wait_ = &access.instruction;
  }
  for (const int lane : EachLane(access.changed)) {
    const Post own{now + delay, behind};
    Posted& posted =
        posted_.try_emplace(access.region->base + access.offsets[lane], Posted{block.index, own, own}).first->second;
    // A block that looks back takes whichever of another's values is there, so only the first holds it up. A word that
    // passes from block to block, as a lock does, counts each time.
    if (posted.block == block.index && !posted.passes_on) continue;
    const Post last{std::max(posted.last.time, own.time), std::max(posted.last.behind, own.behind)};
    posted = {block.index, last, counts ? posted.last_set : last, true};
  }
}

}  // namespace pmpp::emulator
