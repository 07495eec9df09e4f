// expect: pass
// A launch for each k, in place, that stores every minimum. Row k and column k get the values that they already hold.
constexpr int INF = 1 << 29;

__global__ void translate(const int* from, int* to, int cells, int old_mark, int new_mark) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < cells) to[i] = from[i] == old_mark ? new_mark : from[i];
}

__global__ void relax(int* d, int n, int k) {
  const int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && j < n) d[i * n + j] = min(d[i * n + j], d[i * n + k] + d[k * n + j]);
}

extern "C" void solve(const int* weight, int* distance, int n) {
  translate<<<(n * n + 255) / 256, 256>>>(weight, distance, n * n, -1, INF);
  for (int k = 0; k < n; ++k) relax<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(distance, n, k);
  translate<<<(n * n + 255) / 256, 256>>>(distance, distance, n * n, INF, -1);
}
