#include "emulator/machine/decoder.h"

#include "emulator/machine/instructions/tables.h"

namespace pmpp::emulator {
namespace {

using OperandKind = ptx::Operand::Kind;

constexpr auto UNCHANGED = [](auto a) { return a; };

template <class To, class From>
Operation cast() {
  return vector_op<UNCHANGED, To, From>().bitwise();
}

template <class Signed>
Operation extension(bool is_signed) {
  using Unsigned = std::make_unsigned_t<Signed>;
  return (is_signed ? cast<s32, Signed>() : cast<u32, Unsigned>()).bitwise(Logic::Extension, Unsigned(~0U));
}

void stop_unsupported(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  abort_launch({.kind = Fault::Kind::Unsupported,
                .warp = warp,
                .lane = first_lane(lanes),
                .instruction = instruction,
                .text = instruction.text});
}

std::string spelling(const ptx::Statement& statement) {
  std::string text = statement.opcode;
  for (const std::string& modifier : statement.modifiers) text += "." + modifier;
  return text;
}

const Opcode* find_opcode(const ptx::Statement& statement) {
  const bool floating = std::ranges::any_of(statement.modifiers, [](const std::string& modifier) {
    const auto type = ptx::parse_type(modifier);
    return type && ptx::is_float(*type);
  });
  for (const auto table : {floating ? float_opcodes() : integer_opcodes(), bit_opcodes(), comparison_opcodes(),
                           move_opcodes(), conversion_opcodes(), load_store_opcodes(), atomic_opcodes(),
                           control_opcodes(), warp_opcodes(), async_opcodes(), matrix_opcodes(), texture_opcodes(),
                           mbarrier_opcodes(), cluster_opcodes(), matrix_move_opcodes(), warpgroup_opcodes()}) {
    const auto found = std::ranges::find(table, statement.opcode, &Opcode::name);
    if (found != table.end()) return &*found;
  }
  return nullptr;
}

}  // namespace

Decoder::Decoder(Builder& builder, Names& names, const ptx::Statement& statement, Site site)
    : builder_(builder),
      names_(names),
      statement_(statement),
      site_(site),
      first_step_(builder.program().code.size()),
      modifiers_(statement.modifiers.begin(), statement.modifiers.end()) {}

void Decoder::decode() {
  try {
    decode_known();
  } catch (const Unsupported& problem) {
    builder_.program().code.resize(first_step_);
    const std::string why = problem.what();
    emit(stop_unsupported).text = "the instruction " + spelling(statement_) + (why.empty() ? "" : " (" + why + ")");
  }
  if (builder_.program().code.size() > first_step_) last().counted = true;
}

void Decoder::decode_known() {
  if (!statement_.guard.name.empty()) {
    const auto guard = names_.find_register(statement_.guard.name, statement_.scope);
    if (!guard) refuse("its guard is not declared");
    guard_ = guard->slot;
  }
  const Opcode* opcode = find_opcode(statement_);
  if (opcode == nullptr) refuse();
  opcode->decode(*this);
  if (!modifiers_.empty()) refuse();
  for (const auto& [operand, type, value] : postponed_) assign(*operand, type, value);
}

bool Decoder::take(std::string_view modifier) { return take_one_of({modifier}) == 0; }

int Decoder::take_one_of(std::initializer_list<std::string_view> choices) {
  const auto found = std::ranges::find_first_of(modifiers_, choices);
  if (found == modifiers_.end()) return -1;
  const auto position = static_cast<int>(std::ranges::find(choices, *found) - choices.begin());
  modifiers_.erase(found);
  return position;
}

int Decoder::require_one_of(std::initializer_list<std::string_view> choices) {
  const int position = take_one_of(choices);
  if (position < 0) refuse();
  return position;
}

std::string Decoder::take_prefixed(std::string_view prefix) {
  const auto found = std::ranges::find_if(modifiers_, [&](std::string_view one) { return one.starts_with(prefix); });
  std::string modifier(found != modifiers_.end() ? *found : "");
  take(modifier);
  return modifier;
}

Type Decoder::take_type() {
  for (const std::string_view modifier : modifiers_) {
    const auto type = ptx::parse_type(modifier);
    if (type && take(modifier)) return *type;
  }
  refuse();
}

const ptx::Operand& Decoder::operand(std::size_t i) const {
  if (i >= operand_count()) refuse("too few operands");
  return statement_.operands[i];
}

std::span<const ptx::Operand> Decoder::elements(std::size_t i) const {
  return operand(i).kind == OperandKind::List ? std::span(operand(i).items) : std::span(&operand(i), 1);
}

Reg Decoder::named_source(const ptx::Operand& operand, Type type) {
  const bool wide = ptx::is_wide(type);
  AddressOperand place{.offset = operand.value};
  if (const auto reg = names_.find_register(operand.name, statement_.scope)) {
    place.base = *reg;
  } else if (const auto variable = names_.find_address(operand.name, statement_.scope)) {
    place = {variable->base, static_cast<s64>(static_cast<u64>(variable->offset) + operand.value)};
  } else {
    refuse(operand.name + " is not known");
  }
  Reg value = resize(place.base, place.base.wide ? Type::U64 : Type::U32, wide);
  if (place.offset != 0) value = apply(add_operation(wide), {value, constant(place.offset, wide)});
  return operand.negated ? apply(not_operation(), {value}) : value;
}

Reg Decoder::raw_source(const ptx::Operand& operand, Type type) {
  if (operand.kind == OperandKind::Name) return named_source(operand, type);
  if (!operand.is_number()) refuse("an operand has the wrong form");
  return constant(literal_bits(operand, type), ptx::is_wide(type));
}

Reg Decoder::source(const ptx::Operand& operand, Type type) {
  if (!operand.is_number() || ptx::size_of(type) >= 4) return extend(raw_source(operand, type), type);
  // A narrow literal is extended here, so that its reader can tell that it is a constant.
  const int spare = 64 - 8 * ptx::size_of(type);
  const u64 top = literal_bits(operand, type) << spare;
  return constant(ptx::is_signed(type) ? static_cast<u64>(static_cast<s64>(top) >> spare) : top >> spare);
}

Reg Decoder::extend(Reg value, Type type) {
  if (ptx::size_of(type) == 1) return apply(extension<s8>(ptx::is_signed(type)), {value});
  if (ptx::size_of(type) == 2) return apply(extension<s16>(ptx::is_signed(type)), {value});
  return value;
}

AddressOperand Decoder::address(std::size_t i) {
  if (operand(i).kind != OperandKind::Address || operand(i).items.size() != 1) refuse("expected an address");
  const ptx::Operand& inner = operand(i).items[0];
  if (inner.kind == OperandKind::Integer) return {constant(0, true), inner.value};
  if (const auto reg = names_.find_register(inner.name, statement_.scope)) return {*reg, inner.value};
  auto variable = names_.find_address(inner.name, statement_.scope);
  if (!variable) refuse(inner.name + " is not known");
  variable->offset = static_cast<s64>(static_cast<u64>(variable->offset) + inner.value);
  return *variable;
}

Reg Decoder::apply(const Operation& operation, std::initializer_list<Reg> sources) {
  std::array<Reg, 4> regs{};
  int count = 0;
  for (const Reg source : sources) {
    if (source.wide != has_lane(operation.wide_sources, count)) refuse("an operand has the wrong width");
    regs.at(count++) = source;
  }
  const Reg result = builder_.temporary(operation.wide);
  Instruction& step = emit(operation.run);
  step.taint = operation.taint;
  step.takes_idle_lanes = operation.takes_idle_lanes;
  step.logic = operation.logic;
  step.logic_bits = operation.logic_bits;
  step.sources = regs;
  step.result = result;
  return result;
}

Reg Decoder::resize(Reg value, Type type, bool wide) {
  if (value.wide == wide) return value;
  if (!wide) return apply(cast<u32, u64>(), {value});
  return apply(ptx::is_signed(type) ? cast<s64, s32>() : cast<u64, u32>(), {value});
}

void Decoder::assign(const ptx::Operand& operand, Type type, Reg value) {
  if (operand.name == "_") return;
  const auto reg = names_.find_register(operand.name, statement_.scope);
  if (!reg) refuse("its result is not a register");
  value = resize(value, type, reg->wide);
  const bool just_computed = builder_.program().code.size() > first_step_ && last().taint != Taint::Handled &&
                             last().result.slot == value.slot && builder_.is_temporary(value);
  if (!just_computed) apply(value.wide ? cast<u64, u64>() : cast<u32, u32>(), {value});
  last().result = *reg;
}

void Decoder::set_family(Family family) {
  for (Instruction& step : std::span(builder_.program().code).subspan(first_step_)) step.family = family;
}

Reg Decoder::destination(const ptx::Operand& operand, Type type) {
  const auto reg = names_.find_register(operand.name, statement_.scope);
  if (reg && reg->wide == ptx::is_wide(type)) return *reg;
  postponed_.push_back({&operand, type, builder_.temporary(ptx::is_wide(type))});
  return postponed_.back().value;
}

Instruction& Decoder::emit(Handler run, Flow flow) {
  builder_.program().code.push_back({.run = run,
                                     .flow = flow,
                                     .guard_negated = statement_.guard.negated,
                                     .guard = guard_,
                                     .site = site_,
                                     .statement = &statement_,
                                     .text = statement_.opcode});
  return last();
}

}  // namespace pmpp::emulator
