/// @file
/// Spares the emulator work that it has done before, on the same memory, as in a timing loop.
#pragma once

#include "emulator/checks/timeline.h"
#include "emulator/driver/touches.h"

namespace pmpp::emulator {

/// The first run of some work shows which regions it touches. The second notes what they hold before and after. From
/// then on, whenever they hold the same before, they are simply given what they held after.
class Repeats {
 public:
  enum class Plan : u8 { Run, RunAndKeep, Repeat };

  struct Work {
    u32 number = 0;
    std::vector<Touch> touches{};
    u32 operation = 0;

   private:
    friend Repeats;
    struct Contents {
      Region* region = nullptr;
      std::string data;
      std::string states;
      u64 undefined = 0;
    };

    std::vector<u64> before{};
    std::vector<Contents> after{};
    std::optional<u64> generation{};  ///< of the timeline, once it is kept
    u32 misses = 0;
    u32 pause = 0;  ///< how many more times it simply runs
  };

  /// `identity` holds all that the work's result depends on, but memory. The reference lasts until the next call.
  Work& find(const std::string& identity);
  Plan plan(Work& work, const Timeline& timeline);
  /// Says whether the work, which has just run as the current operation, can be repeated from now on.
  static bool note_run(Work& work, Plan plan, const std::vector<Touch>& touches, const Timeline& timeline);
  static void restore(const Work& work);
  void on_change(const Region& region) { digests_.erase(&region); }

 private:
  std::vector<u64> digests_of(const std::vector<Touch>& touches);

  std::map<std::string, Work> known_;
  std::map<const Region*, u64> digests_;
};

}  // namespace pmpp::emulator
