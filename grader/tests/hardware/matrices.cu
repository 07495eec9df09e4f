// The tensor cores: which lane holds which element, and what the products are. A lane has several results, so each
// block reports another of them.
#include <cuda_bf16.h>
#include <mma.h>

#include "forms.h"

using namespace nvcuda::wmma;
using bfloat = __nv_bfloat16;
using schar = signed char;
using uchar = unsigned char;
using tf32 = precision::tf32;

constexpr int STRIDE = 32;
constexpr int TILE_ELEMENTS = 32 * STRIDE;

template <class T>
using Stored = std::conditional_t<std::is_same_v<T, tf32>, float, T>;

__shared__ __align__(32) double tiles[3][TILE_ELEMENTS];

/// Fills one of three tiles in shared memory with `value(index)`.
template <class T, class Value>
__device__ T* tile(int which, const Value& value) {
  T* elements = reinterpret_cast<T*>(tiles[which]);
#pragma unroll 1
  for (int i = threadIdx.x; i < TILE_ELEMENTS; i += 32) elements[i] = value(i);
  __syncwarp();
  return elements;
}

/// Each element holds its index. A byte is too short for that, so later blocks get the upper bits.
template <class T>
__device__ __noinline__ T* numbered_tile() {
  return tile<T>(0, [](int i) { return reinterpret<T>(u64(sizeof(T) == 1 && blockIdx.x >= 16 ? i >> 4 : i)); });
}

/// Small whole numbers, whose products add up exactly in any order.
template <class T>
__device__ __noinline__ T* small_tile(int which) {
  return tile<T>(which, [=](int i) {
    const int random = mix(i * 3 + which) % 256;
    if constexpr (std::is_integral_v<T>)
      return static_cast<T>(random);
    else
      return static_cast<T>(static_cast<float>(random % 9 - 4));
  });
}

template <class Fragment>
__device__ u64 one_element(const Fragment& fragment) {
  u64 bits = 0;
  for (int i = 0; i < Fragment::num_elements; ++i)
    bits = i == blockIdx.x % Fragment::num_elements ? reinterpret<u64>(fragment.x[i]) : bits;
  return bits;
}

template <class Role, int M, int N, int K, class T, class Layout>
__device__ u64 loaded_factor() {
  fragment<Role, M, N, K, T, Layout> factor;
  load_matrix_sync(factor, numbered_tile<Stored<T>>(), STRIDE);
  return one_element(factor);
}

template <int M, int N, int K, class T>
__device__ u64 loaded_sum(layout_t layout) {
  fragment<accumulator, M, N, K, T> sum;
  load_matrix_sync(sum, numbered_tile<T>(), STRIDE, layout);
  return one_element(sum);
}

template <int M, int N, int K, class T, class Sum, class LayoutA, class LayoutB>
__device__ u64 product(layout_t layout) {
  fragment<matrix_a, M, N, K, T, LayoutA> a;
  fragment<matrix_b, M, N, K, T, LayoutB> b;
  fragment<accumulator, M, N, K, Sum> sum;
  load_matrix_sync(a, small_tile<Stored<T>>(0), STRIDE);
  load_matrix_sync(b, small_tile<Stored<T>>(1), STRIDE);
  Sum* sums = small_tile<Sum>(2);
  load_matrix_sync(sum, sums, STRIDE, mem_row_major);
  mma_sync(sum, a, b, sum);
  __syncwarp();
  store_matrix_sync(sums, sum, STRIDE, layout);
  __syncwarp();
  return reinterpret<u64>(sums[blockIdx.x * 32 + threadIdx.x]);
}

/// Registers for `mma`, each with small whole numbers of its type, or with fractions that make the sums round.
/// Sums of Kind::none lie around the largest int.
struct Registers {
  u32 r[10];
  __device__ __noinline__ Registers(Kind factors, Kind sums, bool fractions = false) {
    for (int i = 0; i < 10; ++i) {
      const u64 random = mix((blockIdx.x * 32 + threadIdx.x) * 10 + i);
      const float x = fractions ? static_cast<short>(random) / 32768.0F : static_cast<int>(random % 9) - 4;
      const float y =
          fractions ? static_cast<short>(random >> 32) / 32768.0F : static_cast<int>((random >> 32) % 9) - 4;
      const Kind kind = i < 6 ? factors : sums;
      r[i] = kind == Kind::f16    ? reinterpret<u32>(__floats2half2_rn(x, y))
             : kind == Kind::bf16 ? reinterpret<u32>(__floats2bfloat162_rn(x, y))
             : kind == Kind::f32  ? __float_as_uint(x)
             : kind == Kind::b32  ? static_cast<u32>(random)
                                  : 0x7fffffffU + static_cast<short>(random);
    }
  }
};

// clang-format off
#define NAMED(...) ROW(#__VA_ARGS__, 0, 0, b64, none, none, none, none, r = __VA_ARGS__)
#define FACTORS(M, N, K, T) \
  NAMED(loaded_factor<matrix_a, M, N, K, T, row_major>()) NAMED(loaded_factor<matrix_a, M, N, K, T, col_major>()) \
  NAMED(loaded_factor<matrix_b, M, N, K, T, row_major>()) NAMED(loaded_factor<matrix_b, M, N, K, T, col_major>())
#define SUMS(M, N, K, T) NAMED(loaded_sum<M, N, K, T>(mem_row_major)) NAMED(loaded_sum<M, N, K, T>(mem_col_major))
#define PRODUCTS(M, N, K, T, Sum) \
  NAMED(product<M, N, K, T, Sum, row_major, col_major>(mem_row_major)) \
  NAMED(product<M, N, K, T, Sum, col_major, row_major>(mem_col_major))
