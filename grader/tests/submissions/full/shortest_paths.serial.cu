// expect: pass
// misses: parallel
// One thread runs all three loops.
constexpr int FAR = 1 << 29;

__global__ void all_pairs(const int* weight, int* d, int n) {
  for (int e = 0; e < n * n; ++e) d[e] = weight[e] < 0 ? FAR : weight[e];
  for (int k = 0; k < n; ++k)
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j) d[i * n + j] = min(d[i * n + j], d[i * n + k] + d[k * n + j]);
  for (int e = 0; e < n * n; ++e) d[e] = d[e] == FAR ? -1 : d[e];
}

extern "C" void solve(const int* weight, int* distance, int n) { all_pairs<<<1, 1>>>(weight, distance, n); }
