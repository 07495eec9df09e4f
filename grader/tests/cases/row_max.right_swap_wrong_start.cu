// expect: wrong-result
// The loop of compare-and-swaps is right, and must not be blamed for a maximum that starts from 0.
__global__ void find_maxima(const float* x, float* out, int cols) {
  int* bits = reinterpret_cast<int*>(&out[blockIdx.x]);
  for (int col = threadIdx.x; col < cols; col += blockDim.x) {
    const float value = x[blockIdx.x * cols + col];
    int seen = *bits;
    while (value > __int_as_float(seen)) {
      const int expected = seen;
      seen = atomicCAS(bits, expected, __float_as_int(value));
      if (seen == expected) break;
    }
  }
}

extern "C" void solve(const float* x, float* out, int rows, int cols) {
  cudaMemset(out, 0, rows * sizeof(float));
  find_maxima<<<rows, 64>>>(x, out, cols);
}
