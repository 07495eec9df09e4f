/// @file
/// Finds two `extern __shared__` arrays that are used as if they lay apart.
#pragma once

#include "emulator/machine/state.h"
#include "protocol/finding.h"

namespace pmpp::emulator {

/// It reports a read, through one name, of a byte that was stored through that name and since then through another.
class SharedNamesCheck : public Observer {
 public:
  explicit SharedNamesCheck(FindingLog& log) : log_(log) {}

  void on_launch_begin(const Launch& launch) override;
  Hearing hears(const Block&) const override { return {.other_accesses = is_looking_}; }
  void on_block_begin(const Block& block) override;
  void on_access(const Access& access) override;

 private:
  struct Byte {
    u32 last_store = 0;
    u8 stored_through = 0;  ///< a bit for each name
  };

  FindingLog& log_;
  bool is_looking_ = false;
  std::vector<std::vector<Byte>> seats_;
};

}  // namespace pmpp::emulator
