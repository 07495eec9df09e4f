// Integer arithmetic, logic, bit fields and integer comparisons.
#include "forms.h"

// clang-format off
#define ARITHMETIC(T) \
  BINARY("add", T) BINARY("sub", T) BINARY("mul.lo", T) BINARY("mul.hi", T) TERNARY("mad.lo", T) TERNARY("mad.hi", T) \
  BINARY("div", T) BINARY("rem", T) BINARY("min", T) BINARY("max", T) TERNARY("sad", T) \
  OP2("shr." #T, T, T, count)
#define SIGNED(T) UNARY("neg", T) UNARY("abs", T)
#define WIDE(T, W) OP2("mul.wide." #T, W, T, T) OP3("mad.wide." #T, W, T, T, W)
#define NARROW_PRODUCTS(T) BINARY("mul24.lo", T) BINARY("mul24.hi", T) TERNARY("mad24.lo", T) TERNARY("mad24.hi", T)
#define DOTS(types) \
  OP3("dp4a" types, b32, b32, b32, b32) OP3("dp2a.lo" types, b32, b32, b32, b32) OP3("dp2a.hi" types, b32, b32, b32, b32)
// The flag goes in through a first instruction and comes out through a last.
#define CARRIED(first, middle, last, operands, T) \
  PTX(first "." #T " " middle "." #T " " last "." #T, \
      "{ .reg ." #T " t; " first "." #T " t, %3, %4; " middle "." #T " t, " operands "; " last "." #T " %0, t, t; }", \
      T, T, T, T, T)
#define CARRIES(T) \
  CARRIED("add.cc", "addc.cc", "addc", "%1, %2", T) CARRIED("sub.cc", "subc.cc", "subc", "%1, %2", T) \
  CARRIED("add.cc", "subc.cc", "addc", "%1, %2", T) CARRIED("sub.cc", "addc.cc", "subc", "%1, %2", T) \
  CARRIED("add.cc", "madc.lo.cc", "addc", "%1, %2, t", T) CARRIED("add.cc", "madc.hi.cc", "addc", "%1, %2, t", T) \
  CARRIED("add", "mad.lo.cc", "addc", "%1, %2, t", T) CARRIED("add", "mad.hi.cc", "addc", "%1, %2, t", T)
#define LOGIC(T) \
  BINARY("and", T) BINARY("or", T) BINARY("xor", T) UNARY("not", T) UNARY("cnot", T) \
  OP2("shl." #T, T, T, count) OP2("shr." #T, T, T, count) OP3("slct." #T ".s32", T, T, T, s32)
#define COUNTS(T) \
  OP1("popc." #T, u32, T) OP1("clz." #T, u32, T) UNARY("brev", T) \
  PTX("bfi." #T, "{ .reg .b32 p, n; and.b32 p, %3, 255; and.b32 n, %4, 255; bfi." #T " %0, %1, %2, p, n; }", \
      T, T, T, count, count)
#define FIELDS(T) \
  OP1("bfind." #T, u32, T) OP1("bfind.shiftamt." #T, u32, T) \
  PTX("bfe." #T, "{ .reg .b32 p, n; and.b32 p, %2, 255; and.b32 n, %3, 255; bfe." #T " %0, %1, p, n; }", \
      T, T, count, count, none)
#define COUNTED(mode) \
  OP3("shf.l" mode ".b32", b32, b32, b32, count) OP3("shf.r" mode ".b32", b32, b32, b32, count) \
  OP2("bmsk" mode ".b32", b32, count, count) OP2("szext" mode ".u32", u32, u32, count) \
  OP2("szext" mode ".s32", s32, s32, count)
#define PERMUTE(mode) OP3("prmt.b32" mode, b32, b32, b32, b32)
#define LOOK_UP(table) PTX("lop3.b32 " #table, "lop3.b32 %0, %1, %2, %3, " #table ";", b32, b32, b32, b32, none)
#define TEST(how, T) \
  PTX("setp." how "." #T, "{ .reg .pred p; setp." how "." #T " p, %1, %2; selp.u32 %0, 1, 0, p; }", u32, T, T, none, none)
#define ORDER(T) TEST("eq", T) TEST("ne", T) TEST("lt", T) TEST("le", T) TEST("gt", T) TEST("ge", T)
#define COMBINED(with) \
  PTX("setp.lt." with ".s32 p|q, !c", "{ .reg .pred p, q, c; .reg .b32 t; setp.lt.u32 c, %3, 2; setp.lt." with \
      ".s32 p|q, %1, %2, !c; selp.u32 t, 2, 0, q; selp.u32 %0, 1, t, p; @q add.u32 %0, %0, 4; }", u32, s32, s32, few, none) \
  PTX(with ".pred", "{ .reg .pred p, q; setp.lt.u32 p, %1, 2; setp.lt.u32 q, %2, 2; " with \
      ".pred p, p, q; not.pred q, p; selp.u32 %0, 1, 0, q; }", u32, few, few, none, none)
#define CALL2(function) ROW(#function, 0, 0, b32, b32, b32, none, none, r = function(a, b))
#define CALL3(function) ROW(#function, 0, 0, b32, b32, b32, b32, none, r = function(a, b, c))

__host__ __device__ __forceinline__ void rows(Table& table) {
  ARITHMETIC(u16) ARITHMETIC(s16) ARITHMETIC(u32) ARITHMETIC(s32) ARITHMETIC(u64) ARITHMETIC(s64)
  SIGNED(s16) SIGNED(s32) SIGNED(s64)
  BINARY("add.sat", s32) BINARY("sub.sat", s32) TERNARY("mad.hi.sat", s32) TERNARY("mad24.hi.sat", s32)
  WIDE(u16, u32) WIDE(s16, s32) WIDE(u32, u64) WIDE(s32, s64)
  NARROW_PRODUCTS(u32) NARROW_PRODUCTS(s32)
  DOTS(".u32.u32") DOTS(".u32.s32") DOTS(".s32.u32") DOTS(".s32.s32")
  CARRIES(u32) CARRIES(s64)
  ROW("128-bit division", 0, 0, b64, b64, b64, b64, count,
      r = (static_cast<__uint128_t>(a) << 64 | b) / (static_cast<__uint128_t>(c) << d % 64 | 1))

  LOGIC(b16) LOGIC(b32) LOGIC(b64) COUNTS(b32) COUNTS(b64)
  FIELDS(u32) FIELDS(s32) FIELDS(u64) FIELDS(s64)
  COUNTED(".wrap") COUNTED(".clamp")
  PERMUTE("") PERMUTE(".f4e") PERMUTE(".b4e") PERMUTE(".rc8") PERMUTE(".ecl") PERMUTE(".ecr") PERMUTE(".rc16")
  LOOK_UP(0x96) LOOK_UP(0xe8) LOOK_UP(0xca) LOOK_UP(0x1b)
  ROW("fns.b32", 0, 0, b32, b32, count, count, none, r = __fns(a, b % 32, static_cast<int>(c % 13) - 6))
  PTX("mov.b64 of four", "{ .reg .b16 x, y, z, w; mov.b64 {x, y, z, w}, %1; mov.b64 %0, {w, x, z, y}; }",
      b64, b64, none, none, none)
  PTX("mov.b32 of four", "{ .reg .b8 x, y, z, w; mov.b32 {x, y, z, w}, %1; mov.b32 %0, {w, x, z, y}; }",
      b32, b32, none, none, none)

  ORDER(u16) ORDER(s16) ORDER(u32) ORDER(s32) ORDER(u64) ORDER(s64)
  TEST("lo", u32) TEST("ls", u32) TEST("hi", u32) TEST("hs", u32)
  COMBINED("and") COMBINED("or") COMBINED("xor")
  OP2("set.lt.u32.s32", u32, s32, s32) OP2("set.ge.f32.u64", f32, u64, u64) OP2("set.ne.s32.b16", s32, b16, b16)

  CALL2(__rhadd) CALL2(__urhadd) CALL2(__vadd4) CALL2(__vaddss2) CALL2(__vsubus4) CALL2(__vavgu4) CALL2(__vcmpgtu4)
  CALL2(__vmaxs2) CALL2(__vminu4) CALL2(__vseteq4) CALL2(__vabsdiffu4) CALL2(__vabsdiffs4) CALL2(__vabsdiffs2)
  CALL2(__vsadu4) CALL2(__vsads4) CALL2(__vsadu2) CALL3(__byte_perm) CALL3(__vimax3_s32) CALL3(__viaddmin_s16x2_relu)
}
