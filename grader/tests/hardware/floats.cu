// Floating-point arithmetic and comparisons in every type and rounding mode, and the approximate instructions.
#include "forms.h"

// clang-format off
#define BASIC(mode, T) BINARY("add" mode, T) BINARY("sub" mode, T) BINARY("mul" mode, T) TERNARY("fma" mode, T)
#define QUOTIENTS(mode, T) BINARY("div" mode, T) UNARY("rcp" mode, T) UNARY("sqrt" mode, T)
#define ROUNDED(mode) \
  BASIC(mode, f32) BASIC(mode ".ftz", f32) BASIC(mode ".sat", f32) BASIC(mode ".ftz.sat", f32) BASIC(mode, f64) \
  QUOTIENTS(mode, f32) QUOTIENTS(mode ".ftz", f32) QUOTIENTS(mode, f64)
#define SIGNS(mode, T) UNARY("neg" mode, T) UNARY("abs" mode, T)
#define EXTREMES(mode, T) BINARY("min" mode, T) BINARY("max" mode, T)
#define HALF(T) \
  BASIC(".rn", T) BASIC(".rn.ftz", T) BASIC(".rn.sat", T) TERNARY("fma.rn.relu", T) TERNARY("fma.rn.ftz.relu", T) \
  SIGNS("", T) SIGNS(".ftz", T) EXTREMES("", T) EXTREMES(".ftz", T) EXTREMES(".NaN", T)
#define BRAIN(T) TERNARY("fma.rn", T) TERNARY("fma.rn.relu", T) SIGNS("", T) EXTREMES("", T) EXTREMES(".NaN", T)
#define PREDICATE(name, operands, A, B) \
  PTX(name, "{ .reg .pred p; " name " p, " operands "; selp.u32 %0, 1, 0, p; }", u32, A, B, none, none)
#define TEST(how, T) PREDICATE("setp." how "." #T, "%1, %2", T, T)
#define ORDER(T) \
  TEST("eq", T) TEST("ne", T) TEST("lt", T) TEST("le", T) TEST("gt", T) TEST("ge", T) TEST("num", T) \
  TEST("equ", T) TEST("neu", T) TEST("ltu", T) TEST("leu", T) TEST("gtu", T) TEST("geu", T) TEST("nan", T)
#define CLASS(which, T) PREDICATE("testp." which "." #T, "%1", T, none)
#define CLASSES(T) \
  CLASS("finite", T) CLASS("infinite", T) CLASS("number", T) CLASS("notanumber", T) CLASS("normal", T) \
  CLASS("subnormal", T)
#define NEAR1(name, ulps, absolute, R, A) NEAR_PTX(name, ulps, absolute, name " %0, %1;", R, A, none, none, none)
#define NEAR2(name, ulps, T) NEAR_PTX(name, ulps, 0, name " %0, %1, %2;", T, T, T, none, none)
// The bounds are those of the PTX manual. A relative error of 2^-n is at most 2^(24-n) ulps of a float.
#define APPROXIMATE(mode) \
  NEAR1("rcp.approx" mode ".f32", 1, 0, f32, f32) NEAR1("sqrt.approx" mode ".f32", 2, 0, f32, f32) \
  NEAR1("rsqrt.approx" mode ".f32", 2, 0, f32, f32) NEAR1("ex2.approx" mode ".f32", 2, 0, f32, f32) \
  NEAR1("lg2.approx" mode ".f32", 4, 0x1p-22, f32, f32) \
  NEAR1("sin.approx" mode ".f32", 0, 0x1.6ap-21, f32, angle) NEAR1("cos.approx" mode ".f32", 0, 0x1.6ap-21, f32, angle) \
  NEAR2("div.approx" mode ".f32", 2, f32) NEAR2("div.full" mode ".f32", 2, f32)

__host__ __device__ __forceinline__ void rows(Table& table) {
  ROUNDED(".rn") ROUNDED(".rz") ROUNDED(".rm") ROUNDED(".rp")
  BINARY("add", f32) BINARY("mul", f32) TERNARY("mad.rn", f32) TERNARY("mad.rz", f64)
  SIGNS("", f32) SIGNS(".ftz", f32) SIGNS("", f64) BINARY("copysign", f32) BINARY("copysign", f64)
  EXTREMES("", f32) EXTREMES(".ftz", f32) EXTREMES(".NaN", f32) EXTREMES("", f64)
  HALF(f16) HALF(f16x2) BRAIN(bf16) BRAIN(bf16x2)

  ORDER(f32) ORDER(f64) ORDER(f16) TEST("eq.ftz", f32) TEST("ltu.ftz", f32) TEST("lt.ftz", f16)
  CLASSES(f32) CLASSES(f64)
  PTX("setp.leu.f16x2", "{ .reg .pred p, q; setp.leu.f16x2 p|q, %1, %2; selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2; }",
      u32, f16x2, f16x2, none, none)
  OP2("set.gt.f32.f32", f32, f32, f32) OP2("set.neu.u32.f64", u32, f64, f64) OP2("set.le.f16.f16", f16, f16, f16)
  OP2("set.lt.f16.f32", f16, f32, f32) OP2("set.eq.u16.f16", u16, f16, f16) OP2("set.eq.u32.f16", u32, f16, f16)
  OP2("set.geu.f16x2.f16x2", f16x2, f16x2, f16x2) OP2("set.lt.u32.f16x2", u32, f16x2, f16x2)
  OP3("slct.b32.f32", b32, b32, b32, f32) OP3("slct.ftz.b64.f32", b64, b64, b64, f32)

  APPROXIMATE("") APPROXIMATE(".ftz")
  NEAR1("tanh.approx.f32", 0x1p13, 0, f32, f32)
  NEAR1("ex2.approx.f16", 2, 0, f16, f16) NEAR1("ex2.approx.f16x2", 2, 0, f16x2, f16x2)
  NEAR1("tanh.approx.f16", 0, 0x1.02p-11, f16, f16) NEAR1("tanh.approx.f16x2", 0, 0x1.02p-11, f16x2, f16x2)
  // The manual gives no bound for these. The first two compute only the upper word.
  NEAR1("rcp.approx.ftz.f64", 0x1p33, 0, f64, f64) NEAR1("rsqrt.approx.ftz.f64", 0x1p33, 0, f64, f64)
  NEAR1("rsqrt.approx.f64", 2, 0, f64, f64)
}
