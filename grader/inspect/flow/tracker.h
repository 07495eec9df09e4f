/// @file
/// Follows every value through registers and memory: which inputs it is made from, what made it, and what befell it.
#pragma once

#include <set>

#include "inspect/flow/graph.h"
#include "inspect/flow/provenance.h"
#include "inspect/lines.h"
#include "inspect/writers.h"

namespace pmpp::inspect {

/// What travels with a value.
struct Tag {
  Node flow = 0;
  u32 mishap = 0;
  u32 made_on = 0;  ///< a line
  Maker maker = Maker::Unknown;

  bool operator==(const Tag&) const = default;
};

class Tracker : public Inspector {
 public:
  /// Beyond any of these it gives up, and the program runs on at its usual speed.
  static constexpr u64 MOST_STEPS = 6'000'000;
  static constexpr u64 MOST_NODES = 8'000'000;
  static constexpr u64 MOST_REGISTERS = 250'000;  ///< of all resident warps
  static constexpr u64 LARGEST_REGION = 16 << 20;

  /// Optimised code has its libraries inlined, whose tricks with integers would pass for the user's mishaps.
  explicit Tracker(bool is_optimised) : is_optimised_(is_optimised) {}

  /// Of the last call, whose device must still exist. Nothing if it gave up.
  std::optional<Provenance> provenance_of(int array, s64 index) const;

  void on_start(const Sources& sources, const std::vector<LentArray>& arrays) override;
  void on_launch_begin(const Launch& launch) override;
  void on_launch_end(const Launch&) override;
  void on_block_begin(const emulator::Block& block) override;
  void on_library_call(std::span<const emulator::LibraryAccess>) override { state_.has_given_up = true; }
  void before_step(const Warp& warp, const Instruction& step, LaneMask lanes) override;
  void after_step(const Warp& warp, const Instruction& step, LaneMask lanes) override;
  void on_access(const Access& access) override;
  void on_pass(const emulator::Move& move) override { copy(move); }
  void on_async_access(const emulator::AsyncAccess&) override { state_.has_given_up = true; }
  void on_copy(const emulator::Move& move, const CallSite& site) override;
  void on_download(const Region& region, u64 offset, u64 bytes) override;

 private:
  struct Input {
    int array = 0;
    Node first = 0;
    int element_size = 1;
    std::vector<bool> is_read{};
    std::set<u32> lines{};
  };

  /// All that starts afresh with each call.
  struct State {
    std::vector<LentArray> arrays{};
    std::map<const Region*, Input> inputs{};
    FlowGraph graph{};
    std::vector<Mishap> mishaps{1};
    Shadow<Tag> memory{};
    Writers writers{};
    u64 steps = 0;
    bool has_given_up = false;
    bool is_exact = true;
  };

  // tracker.cpp
  Lanes<Tag>& tags(Reg reg) { return (*registers_)[reg.slot]; }
  Tag made(Tag tag, Maker maker) const;
  /// A register that no step has written holds a constant.
  Tag tag_in(Reg reg, int lane);
  Tag join(const Tag& a, const Tag& b, bool adds = false);
  void steer(Reg reg, LaneMask lanes);
  Tag computed(const Instruction& step, int lane);
  void shuffle(const Instruction& step, LaneMask lanes);
  void mix(const Instruction& step, LaneMask lanes);
  void look_for_mishap(const Warp& warp, Reg result, int lane, Tag& tag);
  u32 add(const Mishap& mishap);

  // tracked_memory.cpp
  Tag read(const Region& region, u64 offset, u64 bytes);
  void write(const Region& region, u64 offset, u64 bytes, const Tag& tag);
  void copy(const emulator::Move& move);
  void update(const Access& access, int lane, const Tag& address);

  bool is_optimised_;
  const Sources* sources_ = nullptr;
  State state_;
  Lines lines_;
  std::map<const Program*, std::vector<Meaning>> meanings_;
  const std::vector<Meaning>* program_ = nullptr;
  std::unordered_map<const Warp*, std::vector<Lanes<Tag>>> warps_;
  u64 registers_in_use_ = 0;
  std::set<const Region*> fleeting_;  ///< the launch's shared and local memory

  // Of the step that is running.
  std::vector<Lanes<Tag>>* registers_ = nullptr;
  const Meaning* meaning_ = nullptr;
  u32 line_ = 0;
  bool is_own_ = false;
  bool is_watched_ = false;
  bool has_accessed_ = false;
  Lanes<OperandValues> operands_{};
  std::array<Lanes<Tag>, MOST_OPERANDS> operand_tags_{};
  std::array<Lanes<u64>, 3> values_{};  ///< of its sources, where they decide which one its result is
  Lanes<Tag> fetched_{};                ///< by a step that is no plain load
};

}  // namespace pmpp::inspect
