// How values pass through memory, and what is known of one that lies there.
#include "inspect/flow/tracker.h"

namespace pmpp::inspect {

Tag Tracker::read(const Region& region, u64 offset, u64 bytes) {
  const auto input = state_.inputs.find(&region);
  std::optional<Tag> whole;
  const auto add_part = [&](const Tag& part) { whole = !whole || *whole == part ? part : join(*whole, part); };
  state_.memory.for_each(region, offset, bytes, [&](u64 at, u64 length, const Tag& tag) {
    if (tag.maker != Maker::Unknown || input == state_.inputs.end()) return add_part(tag);
    Input& from = input->second;
    from.lines.insert(line_);
    for (u64 i = at / from.element_size; i * from.element_size < at + length && i < from.is_read.size(); ++i) {
      from.is_read[i] = true;
      add_part(made({.flow = static_cast<Node>(from.first + i)}, Maker::Input));
    }
  });
  return whole.value_or(Tag());
}

void Tracker::write(const Region& region, u64 offset, u64 bytes, const Tag& tag) {
  state_.memory.set(region, offset, bytes, tag);
  if (region.is_mapped()) state_.graph.let_steer(tag.flow);
}

void Tracker::copy(const emulator::Move& move) {
  if (state_.has_given_up) return;
  const auto input = state_.inputs.find(move.from);
  std::vector<std::tuple<u64, u64, Tag>> pieces;
  state_.memory.for_each(*move.from, move.from_offset, move.bytes, [&](u64 at, u64 bytes, const Tag& tag) {
    if (tag.maker != Maker::Unknown || input == state_.inputs.end()) return void(pieces.emplace_back(at, bytes, tag));
    for (u64 end = at + bytes, size = input->second.element_size; at < end; at += size)
      pieces.emplace_back(at, std::min(size, end - at), read(*move.from, at, std::min(size, end - at)));
  });
  for (const auto& [at, bytes, tag] : pieces) write(move.to, at - move.from_offset + move.offset, bytes, tag);
}

void Tracker::on_copy(const emulator::Move& move, const CallSite& site) {
  state_.has_given_up |= move.to.size > LARGEST_REGION;
  if (state_.has_given_up) return;
  line_ = lines_.of(sources_->locate(site));
  state_.writers.note(move, line_);
  if (move.from != nullptr) return copy(move);
  write(move.to, move.offset, move.bytes, made({}, Maker::Host));
}

void Tracker::on_download(const Region& region, u64 offset, u64 bytes) {
  line_ = 0;
  state_.has_given_up |= region.size > LARGEST_REGION;
  if (!state_.has_given_up) state_.graph.let_steer(read(region, offset, bytes).flow);
}

/// An atomic.
void Tracker::update(const Access& access, int lane, const Tag& address) {
  const Instruction& step = access.instruction;
  const u64 offset = access.offsets[lane];
  const Tag old = read(*access.region, offset, access.form->size);
  const bool swaps = step.family == emulator::Family::CompareAndSwap;
  const Reg given = step.sources[swaps ? 2 : 1];
  const Tag operand = join(tag_in(given, lane), address);
  u64 now = 0;
  std::memcpy(&now, access.region->data.get() + offset, access.form->size);
  Tag tag;
  if (swaps || step.text == "atom.min" || step.text == "atom.max" || step.text == "atom.exch") {
    tag = now == access.warp.get(given, lane) ? join(operand, old) : join(old, operand);
  } else {
    tag = made(join(old, operand, step.family == emulator::Family::AtomicAdd), Maker::Sum);
  }
  if (swaps) steer(step.sources[1], emulator::LANE_BIT[lane]);
  write(*access.region, offset, access.form->size, tag);
  tags(step.result)[lane] = old;
}

void Tracker::on_access(const Access& access) {
  state_.has_given_up |= access.region->size > LARGEST_REGION;
  if (state_.has_given_up || access.lands) return;
  const Instruction& step = access.instruction;
  const emulator::MemoryForm& form = *access.form;
  const Region& region = *access.region;
  const std::string& opcode = step.statement->opcode;
  const bool is_plain = opcode == "ld" || opcode == "ldu" || opcode == "st" || opcode == "atom" || opcode == "red";
  has_accessed_ = is_plain;
  if (form.writes) state_.writers.note(access, line_);
  steer(step.sources[0], access.lanes);
  if (opcode == "cp") steer(step.sources[1], access.lanes);
  for (const int lane : EachLane(access.lanes)) {
    const Tag address = tags(step.sources[0])[lane];
    const auto through_address = [&](const Tag& tag) { return address.flow != 0 ? join(tag, {address.flow}) : tag; };
    u64 offset = access.offsets[lane];
    if (!is_plain) {
      Tag& tag = fetched_[lane];
      for (const Reg value : step.values) tag = join(tag, tags(value)[lane]);
      if (form.reads) tag = join(tag, read(region, offset, form.size));
      if (form.writes) write(region, offset, form.size, made(tag, Maker::Computation));
      state_.is_exact &= tag.flow == 0;
    } else if (form.reads && form.writes) {
      update(access, lane, {address.flow});
    } else {
      for (const Reg reg : form.reads ? step.results : step.values) {
        if (form.reads) {
          tags(reg)[lane] = through_address(read(region, offset, form.element_size));
        } else {
          Tag tag = through_address(tag_in(reg, lane));
          if (is_watched_ && !emulator::passes_a_parameter(step)) look_for_mishap(access.warp, reg, lane, tag);
          write(region, offset, form.element_size, tag);
        }
        offset += form.element_size;
      }
    }
  }
}

std::optional<Provenance> Tracker::provenance_of(int array, s64 index) const {
  if (state_.has_given_up) return std::nullopt;
  const LentArray& output = state_.arrays.at(array);
  const u64 offset = index * size_of(output.format);
  const Writer writer = state_.writers.at(output.region, offset);
  if (writer == 0) return std::nullopt;
  const Write& write = state_.writers.writes()[writer / WARP_SIZE];
  const Tag tag = state_.memory.at(output.region, offset);
  const Mishap& mishap = state_.mishaps[tag.mishap];
  Provenance found{.written_at = lines_.all()[write.line],
                   .maker = tag.maker,
                   .made_at = lines_.all()[tag.made_on],
                   .is_exact = state_.is_exact};
  if (write.launch != NONE) {
    const LaunchShape& launch = state_.writers.launches()[write.launch];
    found.writer =
        emulator::describe_thread(launch.grid, launch.block, write.block, write.warp * WARP_SIZE + writer % WARP_SIZE);
    if (state_.writers.launches().size() > 1) found.writer += ", in launch " + std::to_string(write.launch + 1) + ",";
  }
  if (mishap.kind > Mishap::Kind::Remainder) {
    found.mishap = mishap.kind;
    found.mishap_at = lines_.all()[mishap.line];
    found.mishap_at.note = operation_text(mishap);
  }

  const FlowGraph::Slice slice = state_.graph.slice(tag.flow);
  const std::vector<bool> steers = state_.graph.steering();
  for (const auto& [region, input] : state_.inputs) {
    InputUse& use = found.inputs.emplace_back(InputUse{input.array});
    for (s64 i = 0; i < std::ssize(input.is_read); ++i) {
      const int ways = slice.ways[input.first + i];
      if (ways > 0) use.flowing.push_back(i);
      if (ways > 1 && slice.is_a_sum && state_.is_exact) use.repeated.push_back(i);
      if (ways == 0 && !steers[input.first + i]) use.without_say.push_back(i);
      if (!input.is_read[i]) use.unread.push_back(i);
    }
    if (use.repeated.size() == use.flowing.size()) use.repeated.clear();
    for (const u32 line : input.lines) {
      if (line != 0) use.read_at.push_back(lines_.all()[line]);
    }
  }
  std::ranges::sort(found.inputs, {}, &InputUse::array);
  return found;
}

}  // namespace pmpp::inspect
