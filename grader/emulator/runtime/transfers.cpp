#include "emulator/runtime/transfers.h"

#include <utility>

namespace pmpp::emulator {

void Transfers::clear() {
  input_copies_.clear();
  kernel_read_input_ = false;
  bytes_to_host_ = 0;
}

void Transfers::on_access(const Access& access) {
  const Region& region = *access.region;
  if (region.space != Space::Global) return;
  if (access.form->writes) on_write(region);
  if (access.form->reads && !kernel_read_input_)
    kernel_read_input_ = region.holds_input || input_copies_.contains(&region);
}

void Transfers::on_copy(const Region& to, const Region& from) {
  if (from.holds_input || input_copies_.contains(&from)) input_copies_.insert(&to);
}

void Transfers::on_write(const Region& region) {
  if (region.is_mapped()) written_.insert(&region);
}

void Transfers::on_free(const Region& region) {
  written_.erase(&region);
  guarded_.erase(&region);
}

std::vector<Guard> Transfers::take_guards(bool lift) {
  std::vector<Guard> guards;
  for (const Region* region : lift ? guarded_ : written_)
    guards.push_back({region->base, region->size, lift ? 0U : 1U});
  guarded_.merge(written_);
  written_.clear();
  if (lift) guarded_.clear();
  return guards;
}

}  // namespace pmpp::emulator
