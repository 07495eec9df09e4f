/// @file
/// A PTX module as written: no name is resolved and no instruction is understood yet.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "emulator/ptx/types.h"

namespace pmpp::ptx {

enum class Space : std::uint8_t { Generic, Global, Const, Shared, Local, Param };

struct Operand {
  enum class Kind : std::uint8_t {
    Name,     ///< a register, variable or label, plus `value`
    Integer,  ///< `value`
    Float32,  ///< the bits in `value`
    Float64,  ///< the bits in `value`
    Address,  ///< `[items]`
    List,     ///< `{items}` or `(items)`
    Pair,     ///< `a|b`
  };
  Kind kind = Kind::Integer;
  bool negated = false;  ///< `!p`
  std::string name;
  std::int64_t value = 0;
  std::vector<Operand> items;

  bool is_number() const { return kind == Kind::Integer || kind == Kind::Float32 || kind == Kind::Float64; }
};

/// One element of an initialiser.
struct Initial {
  Operand value;
  int byte = -1;  ///< if not negative, only this byte of an address is meant
};

struct Variable {
  std::string name;
  Space space = Space::Global;
  Type type = Type::B8;
  std::uint64_t size = 0;  ///< in bytes; 0 for an array declared with no length
  std::uint32_t alignment = 1;
  bool external = false;
  bool managed = false;
  std::vector<Initial> initials;
};

/// A `.loc`: a source line, and the line that it was inlined into.
struct Position {
  int file = 0;
  int line = 0;
  int inlined_at = -1;  ///< an earlier index into Function::positions
};

struct Statement {
  std::string opcode;
  std::vector<std::string> modifiers;  ///< without their dots
  std::vector<Operand> operands;
  Operand guard;      ///< its name is empty if there is none
  int scope = 0;      ///< index into Function::scopes
  int position = -1;  ///< index into Function::positions
};

struct Registers {
  Type type = Type::B32;
  std::int64_t count = 0;  ///< `%r<count>`, or 0 for one register with exactly this name
};

/// What one pair of braces declares.
struct Scope {
  int parent = -1;
  std::map<std::string, Registers> registers;
  std::map<std::string, Variable> variables;
  std::map<std::string, std::size_t> labels;  ///< to the index of the next statement
  std::map<std::string, std::vector<std::string>> branch_tables;
};

struct Function {
  std::string name;
  bool is_kernel = false;
  std::vector<Variable> parameters;
  std::vector<Variable> results;
  std::uint64_t max_threads = 0;                  ///< from `.maxntid` or `.reqntid`; 0 if there is neither
  std::array<std::uint32_t, 3> cluster{1, 1, 1};  ///< from `.reqnctapercluster`
  std::vector<Scope> scopes;
  std::vector<Statement> statements;
  std::vector<Position> positions;
};

struct Module {
  std::vector<Function> functions;  ///< those with a body
  std::vector<Variable> variables;
  std::map<int, std::string> files;
  std::map<std::string, std::string> sections;  ///< the text between the braces of each, such as `.debug_info`
};

}  // namespace pmpp::ptx
