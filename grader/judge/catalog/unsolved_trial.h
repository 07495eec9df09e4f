/// @file
/// A trial with no submission, for asking an exercise about a case.
#pragma once

#include "judge/catalog/inputs.h"

namespace pmpp {

/// It ends, by throwing Ended, at whatever needs a submission and is not overridden.
class UnsolvedTrial : public TrialInputs {
 public:
  struct Ended {};

  explicit UnsolvedTrial(std::string case_name, std::uint64_t seed = 0, int repeat = 0)
      : TrialInputs(std::move(case_name), seed, repeat, 1) {}

  void run(const Exercise& exercise) {
    try {
      exercise.trial(*this);
    } catch (const Ended&) {
      return;
    }
  }

 protected:
  void call(const std::vector<Argument>&) override { throw Ended(); }
  void compare(int, const std::function<Expected(Index)>&) override {}
  void hear(int, const Objection&) override {}
  void match(const std::vector<Field>&, const std::vector<Index>&) override {}
  const void* written(int) override { throw Ended(); }
};

}  // namespace pmpp
