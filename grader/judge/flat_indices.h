/// @file
/// PTX knows every array as one row. This keeps findings from showing such an index as if the learner had written it.
#pragma once

#include "judge/result.h"

namespace pmpp {

/// Where a finding's lines index `tile` twice, rewrites `tile[33]` as `element 33 of tile`.
std::vector<Finding> with_flat_indices_named(std::vector<Finding> findings, const SourceTexts& sources);

}  // namespace pmpp
