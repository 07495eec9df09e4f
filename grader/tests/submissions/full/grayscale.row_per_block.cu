// expect: invalid-launch
// Every row has its own blockIdx.y, of which there are only 65,535.
__global__ void to_gray(const float* rgb, float* gray, int width) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x, p = blockIdx.y * width + col;
  if (col < width) gray[p] = 0.2989f * rgb[3 * p] + 0.5870f * rgb[3 * p + 1] + 0.1140f * rgb[3 * p + 2];
}

extern "C" void solve(const float* rgb, float* gray, int height, int width) {
  to_gray<<<dim3((width + 63) / 64, height), 64>>>(rgb, gray, width);  // <- here
}
