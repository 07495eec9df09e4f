// Each block is one warp, which reads a row once and keeps the best so far in a sorted list.
// variant: BLOCKS=1024 LANES=32 STRIPS=16; sound
// variant: BLOCKS=1024 LANES=1 STRIPS=1; slow: idle lanes
// variant: BLOCKS=12 LANES=32 STRIPS=16; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 1024;
constexpr int LANES = 32;
constexpr int STRIPS = 16;
constexpr unsigned MASK = 0xffffffff >> (32 - LANES);

struct Element {
  float value;
  int col;
};

// Moves the smaller elements down by one, from the end, and puts the new one in the gap. list[size] is spare.
__device__ void insert(Element* list, int size, Element element) {
  int place = size;
  for (int moved = LANES; moved == LANES; place -= moved) {
    const int i = place - 1 - static_cast<int>(threadIdx.x);
    const Element old = i >= 0 ? list[i] : element;
    moved = __popc(__ballot_sync(MASK, old.value < element.value));
    __syncwarp(MASK);  // An element must be read before its neighbour replaces it.
    if (old.value < element.value) list[i + 1] = old;
  }
  if (threadIdx.x == 0) list[place] = element;
  __syncwarp(MASK);  // Every lane reads the new list.
}

__global__ void select_rows(const float* x, float* values, int* index, int rows, int cols, int k) {
  __shared__ Element list[257];
  const int lane = threadIdx.x;
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    int size = 0;
    float bar = 0.0f;
    for (int first = 0; first < cols; first += STRIPS * LANES) {
      float own[STRIPS];
#pragma unroll
      for (int j = 0; j < STRIPS; ++j) own[j] = x[row * cols + min(first + j * LANES + lane, cols - 1)];
#pragma unroll
      for (int j = 0; j < STRIPS; ++j) {
        const int strip = first + j * LANES;
        unsigned waiting = __ballot_sync(MASK, strip + lane < cols && (size < k || own[j] > bar));
        for (; waiting != 0; waiting &= waiting - 1) {
          const int from = __ffs(waiting) - 1;
          insert(list, size, {__shfl_sync(MASK, own[j], from), strip + from});
          size = min(size + 1, k);
          bar = list[size - 1].value;
        }
      }
    }
    for (int i = lane; i < k; i += LANES) {
      values[row * k + i] = list[i].value;
      index[row * k + i] = list[i].col;
    }
    __syncwarp(MASK);  // The list must be stored before the next row replaces it.
  }
}

extern "C" void solve(const float* x, float* values, int* index, int rows, int cols, int k) {
  select_rows<<<std::min(BLOCKS, rows), LANES>>>(x, values, index, rows, cols, k);
}
