#include "inspect/lines.h"

namespace pmpp::inspect {

u32 end_of(const Program& program, std::size_t routine) {
  return routine + 1 < program.routines.size() ? program.routines[routine + 1].entry
                                               : static_cast<u32>(program.code.size());
}

u32 Lines::of(const Location& place) {
  if (place.file.empty()) return 0;
  const auto [known, is_new] = numbers_.try_emplace({place.file, place.line}, places_.size());
  if (is_new) places_.push_back({place.file, place.line});
  return known->second;
}

void Lines::enter(const Program& program) {
  std::vector<u32>& lines = programs_[&program];
  of_step_ = &lines;
  if (!lines.empty()) return;
  for (std::size_t routine = 0; routine < program.routines.size(); ++routine) {
    // What was inlined from a library has no line of the user's, and goes with the last one before it.
    u32 line = 0;
    for (u32 step = program.routines[routine].entry; step < end_of(program, routine); ++step) {
      const emulator::Site& site = program.code[step].site;
      if (site.file != nullptr) line = of({*site.file, site.line});
      lines.push_back(line);
    }
  }
}

}  // namespace pmpp::inspect
