// One launch for each access pattern, whose name is printed. A warp copies from global memory to shared memory and
// back, so each launch tries a pattern on all four kinds of access.
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "operands.h"

constexpr int BYTES = 32 * 1024;
constexpr int BATCH = 32;

/// Which lanes take part, and the index of each one's element.
struct Pattern {
  u32 lanes;
  u16 index[32];
};

struct Batch {
  Pattern patterns[BATCH];
};

template <class T>
__global__ void copy(const __grid_constant__ Batch batch, const T* in, T* out) {
  const Pattern& pattern = batch.patterns[blockIdx.x];
  __shared__ T staged[BYTES / sizeof(T)];
  const bool active = pattern.lanes >> threadIdx.x & 1;
  const int i = pattern.index[threadIdx.x];
  if (active) staged[i] = in[i];
  __syncthreads();
  if (active) out[i] = staged[i];
}

/// Each lane names a row for `ldmatrix`.
__global__ void load_matrices(const __grid_constant__ Pattern pattern, const uint4* in, uint4* out) {
  __shared__ uint4 staged[BYTES / sizeof(uint4)];
  const int i = pattern.index[threadIdx.x];
  staged[i] = __ldg(in + i);
  __syncthreads();
  uint4 rows;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(rows.x), "=r"(rows.y), "=r"(rows.z), "=r"(rows.w)
               : "l"(__cvta_generic_to_shared(staged + i)));
  out[threadIdx.x] = rows;
}

