// expect: wrong-result
// Only the best element of each of 256 threads is a candidate, though one thread may hold several winners.

__global__ void run(const float* x, float* values, int* index, int rows, int cols, int k) {
  __shared__ int best[256];
  const float* row = x + blockIdx.x * cols;
  const int t = threadIdx.x;
  int own = t;
  for (int col = t; col < cols; col += 256) {
    if (row[col] > row[own]) own = col;
  }
  best[t] = own;
  __syncthreads();
  if (t >= cols) return;
  int rank = 0;
  for (int other = 0; other < min(cols, 256); ++other)
    rank += row[best[other]] > row[own] || (row[best[other]] == row[own] && other < t);
  if (rank >= k) return;
  values[blockIdx.x * k + rank] = row[own];
  index[blockIdx.x * k + rank] = own;
}

extern "C" void solve(const float* x, float* values, int* index, int rows, int cols, int k) {
  run<<<rows, 256>>>(x, values, index, rows, cols, k);
}
