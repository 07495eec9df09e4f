#include "emulator/machine/image.h"

#include <cxxabi.h>

#include <cstring>
#include <utility>

#include "emulator/machine/builder.h"
#include "emulator/ptx/parser.h"

namespace pmpp::emulator {
namespace {

template <class Table>
auto find_linked(const std::deque<LoadedModule>& modules, const LoadedModule& from, Table LoadedModule::* table,
                 const std::string& name) -> const typename Table::mapped_type* {
  if (const auto own = (from.*table).find(name); own != (from.*table).end()) return &own->second;
  for (const LoadedModule& module : modules) {
    if (const auto found = (module.*table).find(name); found != (module.*table).end()) return &found->second;
  }
  return nullptr;
}

}  // namespace

const LoadedModule& Image::load(std::string_view text) {
  ptx::Module syntax = ptx::parse(text);
  LoadedModule& module = modules_.emplace_back();
  module.syntax = std::move(syntax);
  for (const auto& [index, path] : module.syntax.files) {
    const std::string name = name_file_(path);
    if (!name.empty()) module.user_files[index] = &*file_names_.insert(name).first;
  }
  std::vector<const DefinedVariable*> fresh;
  for (const ptx::Variable& variable : module.syntax.variables) {
    if (add_variable(module, variable)) fresh.push_back(&module.variables[variable.name]);
  }
  for (const ptx::Function& function : module.syntax.functions) {
    module.functions[function.name] = {&module, &function, next_function_address_ += 16};
  }
  for (const DefinedVariable* variable : fresh) initialise(module, *variable);
  return module;
}

bool Image::add_variable(LoadedModule& module, const ptx::Variable& variable) {
  if (variable.space != Space::Shared && variable.external) return false;
  DefinedVariable& defined = module.variables[variable.name] = {.syntax = &variable};
  if (variable.space == Space::Shared) return false;
  defined.region = allocate_(variable);
  if (defined.region == nullptr) throw Unsupported("variables that need more memory than the emulated device has");
  return std::exchange(defined.region->name, plain_name(variable.name)).empty();
}

void Image::initialise(const LoadedModule& module, const DefinedVariable& variable) const {
  const int size = ptx::size_of(variable.syntax->type);
  u8* next = variable.region->data.get();
  for (const auto& [value, byte] : variable.syntax->initials) {
    u64 bits = literal_bits(value, variable.syntax->type);
    if (value.kind == ptx::Operand::Kind::Name) {
      const DefinedVariable* pointee = this->variable(module, value.name);
      const DefinedFunction* callee = function(module, value.name);
      if (pointee != nullptr && pointee->region != nullptr) bits += pointee->region->base;
      if (callee != nullptr) bits += callee->address;
    }
    if (byte > 0) bits >>= 8 * byte;
    std::memcpy(next, &bits, size);
    next += size;
  }
}

const DefinedFunction* Image::function(const LoadedModule& from, const std::string& name) const {
  return find_linked(modules_, from, &LoadedModule::functions, name);
}

const DefinedFunction* Image::function_at(u64 address) const {
  for (const LoadedModule& module : modules_) {
    for (const auto& [name, function] : module.functions) {
      if (function.address == address) return &function;
    }
  }
  return nullptr;
}

const DefinedVariable* Image::variable(const LoadedModule& from, const std::string& name) const {
  return find_linked(modules_, from, &LoadedModule::variables, name);
}

const Program& Image::program(const DefinedFunction& kernel) {
  if (!programs_.contains(kernel.syntax)) programs_[kernel.syntax] = build_program(*this, kernel);
  return programs_[kernel.syntax];
}

std::string instance_name(const std::string& mangled) {
  // In relocatable code, a static function's name begins with its file's.
  if (const std::size_t own = mangled.rfind("__Z"); mangled.starts_with("__nv_static_") && own != std::string::npos)
    return instance_name(mangled.substr(own + 1));
  if (!mangled.starts_with("_Z")) return mangled;
  // The compiler marks copies of a name with a suffix such as "_$_0".
  const std::string stem = mangled.substr(0, mangled.find("_$"));
  const std::unique_ptr<char, decltype(&std::free)> full(abi::__cxa_demangle(stem.c_str(), nullptr, nullptr, nullptr),
                                                         &std::free);
  if (!full) return mangled;
  std::string name;
  int parentheses = 0;
  int angles = 0;
  for (const char c : std::string_view(full.get())) {
    parentheses += c == '(' && angles == 0 ? 1 : 0;
    angles += c == '<' && parentheses == 0 ? 1 : 0;
    if (parentheses == 0) name += c;
    if (parentheses == 0 && angles == 0 && (c == ':' || c == ' ')) name.clear();
    angles -= c == '>' && parentheses == 0 ? 1 : 0;
    parentheses -= c == ')' && angles == 0 ? 1 : 0;
  }
  return name;
}

std::string plain_name(const std::string& mangled) {
  const std::string name = instance_name(mangled);
  return name.substr(0, name.find('<'));
}

u64 literal_bits(const ptx::Operand& number, ptx::Type type) {
  using Kind = ptx::Operand::Kind;
  if (number.kind == Kind::Float64 && type == ptx::Type::F32) {
    return std::bit_cast<u32>(static_cast<float>(std::bit_cast<double>(number.value)));
  }
  if (number.kind == Kind::Float32 && type == ptx::Type::F64) {
    return std::bit_cast<u64>(double{std::bit_cast<float>(static_cast<u32>(number.value))});
  }
  return type == ptx::Type::Pred ? u64{number.value != 0} : static_cast<u64>(number.value);
}

std::vector<FrameSlot> parameter_layout(const ptx::Function& kernel) {
  std::vector<FrameSlot> layout;
  u64 end = 0;
  for (const ptx::Variable& parameter : kernel.parameters) {
    const u64 offset = round_up(end, parameter.alignment);
    end = offset + parameter.size;
    if (end > MAX_ARGUMENT_BYTES) throw Unsupported("a kernel with more than 32 KiB of parameters");
    layout.push_back({static_cast<u32>(offset), static_cast<u32>(parameter.size)});
  }
  return layout;
}

}  // namespace pmpp::emulator
