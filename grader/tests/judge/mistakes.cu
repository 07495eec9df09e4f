// A right program, into which its argument puts one mistake. Each mistake has its clean twin in the same lines.
#include <string>
#include <vector>

constexpr int N = 64;
constexpr unsigned WHOLE_WARP = 0xffffffff;

__global__ void fill(int* data, int n) {
  if (threadIdx.x < n) data[threadIdx.x] = 1;  // <- short: out-of-bounds
}

__global__ void add_one(int* data) {
  data[threadIdx.x] += 1;  // <- streams: race
}

__global__ void look(const int* data, int* out) {
  if (data[threadIdx.x] == 7) *out = 1;  // <- unset: uninitialized
}

__global__ void use(int* data) {
  data[threadIdx.x] = 2;  // <- freed: use-after-free
}

__global__ void follow(int* data) {
  data[threadIdx.x] = 3;  // <- host-pointer: out-of-bounds
}

__global__ void store_wide(int* data, int skip) {
  *reinterpret_cast<long long*>(data + skip) = 1;  // <- odd: misaligned
}

__global__ void reverse(int* data, bool wait) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = data[threadIdx.x];  // <- no-room: out-of-bounds
  if (wait) __syncthreads();
  data[threadIdx.x] = tile[N - 1 - threadIdx.x];  // <- no-barrier: race
}

__global__ void rotate(int* data, bool wait) {
  __shared__ int tile[32];
  tile[threadIdx.x] = data[threadIdx.x];
  if (wait) __syncwarp();
  data[threadIdx.x] = tile[(threadIdx.x + 1) % 32];  // <- in-warp: race
}

__global__ void wait_apart(int* data, int split) {
  if (threadIdx.x < split) {
    __syncthreads();  // <- apart: barrier-divergence
    data[threadIdx.x] = 1;
  }
  __syncthreads();
}

__global__ void shuffle(int* data, unsigned mask) {
  data[threadIdx.x] = __shfl_sync(mask, threadIdx.x, 0);  // <- mask: bad-warp-mask
}

__global__ void index_local(int* data, int at) {
  int own[8];
  for (int i = 0; i < 8; ++i) own[i] = data[i];
  data[8] = own[at];  // <- local: out-of-bounds
}

__device__ unsigned arrived;

__global__ void meet() {
  atomicAdd(&arrived, 1);
  while (atomicAdd(&arrived, 0) < gridDim.x) continue;  // <- grid-barrier: timeout
}

int main(int, char** argv) {
  const auto is = [mistake = std::string(argv[1])](const char* name) { return mistake == name; };
  const size_t bytes = N * sizeof(int);
  std::vector<int> host(N);
  int *data, *spare, *managed;
  cudaMalloc(&data, bytes);
  cudaMalloc(&spare, bytes);  // <- leak: warning leak
  cudaMallocManaged(&managed, bytes);
  fill<<<1, 2 * N>>>(data, is("short") ? N + 1 : N);
  fill<<<1, is("big-block") ? 2048 : N>>>(data, N);  // <- big-block: invalid-launch

  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  add_one<<<1, N, 0, first>>>(data);
  if (!is("streams")) cudaStreamSynchronize(first);
  add_one<<<1, N, 0, second>>>(data);

  look<<<1, N>>>(is("unset") ? spare : data, managed);
  if (!is("leak")) cudaFree(spare);
  use<<<1, N>>>(is("freed") ? spare : data);
  follow<<<1, N>>>(is("host-pointer") ? host.data() : data);
  store_wide<<<1, 1>>>(data, is("odd") ? 1 : 2);
  reverse<<<1, N, is("no-room") ? N : bytes>>>(data, !is("no-barrier"));
  rotate<<<1, 32>>>(data, !is("in-warp"));
  wait_apart<<<1, N>>>(data, is("apart") ? 32 : N);
  shuffle<<<1, 32>>>(data, is("mask") ? 0xffff : WHOLE_WARP);
  index_local<<<1, 1>>>(data, is("local") ? 8 : 7);
  meet<<<is("grid-barrier") ? 5000 : 50, 1>>>();

  use<<<1, N>>>(managed);
  if (!is("too-soon")) cudaDeviceSynchronize();
  host[0] = managed[0];                                                            // <- too-soon: race
  if (is("deref")) host[1] = data[0];                                              // <- deref: host-access
  cudaMemcpy(host.data(), data, bytes + is("long-copy"), cudaMemcpyDeviceToHost);  // <- long-copy: warning api-error
  cudaFree(data);
  cudaFree(managed);
}
