// How values pass between registers.
#include "inspect/flow/tracker.h"

#include "emulator/machine/shuffles.h"

namespace pmpp::inspect {
namespace {

using Kind = Mishap::Kind;

constexpr std::size_t MOST_MISHAPS = 500'000;

bool multiplies(Operation operation) { return operation == Operation::Multiply || operation == Operation::MultiplyAdd; }
bool is_sum(Operation operation) {
  return operation == Operation::Add || operation == Operation::Subtract || multiplies(operation);
}

}  // namespace

void Tracker::on_start(const Sources& sources, const std::vector<LentArray>& arrays) {
  sources_ = &sources;
  state_ = {.arrays = arrays};
  for (int i = 0; i < std::ssize(arrays); ++i) {
    const u64 elements = arrays[i].region->size / size_of(arrays[i].format);
    if (!arrays[i].has_data) continue;
    state_.inputs[arrays[i].region] = {i, state_.graph.add_array(elements), size_of(arrays[i].format),
                                       std::vector<bool>(elements)};
  }
}

void Tracker::on_launch_begin(const Launch& launch) {
  lines_.enter(launch.program);
  if (!meanings_.contains(&launch.program)) meanings_[&launch.program] = meanings_of(launch.program);
  program_ = &meanings_[&launch.program];
  state_.writers.begin(launch);
}

void Tracker::on_launch_end(const Launch& launch) {
  warps_.clear();
  registers_in_use_ = 0;
  for (const Region* region : std::exchange(fleeting_, {})) state_.memory.forget(region);
  state_.has_given_up |= !launch.nested.empty() || !launch.machine.textures.empty();
}

void Tracker::on_block_begin(const emulator::Block& block) {
  state_.writers.begin(block);
  for (const Region& region : block.shared) fleeting_.insert(&region);
  for (const Warp& warp : block.warps) fleeting_.insert(&warp.stack);
}

Tag Tracker::made(Tag tag, Maker maker) const {
  tag.made_on = line_;
  tag.maker = maker;
  return tag;
}

Tag Tracker::tag_in(Reg reg, int lane) {
  const Tag& tag = tags(reg)[lane];
  return tag.maker != Maker::Unknown ? tag : made(tag, is_own_ ? Maker::Constant : Maker::Computation);
}

Tag Tracker::join(const Tag& a, const Tag& b, bool adds) {
  const auto rank = [&](u32 mishap) { return std::pair(state_.mishaps[mishap].kind, ~mishap); };
  Tag joined = a;
  joined.flow = state_.graph.join(a.flow, b.flow, adds);
  if (b.mishap != 0 && rank(b.mishap) > rank(a.mishap)) joined.mishap = b.mishap;
  if (joined.mishap != 0 && state_.mishaps[joined.mishap].kind == Kind::Remainder) joined.mishap = 0;
  return joined;
}

void Tracker::steer(Reg reg, LaneMask lanes) {
  for (const int lane : EachLane(reg.slot != 0 ? lanes : 0)) state_.graph.let_steer(tags(reg)[lane].flow);
}

void Tracker::before_step(const Warp& warp, const Instruction& step, LaneMask lanes) {
  if (state_.has_given_up) return;
  const std::vector<Instruction>& code = warp.launch.program.code;
  // A collective that lanes reach from different places runs on copies, and a recursive call sets registers aside.
  const bool is_hidden =
      std::less()(&step, code.data()) || std::less()(&code.back(), &step) || warp.launch.chains[warp.chain].recursive;
  state_.has_given_up = is_hidden || ++state_.steps > MOST_STEPS || state_.graph.size() > MOST_NODES ||
                        registers_in_use_ > MOST_REGISTERS;
  if (state_.has_given_up) return;

  registers_ = &warps_[&warp];
  registers_in_use_ += warp.launch.program.slots - registers_->size();
  registers_->resize(warp.launch.program.slots);
  const u32 index = step.index;
  meaning_ = &(*program_)[index];
  line_ = lines_.of(warp, index);
  is_own_ = lines_.is_own(index);
  has_accessed_ = false;
  steer({step.guard}, lanes);
  if (step.flow != emulator::Flow::Next && step.flow != emulator::Flow::Collective) {
    for (const Reg source : step.sources) steer(source, lanes);
    return;
  }
  if (!step.is_pure()) fetched_ = {};
  if (step.logic == emulator::Logic::Select || meaning_->operation == Operation::Extreme ||
      meaning_->operation == Operation::Shuffle) {
    for (std::size_t i = 0; i < values_.size(); ++i) {
      for (const int lane : EachLane(lanes)) values_[i][lane] = warp.get(step.sources[i], lane);
    }
  }
  // A library's own workings may overflow on purpose, but those of 16-bit floats are single instructions.
  const bool is_float_work = is_float(meaning_->result);
  is_watched_ = !meaning_->operands.empty() && meaning_->operation != Operation::Move &&
                (is_own_ ? is_float_work || !is_optimised_ : is_float_work && size_of(meaning_->result) == 2);
  for (std::size_t i = 0; is_watched_ && i < meaning_->operands.size(); ++i) {
    const Operand& operand = meaning_->operands[i];
    for (const int lane : EachLane(lanes)) {
      operands_[lane][i] = operand.reg ? warp.get(*operand.reg, lane) : operand.literal;
      operand_tags_[i][lane] = tag_in(operand.reg.value_or(Reg()), lane);
    }
  }
}

Tag Tracker::computed(const Instruction& step, int lane) {
  const Operation operation = meaning_->operation;
  const auto& [a, b, c, d] = step.sources;
  if (step.logic == emulator::Logic::Select) return join(tag_in(values_[2][lane] != 0 ? a : b, lane), tags(c)[lane]);
  const bool has_one_source = (b.slot | c.slot | d.slot) == 0;
  if (operation == Operation::Move && has_one_source) return tag_in(a, lane);
  const bool adds = operation == Operation::Add;
  Tag tag = join(tag_in(a, lane), tags(b)[lane], adds);
  if ((c.slot | d.slot) != 0) tag = join(join(tag, tags(c)[lane], operation == Operation::MultiplyAdd), tags(d)[lane]);
  if (operation == Operation::Move || operation == Operation::Convert) return tag;
  return made(tag, is_sum(operation) ? Maker::Sum : Maker::Computation);
}

void Tracker::after_step(const Warp& warp, const Instruction& step, LaneMask lanes) {
  if (state_.has_given_up) return;
  if (meaning_->operation == Operation::Shuffle && !step.is_pure()) return shuffle(step, lanes);
  if (!step.is_pure()) {
    if (!has_accessed_) mix(step, lanes);
    for (const int lane : EachLane(is_watched_ && meaning_->operation == Operation::LibraryResult ? lanes : 0))
      look_for_mishap(warp, step.results[0], lane, tags(step.results[0])[lane]);
    return;
  }
  for (const int lane : EachLane(lanes)) {
    Tag tag = computed(step, lane);
    const auto take_maker = [&](const Tag& from) { tag = {tag.flow, tag.mishap, from.made_on, from.maker}; };
    for (int i = 2; meaning_->operation == Operation::Extreme && i-- > 0;) {
      if (values_[i][lane] == warp.get(step.result, lane)) take_maker(tag_in(step.sources[i], lane));
    }
    // A product with a constant 0 is that 0.
    for (int i = 0; is_watched_ && meaning_->operation == Operation::Multiply && i < 2; ++i) {
      if (operands_[lane][i] == 0 && number_of(meaning_->result, warp.get(step.result, lane)) == 0 &&
          operand_tags_[i][lane].maker == Maker::Constant)
        take_maker(operand_tags_[i][lane]);
    }
    if (is_watched_) look_for_mishap(warp, step.result, lane, tag);
    tags(step.result)[lane] = tag;
  }
}

void Tracker::shuffle(const Instruction& step, LaneMask lanes) {
  Lanes<Tag> moved;
  for (const int lane : EachLane(lanes)) {
    const int from = emulator::shuffle_source(step.mode, lane, values_[1][lane], values_[2][lane]).first;
    moved[lane] = join(tag_in(step.sources[0], from), tags(step.sources[1])[lane]);
  }
  steer(step.sources[1], lanes);
  for (const int lane : EachLane(lanes)) {
    tags(step.results[0])[lane] = moved[lane];
    tags(step.results[1])[lane] = made({}, Maker::Computation);
  }
}

/// For any other step: each result is made from all that it took in, which for a collective is the whole warp's.
void Tracker::mix(const Instruction& step, LaneMask lanes) {
  const bool is_collective = step.flow == emulator::Flow::Collective;
  const bool is_argument = step.memory.space == Space::Param;
  Tag all;
  for (const int lane : EachLane(lanes)) {
    Tag& tag = fetched_[lane];
    for (const Reg source : step.sources) tag = join(tag, tags(source)[lane]);
    for (const Reg value : step.values) tag = join(tag, tags(value)[lane]);
    if (is_collective) all = join(all, tag);
  }
  state_.is_exact &= all.flow == 0 || meaning_->operation == Operation::Poll;
  for (const int lane : EachLane(lanes)) {
    const Tag tag = made(is_collective ? all : fetched_[lane], is_argument ? Maker::Argument : Maker::Computation);
    if (step.result.slot != 0) tags(step.result)[lane] = tag;
    for (const Reg result : step.results) tags(result)[lane] = tag;
  }
}

u32 Tracker::add(const Mishap& mishap) {
  if (state_.mishaps.size() >= MOST_MISHAPS) return 0;
  state_.mishaps.push_back(mishap);
  return static_cast<u32>(state_.mishaps.size() - 1);
}

void Tracker::look_for_mishap(const Warp& warp, Reg result, int lane, Tag& tag) {
  const Operation operation = meaning_->operation;
  const Tag& first = operand_tags_[0][lane];
  Mishap mishap{.line = line_, .meaning = meaning_, .operands = operands_[lane], .result = warp.get(result, lane)};
  mishap.kind = mishap_in(*meaning_, mishap.operands, mishap.result, first.maker == Maker::Sum);
  if (mishap.kind == Kind::TooNarrow) mishap.line = first.made_on;
  const bool becomes_a_float = operation == Operation::Convert && is_float(meaning_->result);
  for (int i = 0; mishap.kind == Kind::None && i < (multiplies(operation) ? 2 : becomes_a_float ? 1 : 0); ++i) {
    const Tag& operand = operand_tags_[i][lane];
    if (state_.mishaps[operand.mishap].kind == Kind::Remainder && (becomes_a_float || operand.flow != 0)) {
      mishap = state_.mishaps[operand.mishap];
      mishap.kind = Kind::WholeQuotient;
    } else if (!becomes_a_float && mishap.operands[i] == 0 && operand.maker == Maker::Constant &&
               operand.made_on == line_ && operand_tags_[1 - i][lane].flow != 0) {
      mishap.kind = Kind::ZeroFactor;
    }
  }
  if (mishap.kind > state_.mishaps[tag.mishap].kind) tag.mishap = add(mishap);
}

}  // namespace pmpp::inspect
