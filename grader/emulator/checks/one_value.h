/// @file
/// Tells when the races of a launch cannot change its result, because it stores only one value to their array. A
/// level of a breadth-first search is such a launch.
#pragma once

#include <map>

#include "emulator/checks/race.h"

namespace pmpp::emulator {

class OneValueCheck {
 public:
  void begin(const Program& program);
  bool is_active() const { return program_ != nullptr; }
  void on_access(const Access& access);
  void on_run(const Warp& warp, u32 first, u32 end, LaneMask lanes);

  /// Whether a race within this launch could still turn out to be harmless.
  bool may_excuse(const Race& race) const;
  /// At the end of the launch: whether such a race has the same result whichever side wins it.
  bool is_harmless(const Race& race) const;

 private:
  /// The distinct values of something, as long as they are few.
  struct Few {
    static constexpr std::size_t MOST = 8;

    std::vector<u64> values;
    bool are_many() const { return values.size() > MOST; }
    bool may_hold(u64 value) const { return are_many() || std::ranges::count(values, value) > 0; }
    void add(u64 value) {
      if (!may_hold(value)) values.push_back(value);
    }
  };

  /// What one instruction stored in one region.
  struct Use {
    Few values;
    Few offsets;
    Few replaced;
  };

  const TestedLoad* tested(u32 load) const;
  bool tests_agree(const TestedLoad& load, u64 old_value, u64 new_value) const;
  bool only_claims(const Region& region) const;

  const Program* program_ = nullptr;
  std::map<std::pair<const Region*, u32>, Use> uses_;
  std::map<u32, Few> compared_with_;  ///< by the step of a test
};

}  // namespace pmpp::emulator
