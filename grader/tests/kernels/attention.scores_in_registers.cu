// With mma, whose layout is known, scores become weights without leaving the registers. The queries are scaled and
// rounded to half first, and so are the weights. Blocks take one tile of queries after another.
// variant: BLOCKS=65536 LOADERS=128; sound
// variant: BLOCKS=65536 LOADERS=1; slow: idle lanes
// variant: BLOCKS=16 LOADERS=128; slow: too few warps
#include <cuda_fp16.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

constexpr int BLOCKS = 65536;
constexpr int LOADERS = 128;
constexpr int TILE = 64;

__device__ void mma(float (&c)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

__device__ unsigned pack(float low, float high) {
  return __half_as_ushort(__float2half(low)) | unsigned{__half_as_ushort(__float2half(high))} << 16;
}

// A lane holds elements 0 and 1 of an accumulator in row lane / 4, and elements 2 and 3 eight rows lower.
template <int DIM>
__global__ void attend(const half* q, const half* k, const half* v, half* out, int heads, int tokens, bool causal) {
  __shared__ __align__(16) half keys[TILE][DIM + 8], values[TILE][DIM + 8];
  const int lane = threadIdx.x % 32, col = lane % 4 * 2, tiles = (tokens + TILE - 1) / TILE;
  for (int job = blockIdx.x; job < heads * tiles; job += gridDim.x) {
    const int head = job / tiles * tokens * DIM, first = job % tiles * TILE;
    const int row = first + threadIdx.x / 32 * 16 + lane / 4;
    const float scale = 1.44269504f * rsqrtf(DIM);
    unsigned queries[DIM / 16][4];
#pragma unroll
    for (int i = 0; i < DIM / 4; ++i) {
      const half* pair = &q[head + min(row + i % 2 * 8, tokens - 1) * DIM + i / 2 * 8 + col];
      queries[i / 4][i % 4] = pack(__half2float(pair[0]) * scale, __half2float(pair[1]) * scale);
    }

    float sums[DIM / 8][4] = {}, top[2] = {-FLT_MAX, -FLT_MAX}, total[2] = {};
    for (int start = 0; start < (causal ? first + 1 : tokens); start += TILE) {
      __syncthreads();  // The last tile may still be in use.
      for (int i = threadIdx.x * 8; i < TILE * DIM && threadIdx.x < LOADERS; i += LOADERS * 8) {
        const int y = i / DIM, x = i % DIM, at = head + min(start + y, tokens - 1) * DIM + x;
        const uint4 key = *reinterpret_cast<const uint4*>(&k[at]), value = *reinterpret_cast<const uint4*>(&v[at]);
        *reinterpret_cast<uint4*>(&keys[y][x]) = key;
        *reinterpret_cast<uint4*>(&values[y][x]) = value;
      }
      __syncthreads();  // Every warp reads the whole tile.

      float scores[TILE / 8][4] = {};
#pragma unroll
      for (int i = 0; i < TILE / 8 * (DIM / 16); ++i) {
        const int n = i % (TILE / 8), part = i / (TILE / 8);
        const auto* words = reinterpret_cast<const unsigned*>(&keys[n * 8 + lane / 4][part * 16 + col]);
        mma(scores[n], queries[part], words[0], words[4]);
      }
#pragma unroll
      for (int r = 0; r < 2; ++r) {
        const int visible = (causal ? row + r * 8 + 1 : tokens) - start - col;
        float higher = top[r];
        for (int j = 0; j < TILE / 4; ++j) {
          float& score = scores[j / 2][r * 2 + j % 2];
          if (j / 2 * 8 + j % 2 >= visible) score = -INFINITY;
          higher = fmaxf(higher, score);
        }
        for (int step = 1; step < 4; step *= 2) higher = fmaxf(higher, __shfl_xor_sync(0xffffffff, higher, step));
        const float shrink = exp2f(top[r] - higher);
        top[r] = higher;
        total[r] *= shrink;
        for (int j = 0; j < DIM / 4; ++j) sums[j / 2][r * 2 + j % 2] *= shrink;
        for (int j = 0; j < TILE / 4; ++j) {
          float& score = scores[j / 2][r * 2 + j % 2];
          score = exp2f(score - higher);
          total[r] += score;
        }
      }
#pragma unroll
      for (int n = 0; n < TILE / 8; n += 2) {
        const float *left = scores[n], *right = scores[n + 1];
        const unsigned weights[4] = {pack(left[0], left[1]), pack(left[2], left[3]), pack(right[0], right[1]),
                                     pack(right[2], right[3])};
#pragma unroll
        for (int d = 0; d < DIM / 8; ++d) {
          const auto address = static_cast<unsigned>(__cvta_generic_to_shared(&values[n * 8 + lane % 16][d * 8]));
          unsigned b0, b1;
          asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%2];"
                       : "=r"(b0), "=r"(b1)
                       : "r"(address));
          mma(sums[d], weights, b0, b1);
        }
      }
    }

#pragma unroll
    for (int r = 0; r < 2; ++r) {
      for (int step = 1; step < 4; step *= 2) total[r] += __shfl_xor_sync(0xffffffff, total[r], step);
      if (row + r * 8 >= tokens) continue;
      auto* words = reinterpret_cast<unsigned*>(&out[head + (row + r * 8) * DIM + col]);
#pragma unroll
      for (int d = 0; d < DIM / 8; ++d) words[d * 4] = pack(sums[d][r * 2] / total[r], sums[d][r * 2 + 1] / total[r]);
    }
  }
}

extern "C" void solve(const half* q, const half* k, const half* v, half* out, int heads, int tokens, int dim,
                      bool causal) {
  const int blocks = std::min(BLOCKS, heads * ((tokens + TILE - 1) / TILE));
  const auto kernel = dim == 64 ? attend<64> : attend<128>;
  kernel<<<blocks, 128>>>(q, k, v, out, heads, tokens, causal);
}
