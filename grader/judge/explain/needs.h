/// @file
/// Which inputs the right value of an element depends on. It asks the exercise's own definition, by changing inputs and
/// seeing whether that value moves, so it needs no solution and serves a private exercise too.
#pragma once

#include "judge/trial.h"

namespace pmpp {

struct Needs {
  std::vector<Index> elements{};
  bool is_complete = true;  ///< false if the search ran out of tries
};

/// Whether its elements may be changed. An integer may be an index, which a definition trusts.
bool can_be_probed(const HostArray& input);

/// Among `candidates`, which are elements of input number `input`, for the element that `failed` names.
Needs needed_among(const std::vector<Index>& candidates, int input, const Outcome& failed, const TrialOptions& trial);

}  // namespace pmpp
