/// @file
/// Assembles a Program: gives out registers and shared addresses, and decodes each function that the kernel reaches.
#pragma once

#include "emulator/machine/image.h"

namespace pmpp::emulator {

Program build_program(const Image& image, const DefinedFunction& kernel);

class Builder {
 public:
  explicit Builder(const Image& image) : image_(image) {}

  const Image& image() const { return image_; }
  Program& program() { return program_; }

  Reg new_register(bool wide);
  Reg constant(u64 value, bool wide);
  Reg special(Special special);
  /// A register that is free again once the current statement is decoded.
  Reg temporary(bool wide);
  bool is_temporary(Reg reg) const;
  /// The flag of `add.cc` and `addc`.
  Reg carry();
  u64 shared_address(const ptx::Variable& variable);
  /// The routine that a function will become, which is decoded later if it is new.
  u32 routine(const DefinedFunction& function);
  /// Adds every function that a pointer could lead to.
  void add_all_routines();

  Program build(const DefinedFunction& kernel);

 private:
  void decode_routine(u32 index);

  const Image& image_;
  Program program_;
  std::vector<const DefinedFunction*> functions_;
  std::map<std::pair<u64, bool>, Reg> constants_;
  std::map<const ptx::Variable*, u64> shared_addresses_;
  std::array<std::vector<Reg>, 2> temporaries_;
  std::array<std::size_t, 2> temporaries_in_use_{};
  Reg carry_;
};

}  // namespace pmpp::emulator
