/// @file
/// Files that build for any GPU, and run only on Hopper.
#pragma once

#include <algorithm>

#include "base/text.h"
#include "judge/result.h"
#include "judge/trial.h"

namespace pmpp {

/// Whether a run on an earlier GPU asked for a cluster or a tensor map, or met a trap that stands in for Hopper's code.
inline bool turns_out_to_need_hopper(const Outcome& outcome, const SourceTexts& sources) {
  const bool has_code_for_it =
      std::ranges::any_of(sources, [](const auto& source) { return contains(source.second, "__CUDA_ARCH_"); });
  return std::ranges::any_of(outcome.findings, [&](const Finding& one) {
    return one.message.ends_with(emulator::NEEDS_HOPPER) || (has_code_for_it && one.message.ends_with(" traps"));
  });
}

}  // namespace pmpp
