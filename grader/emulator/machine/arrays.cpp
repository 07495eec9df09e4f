#include "emulator/machine/arrays.h"

#include <variant>

namespace pmpp::emulator {
namespace {

/// Where a local array starts among its function's, or the name of an `extern __shared__` one.
using Root = std::variant<s64, std::string>;
/// By register or variable. Nothing stands for one that may point into several arrays.
using Roots = std::map<std::string, std::optional<Root>>;

/// nvcc makes the address of each local array by adding its offset to %SPL.
std::optional<s64> local_array_made_by(const ptx::Statement& statement) {
  const std::vector<ptx::Operand>& operands = statement.operands;
  const bool makes_one = statement.opcode == "add" && operands.size() == 3 && operands[1].name == "%SPL" &&
                         operands[2].kind == ptx::Operand::Kind::Integer;
  return makes_one ? std::optional(operands[2].value) : std::nullopt;
}

/// The operands of which the result keeps the array, if they have one.
std::span<const ptx::Operand> carriers(const ptx::Statement& statement) {
  const std::span<const ptx::Operand> operands = statement.operands;
  const std::string& opcode = statement.opcode;
  if ((opcode == "mov" || opcode == "cvt" || opcode == "cvta") && operands.size() == 2) return operands.subspan(1);
  if ((opcode == "add" || opcode == "or" || opcode == "selp") && operands.size() >= 3) return operands.subspan(1, 2);
  if (opcode == "sub" && operands.size() == 3) return operands.subspan(1, 1);
  if (opcode == "mad" && operands.size() == 4) return operands.subspan(3);
  return {};
}

/// Follows every statement once, and says whether anything changed. Until it `settles`, an operand that has no array
/// may still get one.
bool follow(const std::vector<ptx::Statement>& statements, Roots& roots, bool settles) {
  bool changed = false;
  const auto join = [&](const std::string& name, const std::optional<Root>& root) {
    const auto [known, added] = roots.emplace(name, root);
    changed |= added || (known->second && known->second != root);
    if (known->second != root) known->second.reset();
  };
  for (const ptx::Statement& statement : statements) {
    if (statement.operands.empty()) continue;
    const ptx::Operand& result = statement.operands[0];
    std::vector<std::optional<Root>> given;
    if (const auto offset = local_array_made_by(statement)) given.emplace_back(*offset);
    for (const ptx::Operand& operand : carriers(statement)) {
      if (const auto found = roots.find(operand.name); found != roots.end()) given.push_back(found->second);
    }
    if (result.kind == ptx::Operand::Kind::Name) {
      for (const std::optional<Root>& root : given) join(result.name, root);
    }
    const bool is_certain = given.size() == (statement.opcode == "selp" ? 2 : 1);
    if (!settles || is_certain || result.kind == ptx::Operand::Kind::Address) continue;
    if (roots.contains(result.name)) join(result.name, std::nullopt);
    for (const ptx::Operand& part : result.items) {
      if (roots.contains(part.name)) join(part.name, std::nullopt);
    }
  }
  return changed;
}

std::optional<Root> root_of_access(const ptx::Statement& statement, const Roots& roots) {
  if (statement.opcode != "ld" && statement.opcode != "st") return std::nullopt;
  const auto address = std::ranges::find(statement.operands, ptx::Operand::Kind::Address, &ptx::Operand::kind);
  if (address == statement.operands.end() || address->items.size() != 1) return std::nullopt;
  const auto found = roots.find(address->items[0].name);
  return found != roots.end() ? found->second : std::nullopt;
}

u8 number_of(std::vector<std::string>& known, const std::string& name) {
  constexpr std::size_t MOST_NAMES = 8;
  const std::size_t index = std::ranges::find(known, name) - known.begin();
  if (index >= MOST_NAMES) return 0;
  if (index == known.size()) known.push_back(name);
  return static_cast<u8>(index + 1);
}

/// The variable in which a function keeps all its local arrays, or null.
const ptx::Variable* depot_of(const ptx::Function& function) {
  for (const ptx::Scope& scope : function.scopes) {
    for (const auto& [name, variable] : scope.variables) {
      if (name.starts_with("__local_depot") && variable.space == Space::Local) return &variable;
    }
  }
  return nullptr;
}

}  // namespace

void mark_arrays(Builder& builder, Names& names, std::span<Instruction> code) {
  const ptx::Function& function = *names.function().syntax;
  const ptx::Variable* depot = depot_of(function);
  const std::optional<AddressOperand> base = depot != nullptr ? names.find_address(depot->name, 0) : std::nullopt;
  std::set<s64> bounds;
  for (const ptx::Statement& statement : function.statements) {
    const auto offset = local_array_made_by(statement);
    if (base && offset && *offset >= 0 && static_cast<u64>(*offset) < depot->size) bounds.insert(*offset);
  }
  Roots roots;
  for (const ptx::Variable& variable : names.function().module->syntax.variables) {
    if (variable.space == Space::Shared && variable.external && variable.size == 0)
      roots[variable.name] = variable.name;
  }
  if (bounds.size() < 2 && roots.size() < 2) return;
  for (const bool settles : {false, true}) {
    while (follow(function.statements, roots, settles)) {
    }
  }
  for (Instruction& step : code) {
    const auto root = step.memory.size != 0 ? root_of_access(*step.statement, roots) : std::nullopt;
    if (!root) continue;
    if (const auto* name = std::get_if<std::string>(&*root)) {
      step.shared_name = number_of(builder.program().dynamic_shared_names, plain_name(*name));
    } else if (const s64 begin = std::get<s64>(*root); base && bounds.contains(begin)) {
      const auto next = bounds.upper_bound(begin);
      const u64 end = next != bounds.end() ? *next : round_up(depot->size, 16);
      step.local_array = {static_cast<u32>(base->offset + begin), static_cast<u32>(end - begin)};
    }
  }
}

}  // namespace pmpp::emulator
