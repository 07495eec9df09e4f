// The arrays of a recording, and what is read from and written to them.
#include <numeric>

#include "emulator/checks/wording.h"
#include "inspect/replay/packing.h"
#include "inspect/replay/recorder.h"

namespace pmpp::inspect {
namespace {

/// Snapshots stop here, so that a host loop of copies cannot fill the memory.
constexpr std::size_t WORDS_FOR_SNAPSHOTS = 8'000'000;

Format format_moved_by(const Access& access) {
  for (const std::string& modifier : access.instruction.statement->modifiers) {
    const std::optional<ptx::Type> type = ptx::parse_type(modifier);
    if (type && ptx::size_of(*type) == access.form->element_size) return format_of(*type);
  }
  return Format::I32;
}

Touch::Sequel sequel_of(const Instruction& before, const Instruction& next) {
  if (&before == &next) return Touch::PIECE;
  const bool shares_its_base = before.sources[0].slot == next.sources[0].slot && before.offset != next.offset;
  return shares_its_base && before.statement->position == next.statement->position ? Touch::MEMBER : Touch::NO_SEQUEL;
}

u64 element_in(const Region& region, Format format, u64 index) {
  u64 bits = 0;
  const u64 size = size_of(format);
  if ((index + 1) * size <= region.size) std::memcpy(&bits, region.data.get() + index * size, size);
  return bits;
}

}  // namespace

u32 Recorder::array_of(const Region& region, std::optional<Format> hint, u32 block) {
  if (const auto known = arrays_.find(&region); known != arrays_.end()) return known->second;
  RecordedArray array{emulator::array_name(*sources_, region), region.space};
  const ProgramVariables& variables = program_->variables;
  if (region.kind == Region::Kind::Variable || region.space == Space::Shared) {
    if (const auto declared = variables.arrays.find(region.name); declared != variables.arrays.end()) {
      hint = declared->second.format;
      array.extents = declared->second.extents;
    }
  }
  for (const Resident& argument : variables.arguments) {
    if (!argument.pointee || u64{argument.offset} + sizeof(u64) > launch_->parameters->size) continue;
    if (!region.holds(emulator::read_unaligned<u64>(launch_->parameters->data.get() + argument.offset), 1)) continue;
    hint = argument.pointee;
    if (array.name.empty()) array.name = variables.all[argument.variable].name;
  }
  if (!hint) return NONE;
  array.format = *hint != Format::Pointer ? *hint : Format::U64;
  array.count = region.size / size_of(array.format);
  if (array.name.empty()) array.name = "allocation" + std::to_string(region.id);
  const s64 row = array.extents.empty()
                      ? 1
                      : std::accumulate(array.extents.begin() + 1, array.extents.end(), s64{1}, std::multiplies());
  if (array.extents.empty() || row == 0) array.extents = {0};
  array.extents[0] = static_cast<s64>(array.count) / std::max<s64>(row, 1);
  if (region.space == Space::Shared) {
    shared_.insert(&region);
    array.launch = static_cast<u32>(writers_.launches().size() - 1);
    array.block = block;
  }
  recording_.arrays.push_back(std::move(array));
  return arrays_[&region] = static_cast<u32>(recording_.arrays.size() - 1);
}

/// It is taken at the first recorded read, and stops at the first element that holds no value.
void Recorder::take_snapshot(const Region& region, u32 array) {
  if (region.space == Space::Shared || !with_snapshot_.insert(&region).second ||
      recording_.words.size() > WORDS_FOR_SNAPSHOTS)
    return;
  const RecordedArray& about = recording_.arrays[array];
  std::vector<u64> values;
  for (u64 i = 0; i < std::min(about.count, SNAPSHOT_ELEMENTS); ++i) {
    if (region.state(i * size_of(about.format)) != emulator::DEFINED) break;
    values.push_back(element_in(region, about.format, i));
  }
  recording_.snapshots.push_back({array, static_cast<u32>(recording_.steps.size() - 1), static_cast<u32>(values.size()),
                                  static_cast<u32>(recording_.words.size())});
  pack(values, about.format, recording_.words);
}

Writer Recorder::kept(Writer writer) {
  const u32 number = writer / WARP_SIZE;
  if (number == 0) return 0;
  kept_writes_.resize(writers_.writes().size());
  if (kept_writes_[number] == 0) {
    kept_writes_[number] = static_cast<u32>(recording_.writes.size());
    recording_.writes.push_back(writers_.writes()[number]);
  }
  return kept_writes_[number] * WARP_SIZE + writer % WARP_SIZE;
}

void Recorder::record(const Access& access, u32 array) {
  const Region& region = *access.region;
  const emulator::MemoryForm& form = *access.form;
  const Format format = recording_.arrays[array].format;
  if (!form.writes) take_snapshot(region, array);
  Touch touch{.array = array,
              .kind = !form.writes ? Touch::READ
                      : form.reads ? Touch::UPDATE
                                   : Touch::WRITE,
              .lanes = access.lanes,
              .width = std::max<u32>(form.size / size_of(format), 1),
              .instruction = access.instruction.index,
              .words = static_cast<u32>(recording_.words.size())};
  if (recording_.touches.size() > recording_.steps.back().first_touch) {
    const Touch& last = recording_.touches.back();
    if (last.array == array && last.kind == touch.kind && last.lanes == touch.lanes)
      touch.sequel = sequel_of(launch_->program.code[last.instruction], access.instruction);
  }
  Lanes<u32> indices{};
  Lanes<u32> writers{};
  std::size_t count = 0;
  for (const int lane : EachLane(access.lanes)) {
    if (region.state(access.offsets[lane]) != emulator::DEFINED) touch.unset |= emulator::LANE_BIT[lane];
    if (form.reads) writers[count] = kept(writers_.at(&region, access.offsets[lane]));
    indices[count++] = access.offsets[lane] / size_of(format);
  }
  pack({indices.data(), count}, recording_.words);
  if (form.reads) pack({writers.data(), count}, recording_.words);
  for (u32 part = 0; part < touch.width; ++part) {
    Lanes<u64> values{};
    for (std::size_t i = 0; i < count; ++i) values[i] = element_in(region, format, indices[i] + part);
    pack({values.data(), count}, format, recording_.words);
  }
  recording_.touches.push_back(touch);
}

void Recorder::on_access(const Access& access) {
  const Region& region = *access.region;
  if (!is_following_ || region.kind == Region::Kind::Argument) return;
  // The bytes of a barrier mean nothing to a reader, and nor do the compiler's own variables.
  const bool is_recorded = &access.warp == open_ && access.ordered_by < 0 && !access.form->is_mbarrier &&
                           region.name.find('$') == std::string::npos;
  if (region.space == Space::Local) {
    if (is_recorded && access.form->writes && !emulator::passes_a_parameter(access.instruction)) assign_locals(access);
    return;
  }
  // Any element of global memory may be asked for by name.
  const bool needs_a_name = is_recorded || (access.form->writes && region.space == Space::Global);
  if (needs_a_name && !arrays_.contains(&region))
    array_of(region, format_moved_by(access), (region.block != nullptr ? *region.block : access.warp.block).index);
  if (is_recorded) record(access, arrays_[&region]);
  place_races();
  if (!access.form->writes) return;
  writers_.note(access, lines_.of(access.warp, access.instruction.index),
                is_recorded ? static_cast<u32>(recording_.steps.size() - 1) : NONE);
}

void Recorder::on_async_access(const emulator::AsyncAccess& access) {
  if (!is_following_ || !access.writes) return;
  Access chunk(access.warp, access.instruction, access.instruction.memory);
  chunk.region = &access.region.block->shared[access.region.id];
  chunk.lanes = emulator::LANE_BIT[access.lane];
  const u32 line = lines_.of(access.warp, access.instruction.index);
  for (const u32 offset : access.offsets) {
    chunk.offsets[access.lane] = offset;
    writers_.note(chunk, line);
  }
  with_snapshot_.erase(&access.region);
}

void Recorder::on_copy(const emulator::Move& move, const CallSite& site) {
  if (!is_following_) return;
  writers_.note(move, lines_.of(sources_->locate(site)));
  with_snapshot_.erase(&move.to);
}

std::optional<ThreadId> Recorder::last_writer(const Element& element) const {
  for (const auto& [region, array] : arrays_) {
    if (array != element.array) continue;
    const Writer writer = writers_.at(region, element.index * size_of(recording_.arrays[array].format));
    const Write& write = writers_.writes()[writer / WARP_SIZE];
    if (write.launch != NONE) return ThreadId{write.launch, write.block, write.warp * WARP_SIZE + writer % WARP_SIZE};
  }
  return std::nullopt;
}

}  // namespace pmpp::inspect
