// Comparisons and selections.
#include "emulator/machine/comparison.h"
#include "emulator/machine/instructions/floats.h"

namespace pmpp::emulator {
namespace {

u32 take_comparison(Decoder& d) {
  constexpr std::array<u32, 6> ORDERED = {EQUAL, LESS | GREATER, LESS, LESS | EQUAL, GREATER, GREATER | EQUAL};
  if (const int plain = d.take_one_of({"eq", "ne", "lt", "le", "gt", "ge"}); plain >= 0) return ORDERED[plain];
  if (const int no_sign = d.take_one_of({"lo", "ls", "hi", "hs"}); no_sign >= 0) return ORDERED[no_sign + 2];
  if (const int either = d.take_one_of({"equ", "neu", "ltu", "leu", "gtu", "geu"}); either >= 0)
    return ORDERED[either] | UNORDERED;
  return d.require_one_of({"num", "nan"}) == 0 ? LESS | EQUAL | GREATER : UNORDERED;
}

constexpr auto COMPARE = [](auto a, auto b, u32 outcomes) {
  const u32 ordered = (a < b ? LESS : 0U) | (a == b ? EQUAL : 0U) | (a > b ? GREATER : 0U);
  return ((ordered == 0 ? UNORDERED : ordered) & outcomes) != 0 ? 1U : 0U;
};

/// The commonest comparisons have an operation of their own, which ignores its third source.
template <class T, u32 Outcomes>
Operation compare_for() {
  constexpr auto HOLDS = [](T a, T b, u32) {
    if (Outcomes == (LESS | GREATER)) return a != b;
    if (Outcomes == (GREATER | EQUAL)) return a >= b;
    return Outcomes == EQUAL ? a == b : Outcomes == LESS ? a < b : a > b;
  };
  return vector_op<HOLDS, u32, T, T, u32>();
}

template <class T>
Operation compare_for(u32 outcomes) {
  if constexpr (std::is_integral_v<T> && sizeof(T) == 4) {
    if (outcomes == EQUAL) return compare_for<u32, EQUAL>();
    if (outcomes == (LESS | GREATER)) return compare_for<u32, LESS | GREATER>();
    if (outcomes == LESS) return compare_for<T, LESS>();
    if (outcomes == GREATER) return compare_for<T, GREATER>();
    if (outcomes == (GREATER | EQUAL)) return compare_for<T, GREATER | EQUAL>();
  }
  return vector_op<COMPARE, u32, T, T, u32>();
}

/// What `set` and `setp` share: a comparison, and perhaps a third operand to combine it with.
class Comparison {
 public:
  Comparison(Decoder& d, Type type)
      : d_(d),
        type_(type),
        outcomes_(take_comparison(d)),
        combination_(d.take_meaning<Gate>({{"and", Gate::And}, {"or", Gate::Or}, {"xor", Gate::Xor}})),
        ftz_(d.take("ftz")) {}

  Reg evaluate(bool high, bool negated) {
    const u32 outcomes = negated ? ~outcomes_ : outcomes_;
    const auto make = [=]<class T> { return compare_for<T>(outcomes); };
    const auto source = [&](int i) {
      return ptx::is_float(type_) ? float_source(d_, i, type_, ftz_, high) : d_.source(i, type_);
    };
    const Reg holds = d_.apply(
        ptx::is_float(type_) ? for_float(type_, make) : for_integer(type_, make).comparing(ptx::is_signed(type_)),
        {source(1), source(2), d_.constant(outcomes)});
    return combination_ ? d_.apply(logic_operation(*combination_, Type::Pred), {holds, d_.source(3, Type::Pred)})
                        : holds;
  }

 private:
  Decoder& d_;
  Type type_;
  u32 outcomes_;
  std::optional<Gate> combination_;
  bool ftz_;
};

void decode_setp(Decoder& d) {
  const Type type = d.take_type();
  Comparison comparison(d, type);
  const Reg first = comparison.evaluate(false, false);
  const ptx::Operand& result = d.operand(0);
  const bool pair = result.kind == ptx::Operand::Kind::Pair;
  if (pair) d.assign(result.items[1], Type::Pred, comparison.evaluate(ptx::is_packed(type), !ptx::is_packed(type)));
  d.assign(pair ? result.items[0] : result, Type::Pred, first);
  d.set_family(Family::Comparison);
}

void decode_set(Decoder& d) {
  const Type result = d.take_type();
  const Type type = d.take_type();
  const Type element = element_type(result);
  const u32 truth = element == Type::F32    ? 0x3f800000
                    : element == Type::F16  ? 0x3c00
                    : element == Type::Bf16 ? 0x3f80
                                            : ~0U;
  Comparison comparison(d, type);
  const auto value = [&](bool high) {
    return d.apply(select_operation(false), {d.constant(truth), d.constant(0), comparison.evaluate(high, false)});
  };
  d.assign(result, ptx::is_packed(type) ? d.apply(pack_halves_operation(), {value(false), value(true)}) : value(false));
}

void decode_selp(Decoder& d) {
  const Type type = d.take_type();
  d.assign(type, d.apply(select_operation(ptx::is_wide(type)),
                         {d.source(1, type), d.source(2, type), d.source(3, Type::Pred)}));
}

void decode_slct(Decoder& d) {
  const Type type = d.take_type();
  const Type tested = d.take_type();
  const Operation compare =
      ptx::is_float(tested) ? vector_op<COMPARE, u32, float, float, u32>() : vector_op<COMPARE, u32, s32, s32, u32>();
  const Reg not_negative =
      d.apply(compare, {float_source(d, 3, tested, d.take("ftz")), d.constant(0), d.constant(GREATER | EQUAL)});
  d.assign(type, d.apply(select_operation(ptx::is_wide(type)), {d.source(1, type), d.source(2, type), not_negative}));
}

constexpr Opcode OPCODES[] = {{"setp", decode_setp}, {"set", decode_set}, {"selp", decode_selp}, {"slct", decode_slct}};

constexpr auto SELECT = []<class T>(T a, T b, u32 first) {
  const T mask = -T{first != 0};
  return (a & mask) | (b & ~mask);
};

}  // namespace

std::span<const Opcode> comparison_opcodes() { return OPCODES; }

Operation select_operation(bool wide) {
  return for_width(wide, []<class T> { return vector_op<SELECT, T, T, T, u32>().bitwise(Logic::Select); });
}

}  // namespace pmpp::emulator
