// The kernels by which the emulator's speed is measured. Usage: kernels NAME SIZE. It exits with 1 if a result is
// wrong.
#include <cstdlib>
#include <string>
#include <vector>

constexpr int TILE = 16;
constexpr int THREADS = 256;
constexpr int BINS = 256;

// The twin of tiled_matmul.cl: a is rows x n, and b is n x n.
__global__ void tiled_matmul(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[TILE][TILE];
  __shared__ float b_tile[TILE][TILE];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
  float sum = 0.0f;
  for (int start = 0; start < n; start += TILE) {
    a_tile[y][x] = a[row * n + start + x];
    b_tile[y][x] = b[(start + y) * n + col];
    __syncthreads();
    for (int i = 0; i < TILE; ++i) sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

__global__ void streaming(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * THREADS + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

// Neighbouring lanes take different branches, and leave the loop at different times.
__global__ void divergent(const float* a, float* c, int n) {
  const int i = blockIdx.x * THREADS + threadIdx.x;
  if (i >= n) return;
  float steps = 0.0f;
  for (unsigned value = i % 1000 + 1; value != 1; steps += 1.0f) {
    if (value % 2 == 0) {
      value >>= __ffs(value) - 1;
    } else {
      value = 3 * value + 1;
    }
  }
  c[i] = steps + a[i];
}

__global__ void atomic(const float* a, float* c, int n) {
  const int i = blockIdx.x * THREADS + threadIdx.x;
  if (i < n) atomicAdd(&c[i % BINS], a[i]);
}

// Small whole numbers, whose period is a prime so that no tile repeats the one before it.
constexpr int PERIOD = 251;
float value_at(long long i) { return static_cast<float>(i % PERIOD % 7); }

float* filled(size_t count) {
  float* array = nullptr;
  cudaMalloc(&array, count * sizeof(float));
  std::vector<float> period(PERIOD);
  for (int i = 0; i < PERIOD; ++i) period[i] = value_at(i);
  cudaMemcpy(array, period.data(), PERIOD * sizeof(float), cudaMemcpyHostToDevice);
  for (size_t done = PERIOD; done < count; done *= 2) {
    cudaMemcpy(array + done, array, std::min(done, count - done) * sizeof(float), cudaMemcpyDeviceToDevice);
  }
  return array;
}

int main(int, char** argv) {
  constexpr int N = 256;
  const std::string name = argv[1];
  // For the matrix product SIZE counts multiply-adds, and otherwise elements.
  const long long size = std::strtoll(argv[2], nullptr, 10);
  const int n = static_cast<int>(name == "matmul" ? size / N : size);
  float *a = filled(n), *b = filled(std::max(n, N * N)), *c = filled(n);
  float expected = value_at(1);  // of c[1]
  if (name == "matmul") {
    tiled_matmul<<<dim3(N / TILE, n / N / TILE), dim3(TILE, TILE)>>>(a, b, c, N);
    expected = 0.0f;
    for (int i = 0; i < N; ++i) expected += value_at(i) * value_at(i * N + 1);
  } else if (name == "streaming") {
    streaming<<<n / THREADS, THREADS>>>(a, b, c, n);
    expected += value_at(1);
  } else if (name == "loop") {
    for (int round = 0; round < 2000; ++round) streaming<<<n / THREADS, THREADS>>>(a, b, c, n);
    expected += value_at(1);
  } else if (name == "divergent") {
    divergent<<<n / THREADS, THREADS>>>(a, c, n);
    expected += 1.0f;
  } else if (name == "atomic") {
    atomic<<<n / THREADS, THREADS>>>(a, c, n);
    for (int i = 1; i < n; i += BINS) expected += value_at(i);
  }
  float second = 0.0f;
  cudaMemcpy(&second, c + 1, sizeof second, cudaMemcpyDeviceToHost);
  for (float* array : {a, b, c}) cudaFree(array);
  return second == expected ? 0 : 1;
}
