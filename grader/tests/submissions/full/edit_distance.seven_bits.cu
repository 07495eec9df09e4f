// expect: wrong-result
// The strings are taken for ASCII, and each byte's top bit is dropped.
__global__ void fill(const unsigned char* a, const unsigned char* b, int* row, int* distance, int m, int n) {
  for (int j = 0; j <= n; ++j) row[j] = j;
  for (int i = 1; i <= m; ++i) {
    int diagonal = row[0];
    row[0] = i;
    for (int j = 1; j <= n; ++j) {
      const int above = row[j];
      row[j] = min(diagonal + (a[i - 1] % 128 != b[j - 1] % 128), min(above, row[j - 1]) + 1);
      diagonal = above;
    }
  }
  *distance = row[n];
}

extern "C" void solve(const unsigned char* a, const unsigned char* b, int* distance, int m, int n) {
  int* row;
  cudaMalloc(&row, (n + 1) * sizeof(int));
  fill<<<1, 1>>>(a, b, row, distance, m, n);
  cudaFree(row);
}
