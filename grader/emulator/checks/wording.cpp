#include "emulator/checks/wording.h"
#include "emulator/machine/image.h"

#include <fmt/format.h>

#include <utility>

namespace pmpp::emulator {
namespace {

/// The text of the call that made a region, up to the next such call on its line, or "".
std::string allocating_call(const Sources& sources, const Region& region) {
  const Location place = sources.locate(region.allocated_at);
  const std::string line = sources.line_text(place);
  std::vector<std::size_t> starts;
  for (std::size_t at = line.find("cuda"); at != std::string::npos; at = line.find("cuda", at + 1)) {
    const std::string_view rest = std::string_view(line).substr(at);
    if (rest.starts_with("cudaMalloc") || rest.starts_with("cudaHostAlloc(") || rest.starts_with("cudaHostRegister("))
      starts.push_back(at);
  }
  if (starts.empty()) return "";
  // The calls of one line are made in order, and again in that order if a loop repeats them.
  std::size_t turn = 0;
  for (const Region* other = region.previous; starts.size() > 1 && other != nullptr; other = other->previous) {
    if (!sources.locate(other->allocated_at).same_line(place)) break;
    turn = (turn + 1) % starts.size();
  }
  starts.push_back(line.size());
  return line.substr(starts[turn], starts[turn + 1] - starts[turn]);
}

/// What the call that made a region multiplied its count by, or 0.
int size_in_allocating_call(const Sources& sources, const Region& region) {
  constexpr std::pair<const char*, int> SIZES[] = {{"char", 1},  {"unsigned char", 1}, {"half", 2},
                                                   {"int", 4},   {"unsigned", 4},      {"unsigned int", 4},
                                                   {"float", 4}, {"double", 8},        {"long long", 8}};
  const std::string call = allocating_call(sources, region);
  for (const auto& [type, size] : SIZES) {
    if (call.find(fmt::format("sizeof({})", type)) != std::string::npos) return size;
  }
  return 0;
}

}  // namespace

Location locate(const Site& site, std::string note) {
  return {site.file != nullptr ? *site.file : "", site.line, std::move(note)};
}

Location locate(const Sources& sources, const CallSite& call, std::string note) {
  Location place = sources.locate(call);
  place.note = std::move(note);
  return place;
}

Site caller_of(const Program& program, const Instruction& instruction) {
  const auto index = static_cast<u32>(&instruction - program.code.data());
  const Routine& routine = *std::prev(std::ranges::upper_bound(program.routines, index, {}, &Routine::entry));
  const std::vector<ptx::Position>& positions = routine.function->syntax->positions;
  const auto& files = routine.function->module->user_files;
  const int own = instruction.statement != nullptr ? instruction.statement->position : -1;
  if (own < 0 || !files.contains(positions[own].file)) return {};
  Site caller;
  for (int at = positions[own].inlined_at; at >= 0; at = positions[at].inlined_at) {
    if (!files.contains(positions[at].file) || positions[at].line == 0) continue;
    const Site site{files.at(positions[at].file), positions[at].line, true};
    if (positions[at].file != positions[own].file) return site;
    if (caller.file == nullptr) caller = site;
  }
  return caller;
}

void locate_with_caller(const Program& program, const Instruction& instruction, std::string note, Finding& finding) {
  const auto add = [&](const Location& line) {
    const auto is_it = [&](const Location& known) { return known.same_line(line); };
    if (std::ranges::none_of(finding.locations, is_it)) finding.locations.push_back(line);
  };
  if (const Site caller = caller_of(program, instruction); caller.file != nullptr)
    add(locate(caller, std::exchange(note, "by way of this")));
  add(locate(instruction.site, std::move(note)));
}

std::string verb(const MemoryForm& form) {
  if (form.reads && form.writes) return "atomically updates";
  return form.writes ? "writes" : "reads";
}

std::string array_name(const Sources& sources, const Region& region) {
  if (!region.name.empty() || region.space != Space::Global) return region.name;
  const std::string call = allocating_call(sources, region);
  const std::size_t before = region.is_registered() ? call.find('(') : call.find('&');
  const std::size_t start = before == std::string::npos ? before : call.find_first_not_of(" (", before + 1);
  if (start == std::string::npos) return "";
  return call.substr(start, call.find_first_of(region.is_registered() ? ",) ." : ",) ", start) - start);
}

std::string element_name(const std::string& array, Space space, s64 offset, int element_size) {
  if (space == Space::Local) return "a local array";
  if (array.empty() || element_size == 0)
    return fmt::format("byte {} of {}", offset, array.empty() ? "an allocation" : array);
  const s64 size = element_size;
  return fmt::format("{}[{}]", array, (offset < 0 ? offset - size + 1 : offset) / size);
}

std::string element_name(const Sources& sources, const Region& region, s64 offset, int access_element_size) {
  int size = region.element_size != 0 ? region.element_size : access_element_size;
  if (size == 0) size = size_in_allocating_call(sources, region);
  if (region.kind == Region::Kind::Variable && region.size == static_cast<u64>(size) && offset == 0) return region.name;
  return element_name(array_name(sources, region), region.space, offset, size);
}

Finding undefined_value(const Sources& sources, const Origin& origin, const std::string& reaches, Location use) {
  const auto offset = static_cast<s64>(origin.offset);
  const std::string element = origin.global != nullptr
                                  ? element_name(sources, *origin.global, offset, origin.element_size)
                                  : element_name(origin.array, origin.space, offset, origin.element_size);
  Finding finding{.kind = Kind::Uninitialized};
  std::string note;
  switch (origin.cause) {
    case Origin::Cause::Load:
      finding.message = reaches == "reaches " + element
                            ? element + " is updated before anything has given it a value"
                            : fmt::format("{} is read before anything writes it, and that value {}", element, reaches);
      note = fmt::format("{} reads {}", origin.thread, element);
      finding.advice =
          origin.global != nullptr && origin.global->kind == Region::Kind::Managed
              ? "cudaMallocManaged does not clear memory, though it often holds zeros. Write every element first."
          : origin.space == Space::Global
              ? "Outputs and fresh allocations hold garbage. Write every element first; cudaMemset counts in bytes."
              : "Shared and local memory start as garbage. Write every element that is read, padding included.";
      break;
    case Origin::Cause::Shuffle:
      finding.message =
          fmt::format("a shuffle reads from lane {}, which has exited or is not in the mask, and that value {}",
                      origin.offset, reaches);
      note = origin.thread + " shuffles";
      finding.advice =
          "Keep the whole warp in the shuffle and give spare lanes a neutral value, or ignore what they would have "
          "sent.";
      break;
    case Origin::Cause::PendingCopy:
      finding.message =
          fmt::format("{} is read while a copy into it is still on its way, and that value {}", element, reaches);
      note = origin.thread + " starts the copy";
      finding.advice = "Commit the copy and wait for its group before reading what it writes.";
      break;
    case Origin::Cause::Variable:
      finding.message = "a variable is used before it is given a value, and that value " + reaches;
      note = origin.thread + " uses it";
      finding.advice = "Give each variable on this line a value on every path, such as `float sum = 0.0f;`.";
      break;
  }
  finding.locations = {locate(origin.site, note), std::move(use)};
  return finding;
}

}  // namespace pmpp::emulator
