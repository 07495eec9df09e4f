#include "emulator/machine/tested_loads.h"

namespace pmpp::emulator {
namespace {

using Steps = std::multimap<u32, u32>;

bool is_plain_global(const Instruction& step) {
  const MemoryForm& form = step.memory;
  return form.size != 0 && form.size == form.element_size && !form.strong &&
         (form.space == Space::Global || form.space == Space::Generic);
}

/// The test that a step is part of, if its statement compares the loaded register with a whole number that is set once.
std::optional<TestedLoad::Test> test_at(Builder& builder, Names& names, u32 index, Reg loaded, const Steps& writers) {
  const std::vector<Instruction>& code = builder.program().code;
  const ptx::Statement* statement = code[index].statement;
  if (statement == nullptr || statement->opcode != "setp" || statement->operands.size() != 3 ||
      statement->modifiers.size() != 2)
    return std::nullopt;
  const std::optional<ptx::Type> type = ptx::parse_type(statement->modifiers.back());
  if (!type || ptx::is_float(*type)) return std::nullopt;
  const auto register_of = [&](const ptx::Operand& operand) {
    return operand.is_number() ? builder.constant(operand.value, ptx::is_wide(*type))
                               : names.find_register(operand.name, statement->scope);
  };
  const std::optional<Reg> left = register_of(statement->operands[1]);
  const std::optional<Reg> right = register_of(statement->operands[2]);
  if (!left || !right) return std::nullopt;
  const Reg other = left->slot == loaded.slot ? *right : *left;
  if (other.slot != 0 && writers.count(other.slot) > 1) return std::nullopt;
  while (code[index + 1].statement == statement) ++index;
  return TestedLoad::Test{index, other};
}

/// The store to a load's own address, if its test only jumps over a straight run that has one.
std::optional<u32> store_guarded_by(const std::vector<Instruction>& code, const TestedLoad& tested,
                                    const Steps& readers) {
  const u32 outcome = code[tested.tests[0].step].result.slot;
  if (tested.tests.size() != 1 || readers.count(outcome) != 1) return std::nullopt;
  u32 index = readers.find(outcome)->second;
  const Instruction& branch = code[index];
  if (branch.flow != Flow::Jump) return std::nullopt;
  const Instruction& load = code[tested.load];
  std::optional<u32> store;
  for (++index; code[index].flow == Flow::Next; ++index) {
    const Instruction& step = code[index];
    if (step.memory.writes && step.sources[0].slot == load.sources[0].slot && step.offset == load.offset) store = index;
  }
  const bool rejoins = code[index].flow == Flow::Jump && code[index].guard == 0 && code[index].target == branch.target;
  return rejoins ? store : std::nullopt;
}

}  // namespace

void find_tested_loads(Builder& builder, Names& names, u32 first) {
  const std::vector<Instruction>& code = builder.program().code;
  Steps readers;
  Steps writers;
  for (u32 index = first; index < code.size(); ++index) {
    const Instruction& step = code[index];
    for (const Reg reg : {step.sources[0], step.sources[1], step.sources[2], step.sources[3], Reg{step.guard}}) {
      if (reg.slot != 0) readers.emplace(reg.slot, index);
    }
    for (const Reg reg : step.values) readers.emplace(reg.slot, index);
    for (const Reg reg : step.results) writers.emplace(reg.slot, index);
    if (step.result.slot != 0) writers.emplace(step.result.slot, index);
  }
  for (u32 index = first; index < code.size(); ++index) {
    const Instruction& load = code[index];
    if (!is_plain_global(load) || load.results.size() != 1 || load.statement->opcode != "ld") continue;
    TestedLoad tested{index};
    auto [reader, end] = readers.equal_range(load.results[0].slot);
    for (; reader != end; ++reader) {
      const auto test = test_at(builder, names, reader->second, load.results[0], writers);
      if (!test) break;
      tested.tests.push_back(*test);
    }
    if (reader != end || tested.tests.empty()) continue;
    tested.guarded_store = store_guarded_by(code, tested, readers);
    builder.program().tested_loads.push_back(std::move(tested));
  }
}

}  // namespace pmpp::emulator
