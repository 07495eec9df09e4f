// Where in a recording the checks found something.
#include "emulator/checks/wording.h"
#include "inspect/replay/packing.h"
#include "inspect/replay/recorder.h"

namespace pmpp::inspect {
namespace {

using FaultKind = emulator::Fault::Kind;

constexpr std::size_t MOST_MARKS = 20;

constexpr std::pair<FaultKind, const char*> FAULT_WORDS[] = {
    {FaultKind::OutOfBounds, ", which is out of bounds"},
    {FaultKind::Misaligned, " at a misaligned address"},
    {FaultKind::UseAfterFree, ", which has been freed"},
    {FaultKind::InputWritten, ", which is an input"},
    {FaultKind::UndefinedAddress, "uses an address that has no value"},
    {FaultKind::UndefinedBranch, "branches on something that has no value"},
    {FaultKind::UndefinedPrinted, "prints something that has no value"},
    {FaultKind::SplitBarrier, "waits at a barrier that others do not reach"},
    {FaultKind::NotInOwnMask, "is not in its own mask"},
    {FaultKind::MaskNeverMet, "waits for lanes that never come"},
    {FaultKind::Trap, "traps"},
    {FaultKind::Assertion, "fails an assertion"},
    {FaultKind::StackOverflow, "overflows its stack"},
    {FaultKind::Deadlock, "waits for ever"},
    {FaultKind::EndlessLoop, "loops for ever"},
};

}  // namespace

void Recorder::on_fault(const emulator::Fault& fault) {
  const auto* words = std::ranges::find(FAULT_WORDS, fault.kind, &std::pair<FaultKind, const char*>::first);
  if (launch_ == nullptr || words == std::end(FAULT_WORDS) || recording_.marks.size() >= MOST_MARKS ||
      !marked_.emplace(fault.instruction.statement, static_cast<u64>(fault.kind)).second)
    return;
  const Warp& warp = fault.warp;
  Mark::Side side{{static_cast<u32>(writers_.launches().size() - 1), warp.block.index, warp.thread(fault.lane)},
                  warps_.contains(&warp) ? warps_[&warp].last_step : NONE,
                  words->second};
  if (fault.form != nullptr) {
    std::string element = "memory";
    if (const Region* region = fault.region) {
      const auto offset = static_cast<s64>(fault.value - region->base);
      element = emulator::element_name(*sources_, *region, offset, fault.form->element_size);
    }
    side.does = emulator::verb(*fault.form) + " " + element + side.does;
  }
  recording_.marks.push_back({.sides = {side}});
}

Mark::Side Recorder::side_of(const emulator::Race::Side& side, bool is_this_launch, const Mark& race) const {
  const emulator::AccessRecord& record = side.record;
  const auto launch = static_cast<u32>(writers_.launches().size() - 1);
  Mark::Side found{{is_this_launch ? launch : NONE, record.block, u32{record.warp} * WARP_SIZE + side.lane},
                   NONE,
                   side.writes ? "writes" : "reads"};
  for (std::size_t at = recording_.steps.size(); at-- > 0;) {
    const Step& step = recording_.steps[at];
    if (step.block != record.block || step.warp != record.warp || (step.launch == launch) != is_this_launch) continue;
    for (const Touch& touch : recording_.touches_of(at)) {
      if (touch.instruction != record.instruction || touch.array != race.array ||
          !emulator::has_lane(touch.lanes, side.lane))
        continue;
      const std::vector<u32> indices =
          Unpacker{&recording_.words[touch.words]}.numbers(emulator::lane_count(touch.lanes));
      const s64 first = indices[emulator::lane_count(touch.lanes & (emulator::LANE_BIT[side.lane] - 1))];
      if (race.index < first || race.index >= first + touch.width) continue;
      found.thread.launch = step.launch;
      found.step = static_cast<u32>(at);
      return found;
    }
  }
  return found;
}

void Recorder::on_race(const emulator::Race& race) {
  const auto [first, second] = std::minmax(race.earlier.record.instruction, race.later.record.instruction);
  if (launch_ == nullptr || race.rule != emulator::Rule::DataRace || recording_.marks.size() >= MOST_MARKS ||
      !marked_.emplace(&launch_->program, u64{first} << 32 | second).second)
    return;
  races_.emplace_back(race, array_of(*race.region, Format::I32, race.later.record.block));
}

/// The detector hears of an access first, so a race is placed only once that access is recorded too.
void Recorder::place_races() {
  for (const auto& [race, number] : std::exchange(races_, {})) {
    Mark mark{.is_race = true, .array = number};
    mark.index = static_cast<s64>(race.offset) / size_of(recording_.arrays[mark.array].format);
    mark.sides = {side_of(race.earlier, race.earlier.record.operation == race.later.record.operation, mark),
                  side_of(race.later, true, mark)};
    const RecordedArray& array = recording_.arrays[mark.array];
    for (Mark::Side& side : mark.sides) side.does += " " + element_text(array.name, array.extents, mark.index);
    // A copy on another stream is no thread.
    std::erase_if(mark.sides, [](const Mark::Side& side) { return side.thread.launch == NONE; });
    if (mark.sides.size() == 2 && mark.sides[1].step < mark.sides[0].step && mark.sides[0].step != NONE)
      std::swap(mark.sides[0], mark.sides[1]);
    recording_.marks.push_back(std::move(mark));
  }
}

}  // namespace pmpp::inspect