/// Many warps, in blocks of two dimensions, with a ragged edge.
template <int TILE, int PADDING>
__global__ void transpose(int n, const float* in, float* out) {
  __shared__ float tile[TILE][TILE + PADDING];
  const int x = blockIdx.x * TILE;
  const int y = blockIdx.y * TILE;
  if (x + threadIdx.x < n && y + threadIdx.y < n)
    tile[threadIdx.y][threadIdx.x] = in[(y + threadIdx.y) * n + x + threadIdx.x];
  __syncthreads();
  if (y + threadIdx.x < n && x + threadIdx.y < n)
    out[(x + threadIdx.y) * n + y + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

void* in;
void* out;

Pattern make_pattern(u32 lanes, const std::function<int(int)>& index) {
  Pattern pattern{lanes, {}};
  for (int lane = 0; lane < 32; ++lane) pattern.index[lane] = index(lane);
  return pattern;
}

template <class T>
void launch(const char* name, int parameter, u32 lanes, const std::function<int(int)>& index) {
  std::printf("%zu bytes, ", sizeof(T));
  std::printf(name, parameter);
  std::printf("\n");
  copy<<<1, 32>>>(Batch{{make_pattern(lanes, index)}}, static_cast<const T*>(in), static_cast<T*>(out));
}

template <class T>
void regular_patterns() {
  for (const int n : {0, 1, 2, 3, 4, 8, 16, 17, 32, 33})
    launch<T>("stride %d", n, ~0U, [=](int lane) { return lane * n; });
  for (const int n : {1, 4}) launch<T>("offset %d", n, ~0U, [=](int lane) { return lane + n; });
  for (const int n : {2, 4, 8, 16}) {
    launch<T>("lane / %d", n, ~0U, [=](int lane) { return lane / n; });
    launch<T>("lane %% %d", n, ~0U, [=](int lane) { return lane % n; });
    launch<T>("lane / %d * 32", n, ~0U, [=](int lane) { return lane / n * 32; });
  }
  if (sizeof(T) == 1) return;
  for (const u32 lanes :
       {0x1U, 0x7U, 0xffU, 0x1ffU, 0xffffU, 0x1ffffU, 0xff00ff00U, 0xffff00U, 0x55555555U, 0x80000001U}) {
    launch<T>("lanes %x", lanes, lanes, [](int lane) { return lane; });
    if (sizeof(T) >= 4) launch<T>("lanes %x, stride 8", lanes, lanes, [](int lane) { return lane * 8; });
  }
}

/// Random elements. In each `span` of lanes, partners at some distance share theirs: the given distance, or if that is
/// negative 1 or 2 at random.
Pattern random_pattern(u64 seed, int distance, int span, bool partial) {
  const auto random = [&](u64 limit) { return (seed = mix(seed)) % limit; };
  u32 lanes = ~0U;
  for (int thinnings = partial ? random(4) : 0; thinnings > 0; --thinnings) lanes &= random(1ULL << 32);
  for (int quarter = 0; quarter < 4 && partial; ++quarter) lanes &= random(3) == 0 ? ~(0xffU << 8 * quarter) : ~0U;

  const int range = 2 << random(7);
  const int stride = random(4) == 0 ? 4 : 1;
  const bool in_order = random(3) == 0;
  Pattern pattern{lanes == 0 ? 0x180 : lanes, {}};
  for (int lane = 0, apart = 0; lane < 32; ++lane) {
    if (lane % span == 0) apart = distance < 0 ? 1 + random(2) : distance;
    pattern.index[lane] =
        (lane ^ apart) < lane ? pattern.index[lane ^ apart] : (in_order ? lane % range : random(range)) * stride;
  }
  return pattern;
}

/// ncu takes long over each launch, so one has a whole batch of a kind, and their counts are added up.
template <class T>
void random_patterns(int distance, int span) {
  static u64 seed = 0;
  for (const bool partial : {false, true}) {
    std::printf("%zu bytes, random, %s warps, partners %s\n", sizeof(T), partial ? "partial" : "whole",
                (distance < 0 ? "change every " + std::to_string(span) : "at " + std::to_string(distance)).c_str());
    Batch batch;
    for (Pattern& pattern : batch.patterns) pattern = random_pattern(++seed, distance, span, partial);
    copy<<<BATCH, 32>>>(batch, static_cast<const T*>(in), static_cast<T*>(out));
  }
}

template <int TILE, int PADDING>
void launch_transpose(int n) {
  std::printf("transpose %d, tile %d + %d\n", n, TILE, PADDING);
  const int blocks = (n + TILE - 1) / TILE;
  transpose<TILE, PADDING>
      <<<dim3(blocks, blocks), dim3(TILE, TILE)>>>(n, static_cast<const float*>(in), static_cast<float*>(out));
}

int main() {
  cudaMalloc(&in, BYTES);
  cudaMalloc(&out, BYTES);
  cudaMemcpy(in, std::vector<char>(BYTES).data(), BYTES, cudaMemcpyHostToDevice);
  regular_patterns<uint4>();
  regular_patterns<uint2>();
  regular_patterns<u32>();
  regular_patterns<u16>();
  regular_patterns<char>();
  for (const int stride : {0, 1, 2, 4, 8, 9}) {
    for (const int sharing : {1, 2}) {
      std::printf("ldmatrix, lane / %d * %d\n", sharing, stride);
      load_matrices<<<1, 32>>>(make_pattern(~0U, [=](int lane) { return lane / sharing * stride; }),
                               static_cast<const uint4*>(in), static_cast<uint4*>(out));
    }
  }
  for (const int n : {32, 45}) {
    launch_transpose<32, 0>(n);
    launch_transpose<32, 1>(n);
    launch_transpose<16, 0>(n);
    launch_transpose<16, 1>(n);
  }
  for (const int distance : {0, 1, 2, 3, 4, 8, 16}) {
    random_patterns<uint4>(distance, 32);
    random_patterns<uint2>(distance, 32);
  }
  for (const int span : {4, 8, 16}) {
    random_patterns<uint4>(-1, span);
    random_patterns<uint2>(-1, span);
  }
  random_patterns<u32>(0, 32);
  random_patterns<u16>(0, 32);
  random_patterns<char>(0, 32);
  const cudaError_t error = cudaDeviceSynchronize();
  cudaFree(in);
  cudaFree(out);
  return error;
}
