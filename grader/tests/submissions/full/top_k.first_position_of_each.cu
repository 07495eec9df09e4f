// expect: wrong-result
// The values are right, but each is then looked up in the row, so equal ones all get the same position.
__global__ void run(const float* x, float* values, int* index, int cols, int k) {
  const float* row = x + blockIdx.x * cols;
  for (int col = threadIdx.x; col < cols; col += blockDim.x) {
    int rank = 0;
    for (int other = 0; other < cols; ++other) rank += row[other] > row[col] || (row[other] == row[col] && other < col);
    if (rank >= k) continue;
    int first = 0;
    while (row[first] != row[col]) ++first;
    values[blockIdx.x * k + rank] = row[col];
    index[blockIdx.x * k + rank] = first;
  }
}

extern "C" void solve(const float* x, float* values, int* index, int rows, int cols, int k) {
  run<<<rows, 256>>>(x, values, index, cols, k);
}
