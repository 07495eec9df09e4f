/// @file
/// Exponentials and logarithms in one special-function instruction each. __expf and __logf wrap the same instructions
/// in three more, to handle subnormal numbers; here those count as zero.
#pragma once

#include <cuda_runtime.h>

constexpr float LOG2_E = 1.4426950408889634f;
constexpr float LN_2 = 0.6931471805599453f;

__device__ inline float quick_exp2(float x) {
  float power;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x));
  return power;
}

__device__ inline float quick_exp(float x) { return quick_exp2(x * LOG2_E); }

__device__ inline float quick_log(float x) {
  float log2;
  asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(log2) : "f"(x));
  return log2 * LN_2;
}
