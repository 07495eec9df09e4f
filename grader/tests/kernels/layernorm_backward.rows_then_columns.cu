// One kernel writes dx and keeps each row's mean and scale. A second sums strips of each column, and a third adds the
// strips in order, so there are no atomics.
// variant: BLOCKS=32768 LANES=32; sound
// variant: BLOCKS=32768 LANES=1; slow: idle lanes
// variant: BLOCKS=48 LANES=32; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 32768;
constexpr int LANES = 32;
constexpr int THREADS = 256;
constexpr int STRIP = 128;

__device__ float team_sum(float value) {
  for (int step = LANES / 2; step > 0; step /= 2) value += __shfl_xor_sync(0xffffffffu >> (32 - LANES), value, step);
  return value;
}

__global__ void along_rows(const float* __restrict__ x, const float* __restrict__ weight, const float* __restrict__ dy,
                           float* __restrict__ dx, float2* moments, int rows, int cols, float eps) {
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    const int start = row * cols;
    float sum = 0.0f, squares = 0.0f, sum_g = 0.0f, sum_gx = 0.0f;
    for (int col = threadIdx.x; col < cols; col += LANES) sum += x[start + col];
    const float mean = team_sum(sum) / cols;
    for (int col = threadIdx.x; col < cols; col += LANES) {
      const float centred = x[start + col] - mean, g = dy[start + col] * weight[col];
      squares += centred * centred;
      sum_g += g;
      sum_gx += g * centred;
    }
    const float scale = rsqrtf(team_sum(squares) / cols + eps);
    const float offset = team_sum(sum_g) / cols, slope = team_sum(sum_gx) / cols * scale * scale;
    for (int col = threadIdx.x; col < cols; col += LANES)
      dx[start + col] = scale * (dy[start + col] * weight[col] - offset - (x[start + col] - mean) * slope);
    if (threadIdx.x == 0) moments[row] = make_float2(mean, scale);
  }
}

__global__ void down_strips(const float* x, const float* dy, const float2* moments, float2* sums, int rows, int cols) {
  const int col = blockIdx.x * THREADS + threadIdx.x, first = blockIdx.y * STRIP;
  if (col >= cols) return;
  float2 sum = {};
  for (int row = first; row < min(first + STRIP, rows); ++row) {
    const float2 of_row = moments[row];
    sum.x += dy[row * cols + col] * (x[row * cols + col] - of_row.x) * of_row.y;
    sum.y += dy[row * cols + col];
  }
  sums[blockIdx.y * cols + col] = sum;
}

__global__ void add_strips(const float2* sums, float* dweight, float* dbias, int strips, int cols) {
  const int col = blockIdx.x * THREADS + threadIdx.x;
  if (col >= cols) return;
  float2 total = {};
  for (int strip = 0; strip < strips; ++strip) {
    const float2 sum = sums[strip * cols + col];
    total.x += sum.x;
    total.y += sum.y;
  }
  dweight[col] = total.x;
  dbias[col] = total.y;
}

extern "C" void solve(const float* x, const float* weight, const float* dy, float* dx, float* dweight, float* dbias,
                      int rows, int cols, float eps) {
  const int strips = (rows + STRIP - 1) / STRIP, across = (cols + THREADS - 1) / THREADS;
  float2* moments = nullptr;
  cudaMallocAsync(&moments, (rows + strips * cols) * sizeof(float2), 0);
  along_rows<<<std::min(BLOCKS, rows), LANES>>>(x, weight, dy, dx, moments, rows, cols, eps);
  down_strips<<<dim3(across, strips), THREADS>>>(x, dy, moments, moments + rows, rows, cols);
  add_strips<<<across, THREADS>>>(moments + rows, dweight, dbias, strips, cols);
  cudaFreeAsync(moments, 0);
}
