/// @file
/// All that a program asked of the GPU and that takes time, in the order in which it asked.
#pragma once

#include <functional>

#include "emulator/driver/emulator.h"
#include "timing/meter.h"

namespace pmpp::timing {

struct Step {
  enum class Kind : u8 {
    Launch,
    Library,
    Fill,
    DeviceCopy,
    Upload,
    Download,
    Free,
    NewStream,
    RecordEvent,
    StreamWaits,
    HostWaits,
    WaitForAll
  };

  Kind kind = Kind::Launch;
  StreamId stream{};
  std::optional<EventId> event{};
  bool blocks = false;  ///< the host waits for it; of a new stream, that it takes turns with the default one
  bool is_pinned = false;
  double bytes = 0;
  double rows = 1;
  double multiply_adds = 0;  ///< of a library's call
  u32 type = 0;              ///< of their factors
  u32 device = 0;
  double repeats = 1;                     ///< it stands for this many like it
  std::size_t launch = 0;                 ///< among the recording's
  std::map<Address, UsedArray> arrays{};  ///< of a copy or a fill
};

struct Recording {
  static constexpr std::size_t MOST_STEPS = 200'000;

  std::vector<Step> steps;
  /// Launches of one kernel and shape share an entry.
  std::vector<LaunchUsage> launches;
  /// The size of every allocation, by its identity.
  std::map<std::string, double> sizes;

  void add(Step step, const LaunchUsage* usage);
  void note_sizes(const emulator::GlobalMemory& memory);
};

/// Stands before the emulator, whose observers must include the meter.
class Recorder : public Driver {
 public:
  /// The usage is that of a launch, or else null.
  using Sink = std::function<void(const Step&, const LaunchUsage*)>;

  /// `next` is the emulator, or leads to it.
  Recorder(Driver& next, emulator::Emulator& emulator, Meter& meter, Sink sink)
      : next_(next), emulator_(emulator), meter_(meter), sink_(std::move(sink)) {}

  Answer carry_out(const Call& call, const Caller& caller) override;
  std::optional<Halt> halted() const override { return next_.halted(); }
  void peek(const Span& span, u8* to) override { next_.peek(span, to); }
  void poke(const Span& span, const u8* from) override { next_.poke(span, from); }

 private:
  std::optional<Step> step_for(const Call& call, const Answer& answer);
  Step step_for(const call::Copy& copy);
  Step step_for(const call::Algebra& call);

  Driver& next_;
  emulator::Emulator& emulator_;
  Meter& meter_;
  Sink sink_;
};

}  // namespace pmpp::timing
