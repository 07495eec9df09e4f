// expect: wrong-result
// A lane takes the sum of any higher lane that has its row, as if all the lanes between had that row too.
__global__ void add(const int* row, const int* col, const float* value, const float* x, float* y, int nnz) {
  const int lane = threadIdx.x, i = blockIdx.x * 32 + lane;
  const int r = i < nnz ? row[i] : -1;
  float sum = i < nnz ? value[i] * x[col[i]] : 0.0f;
  for (int distance = 1; distance < 32; distance *= 2) {
    const float higher = __shfl_down_sync(0xffffffff, sum, distance);
    if (__shfl_down_sync(0xffffffff, r, distance) == r && lane + distance < 32) sum += higher;
  }
  if ((__shfl_up_sync(0xffffffff, r, 1) != r || lane == 0) && r >= 0) atomicAdd(&y[r], sum);
}

extern "C" void solve(const int* row, const int* col, const float* value, const float* x, float* y, int rows, int cols,
                      int nnz) {
  cudaMemset(y, 0, rows * sizeof(float));
  add<<<nnz / 32 + 1, 32>>>(row, col, value, x, y, nnz);
}
