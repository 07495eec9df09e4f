// expect: unsupported
__global__ void fetch(cudaTextureObject_t texture, float* out) { *out = tex1Dfetch<float>(texture, 0); }

int main() {
  float* values = nullptr;
  cudaMalloc(&values, 1024);
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {values, cudaCreateChannelDesc<float>(), 1024};
  const cudaTextureDesc sampling = {};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  fetch<<<1, 1>>>(texture, values);
}
