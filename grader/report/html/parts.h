/// @file
/// The parts of a section. Each gives HTML with its own heading, or "" if there is nothing to show.
#pragma once

#include "judge/result.h"

namespace pmpp::html {

/// Escaped, and cut short if it is far longer than anyone would read.
std::string clipped_line(std::string_view line);
/// A line of the user's, under its file and number and the place's note.
std::string quoted_line(const Location& place, const SourceTexts& sources);
/// What a line is shaded by: its warp instructions, sectors, wavefronts and atomics, added up.
double cost_of(const emulator::Counts& counts);

/// Each file, with lines shaded by cost and marked where a finding points.
std::string source_part(const SourceTexts& sources, const emulator::Profile& profile,
                        const std::vector<Finding>& findings, const std::string& profiled_case);
/// The addresses of the most wasteful request to global memory, and of that to shared memory.
std::string access_part(const emulator::Profile& profile, const SourceTexts& sources);
/// A map of the wrong elements and, if the output has rows and columns, its expected, actual and difference images.
std::string output_part(const OutputMap& output);

}  // namespace pmpp::html
