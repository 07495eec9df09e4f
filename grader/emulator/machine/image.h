/// @file
/// The device code of one process: its PTX modules, their variables, and the programs decoded from them.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <stdexcept>

#include "emulator/gpu_model.h"
#include "emulator/machine/program.h"

namespace pmpp::emulator {

/// Something valid that the emulator does not implement. It never guesses.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct LoadedModule;

struct DefinedFunction {
  const LoadedModule* module{};
  const ptx::Function* syntax = nullptr;
  u64 address = 0;
};

/// A variable, and its memory if it is in the global or constant space.
struct DefinedVariable {
  const ptx::Variable* syntax = nullptr;
  Region* region = nullptr;
};

struct LoadedModule {
  ptx::Module syntax;
  std::map<std::string, DefinedFunction> functions;
  std::map<std::string, DefinedVariable> variables;
  std::map<int, const std::string*> user_files;
};

class Image {
 public:
  /// Gives the name to show for a source file, or "" for one that is not the user's, such as a CUDA header.
  using NameFile = std::function<std::string(const std::string&)>;
  /// Makes the memory of a variable. Null if there is no room. If that already has a name, another device shares it.
  using Allocate = std::function<Region*(const ptx::Variable&)>;

  Image(const GpuModel& gpu, NameFile name_file, Allocate allocate)
      : gpu_(gpu), name_file_(std::move(name_file)), allocate_(std::move(allocate)) {}

  const GpuModel& gpu() const { return gpu_; }

  /// Throws ptx::SyntaxError or Unsupported.
  const LoadedModule& load(std::string_view text);

  /// These look in `from` first and then in the other modules, as a linker would. Null if there is none.
  const DefinedFunction* function(const LoadedModule& from, const std::string& name) const;
  const DefinedVariable* variable(const LoadedModule& from, const std::string& name) const;
  const DefinedFunction* function_at(u64 address) const;
  const std::deque<LoadedModule>& modules() const { return modules_; }

  /// Decodes a kernel when it is first asked for. Throws Unsupported if it is beyond a limit of the machine.
  const Program& program(const DefinedFunction& kernel);

 private:
  /// Whether it has memory that is still to be initialised.
  bool add_variable(LoadedModule& module, const ptx::Variable& variable);
  void initialise(const LoadedModule& module, const DefinedVariable& variable) const;

  const GpuModel& gpu_;
  NameFile name_file_;
  Allocate allocate_;
  std::deque<LoadedModule> modules_;
  std::set<std::string> file_names_;
  std::map<const ptx::Function*, Program> programs_;
  u64 next_function_address_ = 0x1000;
};

/// A C++ name as its author wrote it, without parameters, template arguments or enclosing scopes.
std::string plain_name(const std::string& mangled);
/// The same, with its own template arguments.
std::string instance_name(const std::string& mangled);

/// The bits of a number written in PTX, as a value of `type`.
u64 literal_bits(const ptx::Operand& number, ptx::Type type);

/// Where each parameter of a kernel lies among its arguments.
std::vector<FrameSlot> parameter_layout(const ptx::Function& kernel);

}  // namespace pmpp::emulator
