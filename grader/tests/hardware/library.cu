// The maths library, which nvcc expands into ordinary instructions. Each bound is the error in ulps that the CUDA
// programming guide gives for the function.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "forms.h"

// clang-format off
#define F1(function, ulps) ROW(#function, ulps, 0, f32, f32, none, none, none, r = function(a))
#define F2(function, ulps) ROW(#function, ulps, 0, f32, f32, f32, none, none, r = function(a, b))
#define D1(function, ulps) ROW(#function, ulps, 0, f64, f64, none, none, none, r = function(a))
#define D2(function, ulps) ROW(#function, ulps, 0, f64, f64, f64, none, none, r = function(a, b))
#define WHOLE(function, T) ROW(#function, 0, 0, b64, T, none, none, none, r = function(a))
#define FAST(function, ulps, absolute) ROW(#function, ulps, absolute, f32, angle, none, none, none, r = function(a))
#define NARROW(name, ulps, T, Type, ...) \
  ROW(name " of " #T, ulps, 0, T, T, T, none, none, \
      const auto x = reinterpret<Type>(a); [[maybe_unused]] const auto y = reinterpret<Type>(b); \
      r = reinterpret<u16>(__VA_ARGS__))
#define H(ulps, ...) NARROW(#__VA_ARGS__, ulps, f16, __half, __VA_ARGS__) NARROW(#__VA_ARGS__, ulps, bf16, __nv_bfloat16, __VA_ARGS__)

__host__ __device__ __forceinline__ void rows(Table& table) {
  F1(expf, 2) F1(exp2f, 2) F1(exp10f, 2) F1(expm1f, 1) F1(logf, 1) F1(log2f, 1) F1(log10f, 2) F1(log1pf, 1)
  F1(sinf, 2) F1(cosf, 2) F1(tanf, 4) F1(sinpif, 1) F1(asinf, 2) F1(acosf, 2) F1(atanf, 2) F2(atan2f, 3)
  F1(sinhf, 3) F1(coshf, 2) F1(tanhf, 2) F1(asinhf, 3) F1(atanhf, 3) F2(powf, 4) F1(cbrtf, 1) F1(rsqrtf, 2)
  F2(hypotf, 3) F1(erff, 2) F1(erfcf, 4) F1(erfinvf, 2) F1(normcdff, 5) F1(tgammaf, 5)
  F1(roundf, 0) F1(logbf, 0) F2(fmodf, 0) F2(remainderf, 0) F2(fdimf, 0) F2(nextafterf, 0) F1(__frsqrt_rn, 0)
  WHOLE(llroundf, f32) WHOLE(ilogbf, f32) WHOLE(llrint, f64)
  ROW("ldexpf", 0, 0, f32, f32, count, none, none, r = ldexpf(a, static_cast<int>(b) - 40))
  ROW("frexpf", 0, 0, f32, f32, none, none, none, int exponent; r = frexpf(a, &exponent); r += exponent)
  FAST(__expf, 9, 0) FAST(__logf, 3, 0x1.8p-22) FAST(__sinf, 0, 0x1.6ap-21) F2(__fdividef, 2)

  D1(exp, 1) D1(expm1, 1) D1(log, 1) D1(log2, 1) D1(log1p, 1) D1(sin, 2) D1(cos, 2) D1(tan, 2) D1(acos, 2)
  D2(atan2, 2) D1(tanh, 1) D2(pow, 2) D1(cbrt, 1) D1(rsqrt, 1) D2(hypot, 2) D1(erf, 2) D1(round, 0) D2(fmod, 0)

  H(0, x + y) H(0, x - y) H(0, x * y) H(1, x / y) H(0, __hmax(x, y)) H(0, hrint(x)) H(0, hfloor(x))
  H(1, hexp(x)) H(1, hlog(x)) H(1, hsqrt(x)) H(1, hrsqrt(x)) H(1, hrcp(x))
}
