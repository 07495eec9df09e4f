__global__ void kernel(const unsigned char* data, unsigned long long* bins, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= 256) return;
  int count = 0;
  for (int j = 0; j < n; ++j) {
    if (data[j] == i) count += 1;
  }
  bins[i] = count;
}

extern "C" void solve(const unsigned char* data, unsigned long long* bins, int n) {
  kernel<<<(256 + 127) / 128, 128>>>(data, bins, n);
}
