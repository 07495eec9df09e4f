#include "emulator/machine/builder.h"

#include "emulator/machine/arrays.h"
#include "emulator/machine/blocks.h"
#include "emulator/machine/decoder.h"
#include "emulator/machine/idioms.h"
#include "emulator/machine/loops.h"
#include "emulator/machine/ranks.h"
#include "emulator/machine/shared_layout.h"
#include "emulator/machine/speculation.h"
#include "emulator/machine/stretches.h"
#include "emulator/machine/tested_loads.h"

namespace pmpp::emulator {
namespace {

constexpr u32 MAX_SLOTS = 1 << 18;
constexpr u64 MAX_STACK = u64{512} << 10;

/// For each position in a function, the innermost line of its inlining chain that is in one of the user's files.
std::vector<Site> user_sites(const DefinedFunction& function) {
  std::vector<Site> sites;
  for (const ptx::Position& position : function.syntax->positions) {
    const auto file = function.module->user_files.find(position.file);
    if (file != function.module->user_files.end() && position.line != 0) {
      sites.push_back({file->second, position.line, true});
    } else if (position.inlined_at >= 0) {
      sites.push_back(sites[position.inlined_at]);
    } else if (position.line == 0 && !sites.empty()) {
      sites.push_back({sites.back().file, sites.back().line, false});
    } else {
      sites.emplace_back();
    }
    sites.back().moved = position.line == 0;
  }
  return sites;
}

bool has_library_name(const DefinedFunction& kernel) {
  return kernel.syntax->name.starts_with("_ZN3cub") || kernel.syntax->name.starts_with("_ZN6thrust");
}

/// Its first line is its own, even if the user's code is inlined into it.
bool lies_in_a_library(const DefinedFunction& kernel) {
  const std::vector<ptx::Position>& positions = kernel.syntax->positions;
  return !positions.empty() && !kernel.module->user_files.contains(positions.front().file);
}

/// In the kernel itself, or in any function that it could call.
bool may_run_wgmma(const Image& image, const DefinedFunction& kernel) {
  const auto has_it = [](const ptx::Function& one) {
    return std::ranges::count(one.statements, "wgmma", &ptx::Statement::opcode) > 0;
  };
  if (!image.gpu().is_hopper()) return false;
  for (const LoadedModule& module : image.modules()) {
    for (const auto& [name, function] : module.functions) {
      if (!function.syntax->is_kernel && has_it(*function.syntax)) return true;
    }
  }
  return has_it(*kernel.syntax);
}

}  // namespace

Program build_program(const Image& image, const DefinedFunction& kernel) { return Builder(image).build(kernel); }

Reg Builder::new_register(bool wide) {
  if (program_.slots > MAX_SLOTS) throw Unsupported("a kernel with more than 262,144 virtual registers");
  const Reg reg{program_.slots, wide};
  program_.slots += wide ? 2 : 1;
  return reg;
}

Reg Builder::constant(u64 value, bool wide) {
  if (!wide) value = static_cast<u32>(value);
  if (value == 0) return {0, wide};
  if (!constants_.contains({value, wide})) {
    program_.constants.emplace_back(new_register(wide), value);
    constants_[{value, wide}] = program_.constants.back().first;
  }
  return constants_[{value, wide}];
}

Reg Builder::special(Special special) {
  for (const auto& [reg, known] : program_.specials) {
    if (known == special) return reg;
  }
  return program_.specials.emplace_back(new_register(special == Special::Parameters), special).first;
}

Reg Builder::temporary(bool wide) {
  std::vector<Reg>& pool = temporaries_[wide];
  if (temporaries_in_use_[wide] == pool.size()) pool.push_back(new_register(wide));
  return pool[temporaries_in_use_[wide]++];
}

bool Builder::is_temporary(Reg reg) const {
  return std::ranges::count(temporaries_[reg.wide], reg.slot, &Reg::slot) > 0;
}

Reg Builder::carry() {
  if (carry_.slot == 0) carry_ = new_register(false);
  return carry_;
}

u64 Builder::shared_address(const ptx::Variable& variable) {
  // Every `extern __shared__` array is the same memory.
  const bool dynamic = variable.external && variable.size == 0;
  const ptx::Variable* key = dynamic ? nullptr : &variable;
  if (!shared_addresses_.contains(key)) {
    shared_addresses_[key] = place_shared_array(program_, variable.size, dynamic, image_.gpu());
    program_.shared_arrays.push_back(
        {plain_name(variable.name), variable.size, dynamic, static_cast<u32>(shared_addresses_[key])});
    program_.static_shared += variable.name == GROUP_SCRATCH ? 0 : variable.size;
  }
  return shared_addresses_[key];
}

u32 Builder::routine(const DefinedFunction& function) {
  const auto index = static_cast<u32>(std::ranges::find(functions_, &function) - functions_.begin());
  if (index == functions_.size()) functions_.push_back(&function);
  program_.may_recurse |= index < program_.routines.size();
  return index;
}

void Builder::add_all_routines() {
  program_.may_recurse = true;
  for (const LoadedModule& module : image_.modules()) {
    for (const auto& [name, function] : module.functions) {
      if (!function.syntax->is_kernel) routine(function);
    }
  }
}

void Builder::decode_routine(u32 index) {
  const DefinedFunction& function = *functions_[index];
  const std::vector<ptx::Statement>& statements = function.syntax->statements;
  std::vector<Instruction>& code = program_.code;
  const auto first = static_cast<u32>(code.size());
  Routine& routine = program_.routines.emplace_back();
  routine.address = function.address;
  routine.mangled_name = function.syntax->name;
  routine.entry = first;
  routine.function = &function;
  Names names(*this, function, routine);
  const std::vector<Site> sites = user_sites(function);

  std::vector<bool> labelled(statements.size() + 1);
  for (const ptx::Scope& scope : function.syntax->scopes) {
    for (const auto& [label, statement] : scope.labels) labelled[statement] = true;
  }
  // Until the loop below, the target of a jump is the index of a statement.
  std::vector<u32> starts;
  for (u32 i = 0; i <= statements.size(); ++i) {
    if (labelled[i] && code.size() > first && code.back().flow == Flow::Next) {
      code.push_back({.flow = Flow::Jump, .target = i, .site = code.back().site});
    }
    starts.push_back(static_cast<u32>(code.size()));
    if (i == statements.size()) break;
    temporaries_in_use_ = {};
    Decoder(*this, names, statements[i], statements[i].position >= 0 ? sites[statements[i].position] : Site{}).decode();
  }
  code.push_back({.flow = function.syntax->is_kernel ? Flow::Exit : Flow::Return});

  const std::span<Instruction> own(code.begin() + first, code.end());
  for (Instruction& instruction : own) {
    if (instruction.flow == Flow::Jump) instruction.target = starts[instruction.target];
    for (u32& target : instruction.targets) target = starts[target];
  }
  assign_ranks(own, first);
  mark_idioms(own, routine, program_);
  mark_arrays(*this, names, own);
  find_tested_loads(*this, names, first);
}

Program Builder::build(const DefinedFunction& kernel) {
  program_.name = plain_name(kernel.syntax->name);
  program_.instance = instance_name(kernel.syntax->name);
  program_.mangled_name = kernel.syntax->name;
  program_.from_library = has_library_name(kernel) || lies_in_a_library(kernel);
  program_.is_trusted = has_library_name(kernel) && lies_in_a_library(kernel);
  for (const FrameSlot& slot : parameter_layout(*kernel.syntax)) program_.argument_bytes = slot.offset + slot.size;
  program_.packs_shared = may_run_wgmma(image_, kernel);
  routine(kernel);
  u64 stack = 0;
  for (u32 index = 0; index < functions_.size(); ++index) {
    decode_routine(index);
    stack += program_.routines[index].frame_size;
  }
  if (stack > MAX_STACK) throw Unsupported("more than 512 KiB of local memory for each thread");
  program_.stack_size = static_cast<u32>(stack);
  mark_speculation(program_);
  u32 ordinal = 0;
  for (Instruction& instruction : program_.code) {
    program_.syncs_warps |= instruction.flow == Flow::Collective;
    instruction.index = static_cast<u32>(&instruction - program_.code.data());
    instruction.ordinal = ordinal;
    ordinal += u32{instruction.counted};
  }
  program_.loops = loops_of(program_);
  plan_stretches(program_);
  return std::move(program_);
}

}  // namespace pmpp::emulator
