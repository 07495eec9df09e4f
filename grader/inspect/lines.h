/// @file
/// Numbers the user's lines, and knows which one a step belongs to.
#pragma once

#include "inspect/inspector.h"

namespace pmpp::inspect {

/// Line 0 stands for none.
class Lines {
 public:
  /// The steps that are asked about from now on are this program's.
  void enter(const Program& program);

  /// A step of a library's function belongs to the line that called it.
  u32 of(const Warp& warp, u32 step) const {
    u32 line = (*of_step_)[step];
    for (u32 chain = warp.chain; line == 0 && chain != 0; chain = warp.launch.chains[chain].caller)
      line = (*of_step_)[warp.launch.chains[chain].call];
    return line;
  }
  /// Whether the step lies in a function of the user's.
  bool is_own(u32 step) const { return (*of_step_)[step] != 0; }

  u32 of(const Location& place);
  const std::vector<Location>& all() const { return places_; }

 private:
  std::vector<Location> places_{1};
  std::map<std::pair<std::string, int>, u32> numbers_;
  std::map<const Program*, std::vector<u32>> programs_;
  const std::vector<u32>* of_step_ = nullptr;
};

/// The steps of one of a program's routines end here.
u32 end_of(const Program& program, std::size_t routine);

}  // namespace pmpp::inspect
