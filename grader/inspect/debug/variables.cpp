#include "inspect/debug/variables.h"

#include "emulator/machine/image.h"
#include "inspect/lines.h"

namespace pmpp::inspect {
namespace {

/// Finds the variables of one routine.
class VariableFinder {
 public:
  VariableFinder(const Program& program, std::size_t routine, const dwarf::Entries& entries, ProgramVariables& found)
      : program_(program),
        index_(routine),
        routine_(program.routines[routine]),
        syntax_(*routine_.function->syntax),
        types_(entries),
        found_(found),
        first_steps_(syntax_.statements.size() + 1, end_of(program, routine)) {
    for (u32 step = end_of(program, routine); step-- > routine_.entry;) {
      if (const ptx::Statement* statement = program.code[step].statement)
        first_steps_[statement - syntax_.statements.data()] = step;
    }
    for (std::size_t i = first_steps_.size() - 1; i-- > 0;)
      first_steps_[i] = std::min(first_steps_[i], first_steps_[i + 1]);
    for (const ptx::Scope& scope : syntax_.scopes) labels_.insert(scope.labels.begin(), scope.labels.end());
  }

  bool is_described_by(const dwarf::Entry& function) const {
    return labels_.contains(text_in(function, dwarf::LOW_PC));
  }

  void look_in(const dwarf::Entry& scope, u32 begin, u32 end) {
    begin = step_at(text_in(scope, dwarf::LOW_PC)).value_or(begin);
    end = step_at(text_in(scope, dwarf::HIGH_PC)).value_or(end);
    for (const dwarf::Entry* child : scope.children) {
      if (child->tag == dwarf::VARIABLE || child->tag == dwarf::PARAMETER) {
        add(*child, begin, end);
      } else {
        look_in(*child, begin, end);
      }
    }
  }

 private:
  std::optional<u32> step_at(const std::string& label) const {
    const auto found = labels_.find(label);
    return found != labels_.end() ? std::optional(first_steps_[found->second]) : std::nullopt;
  }

  void add(const dwarf::Entry& entry, u32 begin, u32 end) {
    // Where a function is inlined, its variables refer to their declarations.
    const dwarf::Entry* origin = types_.referred(&entry, dwarf::ABSTRACT_ORIGIN);
    const dwarf::Entry& declared = origin != nullptr ? *origin : entry;
    const dwarf::Value* location = entry.find(dwarf::LOCATION);
    const auto file = static_cast<int>(number_in(declared, dwarf::DECLARED_IN));
    if (location == nullptr || !routine_.function->module->user_files.contains(file)) return;
    const std::string name = text_in(declared, dwarf::NAME);
    const dwarf::Place place = location->place.value_or(dwarf::Place());
    const auto parameter = std::ranges::find(syntax_.parameters, place.symbol, &ptx::Variable::name);
    const bool is_argument = parameter != syntax_.parameters.end();
    const bool is_local = routine_.locals.contains(place.symbol);
    if (!place.symbol.empty() && !is_argument && !is_local) {
      if (const std::optional<ArrayType> array = types_.as_array(declared)) found_.arrays[name] = *array;
      return;
    }
    const std::vector<Part> parts = types_.parts_of(declared);
    if (place.symbol.empty() && parts.size() != 1) return;
    for (const Part& part : parts) {
      const auto variable = static_cast<u32>(found_.all.size());
      found_.all.push_back(
          {name + part.suffix, part.format, static_cast<int>(number_in(declared, dwarf::DECLARED_ON)), begin, end});
      const auto offset = static_cast<u32>(place.offset + part.offset);
      if (is_local) {
        found_.frames[index_].push_back({variable, routine_.locals.at(place.symbol).offset + offset});
      } else if (is_argument && syntax_.is_kernel) {
        const u32 start = emulator::parameter_layout(syntax_)[parameter - syntax_.parameters.begin()].offset;
        found_.arguments.push_back({variable, start + offset, types_.pointee_of(declared)});
      } else {
        bind_writes(variable, place, routine_.entry, end_of(program_, index_));
        for (const dwarf::Stay& stay : location->stays) bind_stay(variable, stay);
      }
    }
  }

  void bind_writes(u32 variable, const dwarf::Place& place, u32 begin, u32 end) {
    const auto reg = routine_.named_registers.find(place.reg);
    for (u32 step = begin; reg != routine_.named_registers.end() && step < end; ++step) {
      if (program_.code[step].writes(reg->second)) found_.after_step[step].push_back({variable, reg->second});
    }
  }

  /// A stay follows the order of the text, and may take in code that the value never reaches. So it counts only as an
  /// assignment, at its start.
  void bind_stay(u32 variable, const dwarf::Stay& stay) {
    const std::optional<u32> begin = step_at(stay.from);
    const auto reg = routine_.named_registers.find(stay.place.reg);
    if (!begin || *begin >= end_of(program_, index_) || reg == routine_.named_registers.end()) return;
    bind_writes(variable, stay.place, *begin, step_at(stay.to).value_or(*begin));
    u32 earlier = *begin;
    while (earlier > routine_.entry && program_.code[earlier - 1].statement == nullptr) --earlier;
    const bool follows_on = earlier > routine_.entry && program_.code[earlier - 1].flow == emulator::Flow::Next;
    (follows_on ? found_.after_step[earlier - 1] : found_.before_step[*begin]).push_back({variable, reg->second});
  }

  const Program& program_;
  std::size_t index_;
  const emulator::Routine& routine_;
  const ptx::Function& syntax_;
  Types types_;
  ProgramVariables& found_;
  std::vector<u32> first_steps_;  ///< by statement
  std::map<std::string, std::size_t> labels_;
};

}  // namespace

ProgramVariables DebugInfo::variables_of(const Program& program) {
  ProgramVariables found;
  found.before_step.resize(program.code.size());
  found.after_step.resize(program.code.size());
  found.frames.resize(program.routines.size());
  for (std::size_t routine = 0; routine < program.routines.size(); ++routine) {
    const ptx::Module& module = program.routines[routine].function->module->syntax;
    if (!modules_.contains(&module)) modules_[&module] = dwarf::read_entries(module);
    const dwarf::Entries& entries = modules_[&module];
    VariableFinder finder(program, routine, entries, found);
    for (const auto& [offset, entry] : entries) {
      if (entry.tag == dwarf::FUNCTION && finder.is_described_by(entry)) finder.look_in(entry, 0, 0);
      const bool is_outermost = entry.parent != nullptr && entry.parent->find(dwarf::HIGH_PC) == nullptr;
      if (routine != 0 || entry.tag != dwarf::VARIABLE || !is_outermost || entry.find(dwarf::LOCATION) == nullptr)
        continue;
      if (const std::optional<ArrayType> array = Types(entries).as_array(entry))
        found.arrays.try_emplace(text_in(entry, dwarf::NAME), *array);
    }
  }
  return found;
}

}  // namespace pmpp::inspect
