// expect: misaligned
// It stores four records' values at once, although a field's array is aligned only if n is a multiple of 4.
__global__ void split(const float* in, float* out, int n, int fields) {
  const int first = 4 * (blockIdx.x * blockDim.x + threadIdx.x), field = blockIdx.y;
  const auto at = [&](int record) { return in[record * fields + field]; };
  if (first + 4 <= n) {
    const float4 four = {at(first), at(first + 1), at(first + 2), at(first + 3)};
    *reinterpret_cast<float4*>(out + field * n + first) = four;  // <- here
  } else {
    for (int record = first; record < n; ++record) out[field * n + record] = at(record);
  }
}

extern "C" void solve(const float* in, float* out, int n, int fields) {
  split<<<dim3(n / 1024 + 1, fields), 256>>>(in, out, n, fields);
}