#define SHAPE(M, N, K) \
  FACTORS(M, N, K, half) FACTORS(M, N, K, bfloat) FACTORS(M, N, K, schar) \
  SUMS(M, N, K, half) SUMS(M, N, K, float) SUMS(M, N, K, int) \
  PRODUCTS(M, N, K, half, half) PRODUCTS(M, N, K, half, float) PRODUCTS(M, N, K, bfloat, float) \
  PRODUCTS(M, N, K, schar, int) PRODUCTS(M, N, K, uchar, int)

// A is in %4 to %7, B in %8 and %9, and the sum in %0 to %3.
#define A1 "{%4}"
#define A2 "{%4, %5}"
#define A4 "{%4, %5, %6, %7}"
#define B1 "{%8}"
#define B2 "{%8, %9}"
#define D1 "{%0}"
#define D2 "{%0, %1}"
#define D4 "{%0, %1, %2, %3}"
#define MMA_ON(name, note, absolute, R, A, B, count, ...) \
  ROW("mma." name note, 0, absolute, R, none, none, none, none, \
      Registers in(__VA_ARGS__); \
      asm volatile("mma.sync.aligned." name " " D##count ", " A ", " B ", " D##count ";" \
                   : "+r"(in.r[6]), "+r"(in.r[7]), "+r"(in.r[8]), "+r"(in.r[9]) \
                   : "r"(in.r[0]), "r"(in.r[1]), "r"(in.r[2]), "r"(in.r[3]), "r"(in.r[4]), "r"(in.r[5])); \
      r = reinterpret<decltype(r)>(in.r[6 + blockIdx.x % count]))
#define MMA(name, A, B, count, factors, sums) MMA_ON(name, "", 0, b32, A, B, count, Kind::factors, Kind::sums)
// PTX leaves the rounding open. Sums are below 16, and each of 17 terms may lose the last bit of that.
#define ROUNDING_MMA(name, factors) \
  MMA_ON(name, " of fractions", 17 * 0x1p-20, f32, A4, B2, 4, Kind::factors, Kind::f32, true)
#define LDMATRIX(name, count) \
  ROW("ldmatrix" name, 0, 0, b32, b32, none, none, none, \
      u32 out[4] = {}; \
      asm volatile("ldmatrix.sync.aligned.m8n8" name ".shared.b16 " D##count ", [%4];" \
                   : "+r"(out[0]), "+r"(out[1]), "+r"(out[2]), "+r"(out[3]) \
                   : "l"(__cvta_generic_to_shared(numbered_tile<u16>() + mix(a) % (TILE_ELEMENTS / 8) * 8)) : "memory"); \
      r = out[blockIdx.x % count])

__host__ __device__ __forceinline__ void rows(Table& table) {
  SHAPE(16, 16, 16) SHAPE(32, 8, 16) SHAPE(8, 32, 16)
  FACTORS(16, 16, 8, tf32) SUMS(16, 16, 8, float) PRODUCTS(16, 16, 8, tf32, float)
  FACTORS(8, 8, 4, double) SUMS(8, 8, 4, double) PRODUCTS(8, 8, 4, double, double)

  MMA("m16n8k8.row.col.f16.f16.f16.f16", A2, B1, 2, f16, f16) MMA("m16n8k16.row.col.f16.f16.f16.f16", A4, B2, 2, f16, f16)
  MMA("m16n8k8.row.col.f32.f16.f16.f32", A2, B1, 4, f16, f32) MMA("m16n8k16.row.col.f32.f16.f16.f32", A4, B2, 4, f16, f32)
  MMA("m16n8k8.row.col.f32.bf16.bf16.f32", A2, B1, 4, bf16, f32)
  MMA("m16n8k16.row.col.f32.bf16.bf16.f32", A4, B2, 4, bf16, f32)
  MMA("m16n8k4.row.col.f32.tf32.tf32.f32", A2, B1, 4, f32, f32)
  MMA("m16n8k8.row.col.f32.tf32.tf32.f32", A4, B2, 4, f32, f32)
  MMA("m8n8k16.row.col.s32.s8.s8.s32", A1, B1, 2, b32, b32) MMA("m16n8k16.row.col.s32.u8.s8.s32", A2, B1, 4, b32, b32)
  MMA("m16n8k32.row.col.s32.s8.u8.s32", A4, B2, 4, b32, none)
  MMA("m16n8k32.row.col.satfinite.s32.s8.s8.s32", A4, B2, 4, b32, none)
  ROUNDING_MMA("m16n8k16.row.col.f32.f16.f16.f32", f16) ROUNDING_MMA("m16n8k16.row.col.f32.bf16.bf16.f32", bf16)
  ROUNDING_MMA("m16n8k8.row.col.f32.tf32.tf32.f32", f32)
  ROW("mma.m8n8k4.row.col.f64.f64.f64.f64", 0, 0, f64, angle, angle, angle, none,
      double sums[] = {c / 3.0, c / 7.0};
      asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                   : "+d"(sums[0]), "+d"(sums[1]) : "d"(a / 3.0), "d"(b / 3.0));
      r = sums[blockIdx.x % 2])
  LDMATRIX(".x1", 1) LDMATRIX(".x2", 2) LDMATRIX(".x4", 4)
  LDMATRIX(".x1.trans", 1) LDMATRIX(".x2.trans", 2) LDMATRIX(".x4.trans", 4)
  OP1("movmatrix.sync.aligned.m8n8.trans.b16", b32, b32)
}
