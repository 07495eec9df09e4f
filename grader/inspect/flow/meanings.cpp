#include "inspect/flow/meanings.h"

#include "emulator/machine/image.h"
#include "inspect/lines.h"

namespace pmpp::inspect {
namespace {

constexpr std::pair<std::string_view, Operation> OPERATIONS[] = {
    {"mov", Operation::Move},     {"cvt", Operation::Convert},     {"min", Operation::Extreme},
    {"max", Operation::Extreme},  {"add", Operation::Add},         {"sub", Operation::Subtract},
    {"mul", Operation::Multiply}, {"mad", Operation::MultiplyAdd}, {"fma", Operation::MultiplyAdd},
    {"div", Operation::Divide},   {"and", Operation::And},         {"st", Operation::Store},
    {"shfl", Operation::Shuffle}, {"vote", Operation::Poll},       {"match", Operation::Poll},
    {"redux", Operation::Poll},
};

std::vector<ptx::Type> types_of(const ptx::Statement& statement) {
  std::vector<ptx::Type> types;
  for (const std::string& modifier : statement.modifiers) {
    if (const auto type = ptx::parse_type(modifier)) types.push_back(*type);
  }
  return types;
}

/// All but the first, or none if any is more than a register or a number.
std::vector<Operand> operands_of(const ptx::Statement& statement, const emulator::Routine& routine) {
  const std::vector<ptx::Type> types = types_of(statement);
  std::vector<Operand> operands;
  if (types.empty() || ptx::is_packed(types[0]) || statement.operands.size() > MOST_OPERANDS + 1) return {};
  for (std::size_t i = 1; i < statement.operands.size(); ++i) {
    const ptx::Operand& one = statement.operands[i];
    if (one.is_number()) {
      operands.push_back({format_of(types.back()), std::nullopt, emulator::literal_bits(one, types.back())});
    } else if (routine.named_registers.contains(one.name)) {
      operands.push_back({format_of(types.back()), routine.named_registers.at(one.name)});
    } else {
      return {};
    }
  }
  return operands;
}

Meaning meaning_of(const Instruction& step, const emulator::Routine& routine) {
  const ptx::Statement& statement = *step.statement;
  const std::vector<ptx::Type> types = types_of(statement);
  const auto* row = std::ranges::find(OPERATIONS, statement.opcode, &std::pair<std::string_view, Operation>::first);
  Meaning meaning{.operation = row != std::end(OPERATIONS) ? row->second : Operation::Other,
                  .result = types.empty() ? Format::I32 : format_of(types[0]),
                  .name = statement.opcode};
  // Only a step that was understood has operands that can be read.
  if (step.text == statement.opcode) meaning.operands = operands_of(statement, routine);
  if (meaning.operation == Operation::Move && statement.operands.size() == 2 &&
      statement.operands[1].name.starts_with('%') && meaning.operands.empty() && statement.scope == 0) {
    meaning.operation = Operation::Other;  // It reads a special register.
  }
  const bool is_whole_product =
      std::ranges::count(statement.modifiers, "wide") > 0 || std::ranges::count(statement.modifiers, "hi") > 0;
  if (!step.counted || is_whole_product) meaning.operands.clear();
  return meaning;
}

bool is_a_librarys(const Program& program, u32 routine) {
  return std::none_of(program.code.begin() + program.routines[routine].entry,
                      program.code.begin() + end_of(program, routine),
                      [](const Instruction& step) { return step.site.file != nullptr; });
}

}  // namespace

std::vector<Meaning> meanings_of(const Program& program) {
  std::vector<Meaning> meanings(program.code.size());
  for (std::size_t routine = 0; routine < program.routines.size(); ++routine) {
    std::vector<Operand> arguments;
    for (u32 at = program.routines[routine].entry; at < end_of(program, routine); ++at) {
      const Instruction& step = program.code[at];
      if (step.statement == nullptr) continue;
      const Meaning& meaning = meanings[at] = meaning_of(step, program.routines[routine]);
      if (emulator::passes_a_parameter(step) && step.memory.writes && meaning.operands.size() == 1)
        arguments.push_back(meaning.operands[0]);
      if (at == 0 || program.code[at - 1].flow != emulator::Flow::Call) continue;
      const Instruction& call = program.code[at - 1];
      if (emulator::passes_a_parameter(step) && step.results.size() == 1 && call.sources[0].slot == 0 &&
          arguments.size() <= MOST_OPERANDS && is_a_librarys(program, call.target)) {
        meanings[at] = {Operation::LibraryResult, meaning.result, arguments,
                        emulator::plain_name(program.routines[call.target].mangled_name)};
      }
      arguments.erase(arguments.begin(), arguments.end() - (step.memory.writes && !arguments.empty() ? 1 : 0));
    }
  }
  return meanings;
}

}  // namespace pmpp::inspect
