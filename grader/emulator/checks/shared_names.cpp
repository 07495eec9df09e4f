#include "emulator/checks/shared_names.h"

#include <fmt/format.h>

#include "emulator/checks/wording.h"

namespace pmpp::emulator {

void SharedNamesCheck::on_launch_begin(const Launch& launch) {
  is_looking_ = launch.program.dynamic_shared_names.size() > 1;
}

void SharedNamesCheck::on_block_begin(const Block& block) {
  if (!is_looking_) return;
  if (seats_.size() <= block.seat) seats_.resize(block.seat + 1);
  seats_[block.seat].assign(block.warps.front().launch.dynamic_shared, {});
}

void SharedNamesCheck::on_access(const Access& access) {
  const Region& region = *access.region;
  if (!is_looking_ || region.space != Space::Shared || region.kind != Region::Kind::Allocation) return;
  const Launch& launch = access.warp.launch;
  const u8 name = access.instruction.shared_name;
  const auto own = static_cast<u8>(1U << name >> 1);
  for (const int lane : EachLane(access.lanes)) {
    Byte& byte = seats_[region.block->seat][access.offsets[lane]];
    if (access.form->writes) {
      byte = {access.instruction.index, static_cast<u8>(name == 0 ? 0 : byte.stored_through | own)};
      continue;
    }
    const Instruction& store = launch.program.code[byte.last_store];
    if ((byte.stored_through & own) == 0 || store.shared_name == name) continue;
    const std::vector<std::string>& names = launch.program.dynamic_shared_names;
    const auto element = [&](const Instruction& step) {
      return element_name(names[step.shared_name - 1], Space::Shared, access.offsets[lane], step.memory.element_size);
    };
    log_.add({.kind = Kind::Race,
              .message = fmt::format("{} has been overwritten by {}, which is the same memory",
                                     element(access.instruction), element(store)),
              .locations = {locate(store.site, "this stores " + element(store)),
                            locate(access.instruction.site,
                                   describe_thread(access.warp, lane) + " reads " + element(access.instruction))},
              .advice =
                  "Every extern __shared__ array starts at the same address. Declare one, and point the other into it: "
                  "`float* b = a + n;`."});
    is_looking_ = false;
    return;
  }
}

}  // namespace pmpp::emulator
