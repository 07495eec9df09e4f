#include "judge/devices/backend.h"

#include "exercises/support/elements.h"
#include "judge/system/errors.h"

namespace pmpp {

runner::Instruction SolveCall::instruction(const std::vector<std::uint64_t>& addresses) const {
  if (arguments.size() > runner::MAX_ARGUMENTS) throw SetupError("an exercise's solve may have at most 32 parameters");
  runner::Instruction solve;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    solve.words[i] = arguments[i].array >= 0 ? addresses[arguments[i].array] : arguments[i].bits;
  }
  return solve;
}

std::uint8_t poison_for(Element element) { return is_floating(element) ? 0xff : 0xa5; }

}  // namespace pmpp
