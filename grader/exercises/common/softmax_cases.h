/// @file
/// The cases, goals and limits that softmax and softmax_f16 have in common.
#pragma once

#include <pmpp/exercise.h>

namespace pmpp {

inline Cases softmax_cases() {
  return {.required = {"outer=1,dim=1,inner=1",
                       "outer=4,dim=4,inner=1",
                       "outer=1,dim=4,inner=4",
                       "outer=4,dim=4,inner=1,in_place",
                       "outer=1,dim=4,inner=4,in_place",
                       "outer=3,dim=5,inner=7",
                       "outer=5,dim=33,inner=1,high",
                       "outer=5,dim=33,inner=1,low",
                       "outer=2,dim=1,inner=131",
                       "outer=2,dim=37,inner=5,high",
                       "outer=2,dim=37,inner=5,low",
                       "outer=2,dim=37,inner=5,spike",
                       "outer=2,dim=37,inner=5,masked",
                       "outer=9,dim=257,inner=1,spike",
                       "outer=9,dim=257,inner=1,masked",
                       "outer=3,dim=13,inner=259,in_place",
                       "outer=11,dim=1025,inner=1,in_place",
                       "outer=67,dim=131,inner=1",
                       "outer=2,dim=1031,inner=3",
                       "outer=2,dim=4099,inner=1,sparse"},
          .large = {"outer=1,dim=131075,inner=1,flat", "outer=1,dim=131075,inner=1,sparse", "outer=64,dim=4096,inner=1",
                    "outer=8,dim=64,inner=512", "outer=512,dim=512,inner=1", "outer=65537,dim=17,inner=1"},
          .gpu = {"outer=1,dim=131075,inner=33,masked", "outer=192,dim=512,inner=512,in_place",
                  "outer=98304,dim=512,inner=1,in_place", "outer=384,dim=131072,inner=1,sparse"},
          .benchmark = {"outer=1,dim=1,inner=4194304", "outer=1,dim=16,inner=262144", "outer=16,dim=512,inner=512",
                        "outer=8192,dim=512,inner=1", "outer=1,dim=12,inner=4194304", "outer=12,dim=16,inner=262144",
                        "outer=192,dim=512,inner=512", "outer=98304,dim=512,inner=1"},
          .repeating = {"outer", "inner"}};
}

/// A thread for each line misses `parallel` on the last axis; a warp for each misses `coalesced` on the others.
inline std::vector<Goal> softmax_goals(double along_rows, double across_rows) {
  return {{Measure::Parallel, 30000, "outer=64,dim=4096,inner=1"},
          {Measure::OwnKernels, 0, "outer=64,dim=4096,inner=1"},
          {Measure::Coalesced, 2.5, "outer=8,dim=64,inner=512"},
          {Measure::FewPasses, 2.5, "outer=64,dim=4096,inner=1"},
          {Measure::Pace, along_rows, "outer=512,dim=512,inner=1", "outer=98304,dim=512,inner=1"},
          {Measure::Pace, across_rows, "outer=8,dim=64,inner=512", "outer=192,dim=512,inner=512", "pace across"}};
}

inline std::vector<Limit> softmax_limits() {
  return {{"outer", 1, 98'304}, {"dim", 1, 131'075}, {"inner", 1, 4'194'304}, {"outer*dim*inner", 1, 50'331'648}};
}

}  // namespace pmpp
