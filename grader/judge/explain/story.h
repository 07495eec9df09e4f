/// @file
/// Puts into words where a wrong value came from.
#pragma once

#include "inspect/flow/provenance.h"
#include "judge/trial.h"

namespace pmpp {

/// Adds lines and sentences to the first finding of `failed`, which names the element that this is the provenance of.
void tell_story(const inspect::Provenance& provenance, Outcome& failed, const TrialOptions& trial);

}  // namespace pmpp
