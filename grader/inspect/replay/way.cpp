#include "inspect/replay/way.h"

#include "inspect/replay/packing.h"

namespace pmpp::inspect {
namespace {

/// Of a loop, so many rounds are shown at its start, and one at its end.
constexpr std::size_t FIRST_ROUNDS = 2;

Stop stop_at(const Recording& recording, u32 step, int lane) {
  const auto place_among = [&](LaneMask lanes) { return emulator::lane_count(lanes & (emulator::LANE_BIT[lane] - 1)); };
  Stop stop{step};
  for (const Touch& touch : recording.touches_of(step)) {
    if (!emulator::has_lane(touch.lanes, lane)) continue;
    const int count = emulator::lane_count(touch.lanes);
    const int own = place_among(touch.lanes);
    Unpacker words{&recording.words[touch.words]};
    ThreadAccess& access = stop.accesses.emplace_back(ThreadAccess{touch.array, touch.kind, words.numbers(count)[own]});
    if (touch.kind != Touch::WRITE) access.writer = words.numbers(count)[own];
    for (u32 part = 0; part < touch.width && !emulator::has_lane(touch.unset, lane); ++part)
      access.values.push_back(words.values(count, recording.arrays[touch.array].format)[own]);
  }
  for (const Change& change : recording.changes_of(step)) {
    if (!emulator::has_lane(change.lanes, lane)) continue;
    const std::vector<u64> values = Unpacker{&recording.words[change.words]}.values(
        emulator::lane_count(change.lanes), recording.variables[change.variable].format);
    stop.assignments.push_back({change.variable, values[place_among(change.lanes)]});
  }
  return stop;
}

class Folder {
 public:
  Folder(const Recording& recording, std::vector<Stop>& stops, std::size_t kept)
      : recording_(recording), stops_(stops), kept_(kept) {}

  /// A loop shows as a place that comes again. The first to do so is the head of the outermost.
  void fold(std::size_t begin, std::size_t end) {
    std::map<std::pair<u32, u32>, std::vector<std::size_t>> visits;
    for (std::size_t at = begin; at < end; ++at) visits[place_of(at)].push_back(at);
    for (std::size_t at = begin; at < end; ++at) {
      std::vector<std::size_t> heads = visits[place_of(at)];
      std::erase_if(heads, [&](std::size_t head) { return head < at; });
      if (heads.size() < 2) continue;
      fold_rounds(heads);
      at = heads.back();
    }
  }

 private:
  std::pair<u32, u32> place_of(std::size_t stop) const {
    const Step& step = recording_.steps[stops_[stop].step];
    return {step.instruction, step.chain};
  }

  bool must_show(std::size_t begin, std::size_t end) const {
    return (begin <= kept_ && kept_ < end) || std::any_of(stops_.begin() + begin, stops_.begin() + end,
                                                          [](const Stop& stop) { return !stop.marks.empty(); });
  }

  void fold_rounds(const std::vector<std::size_t>& heads) {
    const std::size_t rounds = heads.size() - 1;
    for (std::size_t round = 0; round < rounds;) {
      std::size_t end = round;
      while (end >= FIRST_ROUNDS && end + 1 < rounds && !must_show(heads[end], heads[end + 1])) ++end;
      if (end - round < 2) {
        fold(heads[round] + 1, heads[round + 1]);
        ++round;
        continue;
      }
      stops_[heads[round]].folded_rounds = static_cast<u32>(end - round);
      stops_[heads[round]].folded_stops = static_cast<u32>(heads[end] - heads[round]);
      round = end;
    }
  }

  const Recording& recording_;
  std::vector<Stop>& stops_;
  std::size_t kept_;
};

}  // namespace

std::vector<Stop> way_of(const Recording& recording, const ThreadId& thread,
                         std::optional<std::pair<u32, s64>> wanted) {
  const auto lane = static_cast<int>(thread.thread % WARP_SIZE);
  std::vector<Stop> stops;
  std::size_t kept = NONE;
  for (u32 at = 0; at < recording.steps.size(); ++at) {
    const Step& step = recording.steps[at];
    if (step.launch != thread.launch || step.block != thread.block || step.warp != thread.thread / WARP_SIZE ||
        !emulator::has_lane(step.lanes, lane))
      continue;
    Stop& stop = stops.emplace_back(stop_at(recording, at, lane));
    for (const ThreadAccess& access : stop.accesses) {
      if (wanted && access.kind != Touch::READ && access.array == wanted->first && access.index <= wanted->second &&
          wanted->second < access.index + std::ssize(access.values))
        kept = stops.size() - 1;
    }
    for (u32 mark = 0; mark < recording.marks.size(); ++mark) {
      const std::vector<Mark::Side>& sides = recording.marks[mark].sides;
      for (u32 side = 0; side < sides.size(); ++side) {
        if (sides[side].step == at && sides[side].thread.thread == thread.thread) stop.marks.emplace_back(mark, side);
      }
    }
  }
  Folder(recording, stops, kept).fold(0, stops.size());
  return stops;
}

}  // namespace pmpp::inspect
