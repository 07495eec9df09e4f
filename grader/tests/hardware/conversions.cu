// `cvt` between every pair of types.
#include "forms.h"

// clang-format off
#define CVT(mode, To, From) OP1("cvt" mode "." #To "." #From, To, From)
#define TO_WHOLE(mode, To, From) \
  CVT(".rni" mode, To, From) CVT(".rzi" mode, To, From) CVT(".rmi" mode, To, From) CVT(".rpi" mode, To, From)
#define ROUNDED(mode, To, From) \
  CVT(".rn" mode, To, From) CVT(".rz" mode, To, From) CVT(".rm" mode, To, From) CVT(".rp" mode, To, From)
#define WITH_FLOATS(T) \
  TO_WHOLE("", T, f16) TO_WHOLE("", T, f32) TO_WHOLE("", T, f64) ROUNDED("", f16, T) ROUNDED("", f32, T) ROUNDED("", f64, T)
#define WITH_FLOATS_BRIEFLY(T) \
  CVT(".rzi", T, f16) CVT(".rni", T, f32) CVT(".rzi", T, f64) CVT(".rn", f16, T) CVT(".rn", f32, T) CVT(".rn", f64, T)
#define TO_INTEGERS(From) CVT("", u8, From) CVT("", s8, From) CVT("", s16, From) CVT("", u32, From) CVT("", s64, From)
#define PAIR(mode, To) OP2("cvt" mode "." #To ".f32", To, f32, f32)
#define NARROWED(mode) CVT(mode ".relu", f16, f32) CVT(mode, bf16, f32) CVT(mode ".relu", bf16, f32) \
  PAIR(mode, f16x2) PAIR(mode ".relu", f16x2) PAIR(mode, bf16x2) PAIR(mode ".relu", bf16x2)

__host__ __device__ __forceinline__ void rows(Table& table) {
  WITH_FLOATS(u32) WITH_FLOATS(s32) WITH_FLOATS(u64) WITH_FLOATS(s64)
  WITH_FLOATS_BRIEFLY(u8) WITH_FLOATS_BRIEFLY(s8) WITH_FLOATS_BRIEFLY(u16) WITH_FLOATS_BRIEFLY(s16)
  TO_WHOLE(".ftz", s32, f32) CVT(".rpi.ftz", u64, f32) CVT(".rzi.sat", s32, f32) CVT(".rn.sat", f32, s32)

  TO_INTEGERS(u8) TO_INTEGERS(s8) TO_INTEGERS(u16) TO_INTEGERS(s16) TO_INTEGERS(u32) TO_INTEGERS(s32) TO_INTEGERS(u64)
  CVT(".sat", u8, s32) CVT(".sat", s8, s32) CVT(".sat", s8, u16) CVT(".sat", u16, s64) CVT(".sat", s16, u32)
  CVT(".sat", u32, s32) CVT(".sat", s32, u32) CVT(".sat", s32, s64) CVT(".sat", u32, u64) CVT(".sat", u64, s8)
  CVT(".sat", u64, s64) CVT(".sat", s64, u64)
  PTX("cvt.s8.s32 to a wider register", "cvt.s8.s32 %0, %1;", b32, s32, none, none, none)
  PTX("cvt.s32.s16 from a wider register", "cvt.s32.s16 %0, %1;", s32, b32, none, none, none)

  TO_WHOLE("", f16, f16) TO_WHOLE("", f32, f32) TO_WHOLE(".ftz", f32, f32) TO_WHOLE("", f64, f64)
  CVT(".sat", f16, f16) CVT(".sat", f32, f32) CVT(".ftz", f32, f32) CVT(".ftz.sat", f32, f32) CVT(".sat", f64, f64)
  ROUNDED("", f16, f32) ROUNDED("", f16, f64) ROUNDED("", f32, f64) ROUNDED(".ftz", f32, f64)
  CVT(".rp.ftz", f16, f32) CVT(".rn.sat", f16, f32) CVT(".rn.sat", f32, f64)
  CVT("", f32, f16) CVT("", f64, f16) CVT("", f64, f32) CVT(".ftz", f64, f32) CVT("", f32, bf16)
  NARROWED(".rn") NARROWED(".rz")
  CVT(".rn.satfinite", f16, f32) CVT(".rn.satfinite", bf16, f32) PAIR(".rn.relu.satfinite", f16x2)
  OP1("cvt.rna.tf32.f32", b32, f32) OP1("cvt.rna.satfinite.tf32.f32", b32, f32)
}
