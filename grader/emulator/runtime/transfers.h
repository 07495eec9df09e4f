/// @file
/// Follows data between the inputs, the kernels and the host.
#pragma once

#include <set>

#include "emulator/machine/observer.h"

namespace pmpp::emulator {

/// Tells whether the GPU did the work, and keeps the host from touching mapped memory unseen.
class Transfers : public Observer {
 public:
  /// Starts counting afresh.
  void clear();
  bool kernel_read_input() const { return kernel_read_input_; }
  u64 bytes_to_host() const { return bytes_to_host_; }

  void on_access(const Access& access) override;
  void on_copy(const Region& to, const Region& from);
  void on_write(const Region& region);
  void on_host_read(u64 bytes) { bytes_to_host_ += bytes; }
  void on_free(const Region& region);

  /// Guards for the mapped regions that were written since the last call. With `lift`, all guards end instead.
  std::vector<Guard> take_guards(bool lift);

 private:
  std::set<const Region*> input_copies_;
  std::set<const Region*> written_;
  std::set<const Region*> guarded_;
  bool kernel_read_input_ = false;
  u64 bytes_to_host_ = 0;
};

}  // namespace pmpp::emulator
