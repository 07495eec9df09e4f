/// @file
/// `wgmma` with each type, swizzle and direction. Shared memory is filled at random, so any descriptor is a fair one.
#pragma once

#include <cuda_fp16.h>

#include "results.h"

enum Element { HALF, BF16, TF32, E4M3, E5M2, BYTE };
constexpr int POOL_WORDS = 10 << 10;

/// A word of numbers from -2 to 2. Those of tf32 have bits below their precision, which are dropped.
__device__ inline unsigned small_word(Element element, unsigned index) {
  const unsigned short ones[] = {0x3c00, 0x3f80, 0, 0x38, 0x3c}, twos[] = {0x4000, 0x4000, 0, 0x40, 0x40};
  const unsigned random = mixed(index);
  if (element == BYTE) return random;
  if (element == TF32) return __float_as_uint(random % 2 == 0 ? 1 : -2) | random >> 20;
  const int bits = element <= BF16 ? 16 : 8;
  unsigned word = 0;
  for (int shift = 0; shift < 32; shift += bits) {
    const unsigned choice = random >> shift & 0xff;
    const unsigned size = choice % 3 == 0 ? 0 : choice % 3 == 1 ? ones[element] : twos[element];
    word |= (size | (size != 0 ? choice >> 7 : 0) << (bits - 1)) << shift;
  }
  return word;
}

#define EIGHT(F, p) F(p##0) F(p##1) F(p##2) F(p##3) F(p##4) F(p##5) F(p##6) F(p##7)
#define SEVEN(F, p) F(p##1) F(p##2) F(p##3) F(p##4) F(p##5) F(p##6) F(p##7)
// All but the first, which is d00.
#define REST_OF_32(F) SEVEN(F, d0) EIGHT(F, d1) EIGHT(F, d2) EIGHT(F, d3)
#define REST_OF_64(F) REST_OF_32(F) EIGHT(F, d4) EIGHT(F, d5) EIGHT(F, d6) EIGHT(F, d7)
#define NAMED(d) ", " #d
#define STARTED(d) "mov.b32 " #d ", %7;"
#define STORED(d) "st.global.b32 [to], " #d "; add.s64 to, to, 4;"
#define HELD "{%3, %4, %5, %6}"

struct Operands {
  unsigned* sums;
  uint64_t a, b;
  unsigned held[4];
};

template <class Multiply>
__global__ void product(unsigned* out, Element element, uint64_t layout, unsigned start, Multiply multiply) {
  __shared__ __align__(1024) unsigned pool[POOL_WORDS];
  for (int i = threadIdx.x; i < POOL_WORDS; i += blockDim.x) pool[i] = small_word(element, i);
  publish_stores();
  const auto described = [&](unsigned offset) { return layout | ((at(pool) + offset) & 0x3ffff) >> 4; };
  Operands operands = {out + 64 * threadIdx.x, described(2048 + start), described(start)};
  for (int i = 0; i < 4; ++i) operands.held[i] = small_word(element, POOL_WORDS + 4 * threadIdx.x + i);
  multiply(operands);
}

template <class Multiply>
void with_each_swizzle(const std::string& form, Element element, Multiply multiply) {
  for (const uint64_t swizzle : {0, 1, 2, 3}) {
    for (const unsigned start : {0, swizzle == 3 ? 128 : 160}) {
      constexpr uint64_t LEADING = 3072, STRIDE = 1024;
      product<<<1, 128>>>(results(), element, LEADING / 16 << 16 | STRIDE / 16 << 32 | swizzle << 62, start, multiply);
      report(form + " swizzle, start " + numbers({static_cast<long long>(swizzle), start}), 128 * 64);
    }
  }
}

#define PRODUCT(element, REST, old, shape, first, rest)                                                           \
  with_each_swizzle("wgmma." shape " " first ", " rest, element, [] __device__(const Operands& given) {           \
    asm volatile("{ .reg .b64 to; .reg .b32 d00" REST(NAMED) "; mov.b64 to, %0;" STARTED(d00)                     \
                     REST(STARTED) "wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned." shape " {d00" REST(  \
                         NAMED) "}, " first ", %2, " rest                                                         \
                                "; wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" STORED(d00) \
                                    REST(STORED) "}" ::"l"(given.sums),                                           \
                 "l"(given.a), "l"(given.b), "r"(given.held[0]), "r"(given.held[1]), "r"(given.held[2]),          \
                 "r"(given.held[3]), "r"(old)                                                                     \
                 : "memory");                                                                                     \
  })

inline void all_products() {
  constexpr unsigned THREE = 0x40400000, TWO_HALVES = 0x40004200, NEARLY_MOST = 0x7fffc000;
  PRODUCT(HALF, REST_OF_64, THREE, "m64n128k16.f32.f16.f16", "%1", "1, 1, 1, 0, 0");
  PRODUCT(HALF, REST_OF_64, THREE, "m64n128k16.f32.f16.f16", "%1", "1, -1, 1, 1, 1");
  PRODUCT(HALF, REST_OF_32, TWO_HALVES, "m64n128k16.f16.f16.f16", HELD, "1, 1, -1, 0");
  PRODUCT(BF16, REST_OF_32, THREE, "m64n64k16.f32.bf16.bf16", HELD, "0, -1, -1, 1");
  PRODUCT(TF32, REST_OF_32, THREE, "m64n64k8.f32.tf32.tf32", "%1", "1, 1, 1");
  PRODUCT(TF32, REST_OF_32, THREE, "m64n64k8.f32.tf32.tf32", HELD, "1, 1, 1");
  PRODUCT(E4M3, REST_OF_32, THREE, "m64n64k32.f32.e4m3.e4m3", "%1", "1, 1, 1");
  PRODUCT(E5M2, REST_OF_32, THREE, "m64n64k32.f32.e5m2.e4m3", HELD, "1, 1, 1");
  PRODUCT(BYTE, REST_OF_32, NEARLY_MOST, "m64n64k32.s32.s8.u8", HELD, "1");
  PRODUCT(BYTE, REST_OF_32, NEARLY_MOST, "m64n64k32.satfinite.s32.u8.u8", "%1", "1");
}
