#include "emulator/checks/wording.h"

#include <fmt/format.h>

namespace pmpp::emulator {

Location locate(const Site& site, std::string note) {
  return {site.file != nullptr ? *site.file : "", site.line, std::move(note)};
}

Location locate(const Sources& sources, const CallSite& call, std::string note) {
  Location place = sources.locate(call);
  place.note = std::move(note);
  return place;
}

std::string verb(const MemoryForm& form) {
  if (form.reads && form.writes) return "atomically updates";
  return form.writes ? "writes" : "reads";
}

std::string array_name(const Sources& sources, const Region& region) {
  if (!region.name.empty() || region.space != Space::Global) return region.name;
  const std::string line = sources.line_text(sources.locate(region.allocated_at));
  const std::size_t call = std::min(line.find("cudaMalloc"), line.find("cudaHostAlloc"));
  const std::size_t address_of = line.find('&', call);
  if (address_of == std::string::npos) return "";
  const std::size_t start = line.find_first_not_of(" (", address_of + 1);
  return start == std::string::npos ? "" : line.substr(start, line.find_first_of(",) ", start) - start);
}

std::string element_name(const std::string& array, Space space, s64 offset, int element_size) {
  if (space == Space::Local) return "a local array";
  if (array.empty()) return fmt::format("byte {} of an allocation", offset);
  const s64 size = std::max(element_size, 1);
  return fmt::format("{}[{}]", array, (offset < 0 ? offset - size + 1 : offset) / size);
}

std::string element_name(const Sources& sources, const Region& region, s64 offset, int access_element_size) {
  const int size = region.element_size != 0 ? region.element_size : access_element_size;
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
          origin.space == Space::Global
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
