// expect: pass
// misses: parallel
// One thread fills the table, a row at a time.
__global__ void fill(const unsigned char* a, const unsigned char* b, int* row, int* distance, int m, int n) {
  for (int j = 0; j <= n; ++j) row[j] = j;
  for (int i = 1; i <= m; ++i) {
    int diagonal = row[0];
    row[0] = i;
    for (int j = 1; j <= n; ++j) {
      const int above = row[j];
      row[j] = min(diagonal + (a[i - 1] != b[j - 1]), min(above, row[j - 1]) + 1);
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
