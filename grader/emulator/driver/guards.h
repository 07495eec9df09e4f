/// @file
/// Keeps the host from touching mapped memory unseen while queued work may still be using it.
#pragma once

#include "emulator/checks/timeline.h"
#include "emulator/driver/touches.h"
#include "protocol/driver.h"

namespace pmpp::emulator {

/// Pages that work writes are closed to the host, and those that it reads are read-only. A page that cannot be guarded,
/// or that the host has been let into, is compared with a copy instead.
class Guards {
 public:
  struct Change {
    const Region* region = nullptr;
    u64 offset = 0;
    u64 bytes = 0;
    std::optional<CallSite> site{};  ///< at which the host was let into the page
  };

  void add(const Touch& touch, u32 stream, u32 position);
  /// The host may now write the page that holds this offset.
  void open(const Region& region, u64 offset, const CallSite& site);
  void on_free(const Region& region);
  /// What the host has changed in unguarded pages since the last update.
  std::vector<Change> changes() const;
  /// Guards what has been added, and lifts the guards of work that the host has waited for.
  void update(Host& host, const Timeline& timeline);

 private:
  struct Use {
    const Region* region = nullptr;
    Extent pages{};  ///< as addresses
    bool writes = false;
    u32 stream = 0;
    u32 position = 0;
    bool is_guarded = false;
  };

  struct Watched {
    Change part;
    std::string copy{};
  };

  void watch(const Region& region, Address page, const std::optional<CallSite>& site);

  std::vector<Use> uses_;
  std::vector<Use> ended_;
  std::map<std::pair<const Region*, Address>, Watched> watched_;
};

}  // namespace pmpp::emulator
