/// @file
/// The user's own variables in an unoptimised program: where each lives, and after which steps it has a new value.
#pragma once

#include "inspect/debug/types.h"
#include "inspect/inspector.h"

namespace pmpp::inspect {

/// A number with a name. A struct or a local array is several.
struct Variable {
  std::string name;
  Format format = Format::I32;
  int line = 0;   ///< of its declaration
  u32 begin = 0;  ///< the steps for which it is in scope
  u32 end = 0;
};

/// From here on, a variable has the value that a register holds now.
struct Binding {
  u32 variable = 0;
  Reg reg;
};

/// A variable among a kernel's arguments, or in a routine's frame.
struct Resident {
  u32 variable = 0;
  u32 offset = 0;
  std::optional<Format> pointee{};  ///< of an argument
};

struct ProgramVariables {
  std::vector<Variable> all;
  std::vector<std::vector<Binding>> before_step;
  std::vector<std::vector<Binding>> after_step;
  std::vector<Resident> arguments;
  std::vector<std::vector<Resident>> frames;  ///< by routine
  /// Those in shared, constant and global memory, by name.
  std::map<std::string, ArrayType> arrays;
};

/// Reads each module's debug information once.
class DebugInfo {
 public:
  /// There are none if it was built without `-G`.
  ProgramVariables variables_of(const Program& program);

 private:
  std::map<const ptx::Module*, dwarf::Entries> modules_;
};

}  // namespace pmpp::inspect
