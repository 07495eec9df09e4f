// Does on the emulator what each playable figure of the site draws, for every setting of its controls.
// It prints one line for each launch: the figure, its settings and, for a scan, the values.
#include <cstdio>
#include <initializer_list>

constexpr int WARP = 32;

template <class Element>
__global__ void load_with_stride(const Element* x, Element* out, int stride, int offset) {
  out[threadIdx.x] = x[stride * threadIdx.x + offset];
}

__global__ void read_tile(float* out, int width, bool column) {
  extern __shared__ float tile[];
  for (int y = 0; y < WARP; ++y) tile[y * width + threadIdx.x] = static_cast<float>(y);
  __syncthreads();
  out[threadIdx.x] = tile[column ? threadIdx.x * width : threadIdx.x];
}

enum Method { NEIGHBOURS, SCATTERED, FOLD, KOGGE_STONE, BRENT_KUNG };

// One thread for each element, and one store to shared memory for each addition.
__global__ void add_in_rounds(float* out, Method method, int rounds) {
  extern __shared__ float values[];
  const int t = threadIdx.x, n = blockDim.x;
  values[t] = static_cast<float>(t * 3 % 5 + 1);
  const auto add = [&](bool takes_part, int to, int from) {
    if (rounds-- <= 0) return;
    __syncthreads();
    const float sum = takes_part ? values[to] + values[from] : 0.0f;
    __syncthreads();
    if (takes_part) values[to] = sum;
  };
  for (int s = 1; s < n; s *= 2) {
    const int left = 2 * s * t, last = 2 * s * (t + 1) - 1, half = n / 2 / s;
    if (method == NEIGHBOURS) add(left < n, left, left + s);
    if (method == SCATTERED) add(t % (2 * s) == 0, t, t + s);
    if (method == FOLD) add(t < half, t, t + half);
    if (method == KOGGE_STONE) add(t >= s, t, t - s);
    if (method == BRENT_KUNG) add(last < n, last, last - s);
  }
  for (int s = n / 4; s > 0 && method == BRENT_KUNG; s /= 2) {
    const int last = 2 * s * (t + 1) - 1;
    add(last + s < n, last + s, last);
  }
  __syncthreads();
  out[t] = values[t];
}

template <class Element>
void try_strides(const void* x, void* out) {
  for (int stride = 0; stride <= 16; ++stride) {
    for (int offset = 0; offset <= 8; ++offset) {
      load_with_stride<<<1, WARP>>>(static_cast<const Element*>(x), static_cast<Element*>(out), stride, offset);
      std::printf("sectors size=%zu,stride=%d,offset=%d\n", sizeof(Element), stride, offset);
    }
  }
}

void try_rounds(const char* name, Method method, int n, int rounds, float* out) {
  for (int round = 0; round <= rounds; ++round) {
    add_in_rounds<<<1, n, n * sizeof(float)>>>(out, method, round);
    float values[2 * WARP];
    cudaMemcpy(values, out, n * sizeof(float), cudaMemcpyDeviceToHost);
    std::printf("%s method=%s,round=%d", method < KOGGE_STONE ? "reduction" : "scan", name, round);
    for (int i = 0; i < n; ++i) std::printf(" %g", values[i]);
    std::printf("\n");
  }
}

int main() {
  constexpr int BYTES = 1 << 14;
  float *x, *out;
  cudaMalloc(&x, BYTES);
  cudaMalloc(&out, BYTES);
  cudaMemset(x, 0, BYTES);

  try_strides<short>(x, out);
  try_strides<float>(x, out);
  try_strides<float2>(x, out);
  try_strides<float4>(x, out);
  for (int padding = 0; padding <= 8; ++padding) {
    for (const bool column : {true, false}) {
      read_tile<<<1, WARP, WARP*(WARP + padding) * sizeof(float)>>>(out, WARP + padding, column);
      std::printf("banks padding=%d,direction=%s\n", padding, column ? "column" : "row");
    }
  }
  try_rounds("neighbours", NEIGHBOURS, 64, 6, out);
  try_rounds("scattered", SCATTERED, 64, 6, out);
  try_rounds("fold", FOLD, 64, 6, out);
  try_rounds("kogge-stone", KOGGE_STONE, 16, 4, out);
  try_rounds("brent-kung", BRENT_KUNG, 16, 7, out);
  cudaFree(x);
  cudaFree(out);
}
