/// @file
/// Lets a program run at a size that is far too large to emulate, by leaving out most blocks of each launch.
#pragma once

#include "emulator/checks/footprints.h"
#include "emulator/driver/emulator.h"

namespace pmpp::timing {

/// Whatever the missing blocks would have written counts as unwritten. If such a value steers a thread or the host, the
/// sample no longer stands for the whole, and the sampler halts.
class Sampler : public Driver {
 public:
  enum class Depth : u8 {
    Blocks,
    Launches,  ///< no block runs, and the host fetches zeros
    Bounds,    ///< no block runs, and the host fetches huge counts, which shows whether it caps its grids
  };

  /// The emulator's observers must include the footprints.
  Sampler(emulator::Emulator& emulator, emulator::Footprints& footprints, Depth depth);

  Answer carry_out(const Call& call, const Caller& caller) override;
  std::optional<Halt> halted() const override;
  void peek(const Span& span, u8* to) override { emulator_.peek(span, to); }
  void poke(const Span& span, const u8* from) override { emulator_.poke(span, from); }

  /// Why it has halted, as the end of a sentence.
  std::string obstacle() const;
  /// Whether the host has been given values that are not the true ones.
  bool has_misled_host() const { return has_misled_host_; }

 private:
  std::optional<u32> next_block(const emulator::Launch& launch, u32 started);
  Answer launch(const Call& call, const Caller& caller);
  Answer copy(const call::Copy& copy, const Caller& caller);
  /// Whether the rows are so many bytes that they are not written, but forgotten.
  bool skips(const Rows& rows);

  emulator::Emulator& emulator_;
  emulator::Footprints& footprints_;
  Depth depth_;
  std::map<const emulator::Program*, u32> launches_;
  u64 calls_ = 0;
  u64 launch_began_ = 0;
  bool left_out_blocks_ = false;  ///< of the last launch
  bool has_left_out_any_ = false;
  bool has_misled_host_ = false;
  std::string obstacle_;
};

}  // namespace pmpp::timing
