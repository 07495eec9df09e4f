#include "emulator/machine/loops.h"

#include <algorithm>
#include <map>
#include <set>

namespace pmpp::emulator {
namespace {

/// The analysis is quadratic, so a kernel's loops beyond this many instructions in all are left to the budget.
constexpr std::size_t MOST_ANALYSED = 8'000;

/// The instructions of a loop that bear on whether a thread leaves it.
class Slice {
 public:
  Slice(const std::vector<Instruction>& code, std::vector<u32> body) : code_(code), body_(std::move(body)) {}

  /// Fills in what the loop's course depends on.
  void describe(Loop& loop) {
    loop.is_self_contained = !any([](const Instruction& one) { return one.flow == Flow::Call; });
    const bool memory_stands_still = !any([](const Instruction& one) {
      return one.memory.writes || one.flow == Flow::Barrier || one.flow == Flow::Collective || !one.arguments.empty();
    });
    for (const u32 index : body_) {
      if (leaves(index)) include(index);
    }
    while (!open_.empty()) {
      const u32 index = open_.back();
      open_.pop_back();
      const Instruction& one = code_[index];
      const bool steers = one.flow != Flow::Next && one.flow != Flow::Barrier && one.flow != Flow::Collective;
      const bool plain_load = one.flow == Flow::Next && one.memory.reads && !one.memory.strong;
      const bool repeatable = plain_load && (one.memory.space == Space::Param || memory_stands_still);
      if (one.taint == Taint::Handled && !steers && !repeatable) loop.is_self_contained = false;
      // A loop that moves on to another address, as in probing a hash table, does not wait for what it has read.
      const auto moves_on = [&](const Instruction& other) { return other.writes(one.sources[0]); };
      if (one.memory.reads && one.memory.strong && !any(moves_on)) loop.awaited.push_back(index);
      for (const Reg value : one.values) follow(value, index);
      for (const Reg source : one.sources) follow(source, index);
      follow({one.guard}, index);
      include_branches_around(one.rank);
    }
    for (const auto& [slot, reg] : carried_) loop.deciders.push_back(reg);
  }

 private:
  template <class Test>
  bool any(const Test& test) const {
    return std::ranges::any_of(body_, [&](u32 index) { return test(code_[index]); });
  }

  bool leaves(u32 index) const {
    const auto is_outside = [&](u32 next) {
      return code_[next].rank < code_[body_.front()].rank || code_[next].rank > code_[body_.back()].rank;
    };
    return code_[index].flow == Flow::Exit || code_[index].flow == Flow::Return ||
           std::ranges::any_of(successors(code_, index), is_outside);
  }

  void include(u32 index) {
    if (included_.insert(index).second) open_.push_back(index);
  }

  /// Includes whatever may have written the value that an instruction reads.
  void follow(Reg reg, u32 reader) {
    if (reg.slot == 0) return;
    for (u32 index = reader; index > 0 && code_[index - 1].flow == Flow::Next; --index) {
      if (!code_[index - 1].writes(reg)) continue;
      include(index - 1);
      // The steps of one guarded instruction run together or not at all.
      if (code_[index - 1].guard == 0 || code_[index - 1].ordinal == code_[reader].ordinal) return;
    }
    if (!carried_.emplace(reg.slot, reg).second) return;
    for (const u32 index : body_) {
      if (code_[index].writes(reg)) include(index);
    }
  }

  /// Includes each branch that can skip or repeat the instruction of this rank.
  void include_branches_around(u32 rank) {
    for (const u32 index : body_) {
      if (code_[index].flow == Flow::Next || included_.contains(index)) continue;
      for (const u32 next : successors(code_, index)) {
        const u32 from = code_[index].rank;
        const u32 to = code_[next].rank;
        // A branch back to the head skips the rest of the body.
        const bool skips = from < rank && (rank < to || next == body_.front());
        if (skips || (to <= rank && rank <= from)) include(index);
      }
    }
  }

  const std::vector<Instruction>& code_;
  std::vector<u32> body_;  ///< by rank
  std::set<u32> included_;
  std::vector<u32> open_;
  std::map<u32, Reg> carried_;  ///< from one straight run to another, by slot
};

}  // namespace

std::vector<Loop> loops_of(const Program& program) {
  const std::vector<Instruction>& code = program.code;
  std::vector<u32> by_rank(code.size());
  for (u32 index = 0; index < code.size(); ++index) by_rank[code[index].rank] = index;
  std::map<u32, u32> latches;
  for (const u32 index : by_rank) {
    for (const u32 next : successors(code, index)) {
      if (code[next].rank <= code[index].rank) latches[next] = index;
    }
  }
  std::vector<Loop> loops;
  std::size_t analysed = 0;
  for (const auto& [head, latch] : latches) {
    const std::vector<u32> body(by_rank.begin() + code[head].rank, by_rank.begin() + code[latch].rank + 1);
    Loop& loop = loops.emplace_back(Loop{head, latch});
    if (analysed + body.size() > MOST_ANALYSED) continue;
    analysed += body.size();
    Slice(code, body).describe(loop);
  }
  return loops;
}

}  // namespace pmpp::emulator
