/// @file
/// How findings name memory and lines.
#pragma once

#include "emulator/machine/state.h"
#include "protocol/finding.h"

namespace pmpp::emulator {

Location locate(const Site& site, std::string note);
Location locate(const Sources& sources, const CallSite& call, std::string note);

/// Inline PTX mostly stands in a small function. This is the line that calls that from another file, or else from its
/// own. It has no file if there is none.
Site caller_of(const Program& program, const Instruction& instruction);
/// Adds that line and the instruction's own to a finding, unless it has them.
void locate_with_caller(const Program& program, const Instruction& instruction, std::string note, Finding& finding);

/// "reads", "writes" or "updates atomically".
std::string verb(const MemoryForm& form);

/// The name that the user gave a region: for an allocation, that of the pointer on its line. "" if there is none.
std::string array_name(const Sources& sources, const Region& region);

/// "partial[64]", or "byte 256 of an allocation" if its name or an element's size is not known. An array of several
/// dimensions is indexed as if it had one.
std::string element_name(const std::string& array, Space space, s64 offset, int element_size);
std::string element_name(const Sources& sources, const Region& region, s64 offset, int access_element_size);

/// A finding about an undefined value that `reaches` something, such as "decides a branch".
Finding undefined_value(const Sources& sources, const Origin& origin, const std::string& reaches, Location use);

}  // namespace pmpp::emulator
