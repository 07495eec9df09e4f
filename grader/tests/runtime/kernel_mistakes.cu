// As host_mistakes.cu, for what kernels and libraries do.
#include <cublas_v2.h>

#include <map>
#include <string>

#include "sequences/textures.cuh"

bool wrong = false;

// ---- A search's level is harmless, and what only looks like one is not.

__global__ void push(int* depth, int* found, int step) {
  const int v = threadIdx.x;
  if (depth[v] != step - 1) return;
  for (int hop = 1; hop < 64; hop += 62) {
    if (depth[(v + hop) % 64] == -1) {  // <- search: warning race: either value
      depth[(v + hop) % 64] = step;
      *found = 1;
    }
  }
}

__global__ void spread(int* marks) {
  if (marks[(threadIdx.x + 1) % 64] == 0) marks[threadIdx.x] = 1;  // <- spreads: race: no barrier
}

__global__ void claim(int* marks, int* won) {
  if (marks[threadIdx.x / 2] == 0) {  // <- claims: race: two threads use
    marks[threadIdx.x / 2] = 1;
    won[threadIdx.x] = 1;
  }
}

// A store that changes nothing cannot mislead a reader, unless it hides one that did.
__global__ void lower(int* marks, int* out, int least, bool atomically) {
  if (threadIdx.x == 0) {
    for (int again = 0; again < 2 + *out; ++again) {
      if (atomically) {
        atomicMin(marks, least);
      } else {
        marks[out[2]] = least;
      }
    }
  }
  __syncwarp(1U << threadIdx.x);
  // <- rewrites: warning race: does not change
  // <- lowers-nothing: warning race: does not change
  // <- changes-first: race: two threads use
  // <- lowers-first: race: two threads use
  if (threadIdx.x == 1) out[1] = marks[0];
}

__global__ void enqueue(int* size, int* queue) {
  const int k = atomicAdd(size, 1);
  if (k < 8) {
    queue[k] = 1;
  } else {
    *size = 8;
  }
}

__global__ void start_over(int* size, int* queue) {
  const int k = atomicAdd(size, 1);
  if (k < 8) {
    queue[k] = 1;
  } else {
    *size = 0;  // <- overflows: race: two threads use
  }
}

__global__ void look_twice(int* marks, int* out, int unlike) {
  if (threadIdx.x == 0) *out = marks[0] + 1;  // <- hidden: race: two threads use
  __syncwarp(1U << threadIdx.x);
  if (marks[threadIdx.y] != unlike && threadIdx.x == 31) marks[0] = 1;
}

void searches() {
  int* depth = on_device();
  cudaMemset(depth + 1, 0xff, 252);
  for (int step = 1; step < 33 && wrong; ++step) push<<<1, 64>>>(depth, on_device(), step);
}

// ---- Arrays that lie side by side

__global__ void walk(int* out, int pushes) {
  int todo[8], seen[8];
  for (int i = 0; i < 8; ++i) seen[(i + *out) & 7] = i;
#pragma unroll 1
  for (int i = 0; i < pushes; ++i) todo[i] = i;  // <- locals: out-of-bounds: local array
  *out = todo[*out] + seen[*out];
}

__global__ void two_names(int* out, int gap) {
  extern __shared__ int high[];
  extern __shared__ int low[];
  high[threadIdx.x] = 7;
  low[threadIdx.x + gap] = 1;  // <- two-names: race: same memory
  __syncthreads();
  out[threadIdx.x] = high[31 - threadIdx.x] + low[31 - threadIdx.x + gap];
}

__device__ __noinline__ int descend(int depth) {
  volatile int notes[32];
  for (int i = 0; i < 32; ++i) notes[i] = depth;
  return depth == 0 ? 0 : notes[descend(depth - 1) & 31];  // <- deep: crash: cudaLimitStackSize
}

__global__ void start(int* out) { *out = descend(200); }

void recurses() {
  if (!wrong) cudaDeviceSetLimit(cudaLimitStackSize, 64 << 10);
  start<<<1, 1>>>(on_device());
}

// ---- Advice

__global__ void follow(int* out, const int* places) {
  out[places[0]] = 1;  // <- indirect: out-of-bounds: read from memory
}

__global__ void multiply(int* out, int rows, int width) {
  out[rows * width] = 1;  // <- overflow: out-of-bounds: overflowed
}

__global__ void assign_back(int* total, bool assigns) {
  if (const int old = atomicAdd(total, 1); assigns) *total = old + 1;  // <- atomic: race: value that the atomic returns
}

struct Shape {
  __host__ __device__ virtual int sides() const { return 3; }
};

__global__ void count_sides(Shape* shape, int* out, bool constructs) {
  if (constructs) new (shape) Shape;
  *out = shape->sides();  // <- virtual: out-of-bounds: Construct it in a kernel
}

__global__ void use_member(int* const* member) {
  **member = 1;  // <- member: out-of-bounds: does not copy what it points to
}

__global__ void await(const volatile int* flag) {
  while (*flag == 0) continue;  // <- awaits-host: unsupported: waits for the host
}

void raises_a_flag() {
  int* flag = pinned();
  if (!wrong) *flag = 1;
  await<<<1, 1>>>(flag);
  if (wrong) *flag = 1;
}

// ---- Child grids

__global__ void child(int* values) {
  values[64] = values[63];  // <- barrier-first: race: child grid
}

__global__ void parent(int* values, bool waits) {
  values[threadIdx.x] = 1;
  if (waits) __syncthreads();
  if (threadIdx.x == 0) child<<<1, 1>>>(values);
}

__global__ void read_result(int* values) {
  values[1] = values[0];  // <- siblings: race: cudaStreamTailLaunch
}

__global__ void launch_two(int* values, bool as_tail) {
  set<<<1, 1, 0, cudaStreamFireAndForget>>>(values, 1);
  read_result<<<1, 1, 0, as_tail ? cudaStreamTailLaunch : cudaStreamFireAndForget>>>(values);
}

// ---- Textures and libraries

__global__ void sample(cudaTextureObject_t texture, float* out) {
  // <- stale-texture: use-after-free: freed
  // <- texture-race: race: nothing orders
  *out = tex1Dfetch<float>(texture, 0);
}

void samples(bool frees) {
  const cudaResourceDesc resource = textures::linear();
  const cudaTextureObject_t texture = textures::texture(resource);
  float* out = on_device<float>();
  if (frees && wrong) cudaFree(resource.res.linear.devPtr);
  if (!frees) cudaMemsetAsync(resource.res.linear.devPtr, 0, 4, wrong ? new_stream(cudaStreamNonBlocking) : nullptr);
  sample<<<1, 1>>>(texture, out);
}

void multiplies(int columns, float beta, bool in_own_stream) {
  const float one = 1;
  float *a = on_device<float>(16), *c;
  cublasHandle_t handle;
  cublasCreate(&handle);
  cudaMalloc(&c, 16 * sizeof(float));
  cudaMemsetAsync(a, 0, 64, in_own_stream ? new_stream(cudaStreamNonBlocking) : nullptr);
  // <- blas-bounds: out-of-bounds: column by column
  // <- blas-beta: uninitialized: unless beta is 0
  // <- blas-stream: race: cublasSgemm
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 4, columns, 4, &one, a, 4, a, 4, &beta, c, 4);
}

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> programs = {
      {"search", searches},
      {"spreads", [] { spread<<<1, wrong ? 64 : 1>>>(on_device()); }},
      {"claims", [] { claim<<<1, wrong ? 64 : 1>>>(on_device(), on_device()); }},
      {"rewrites", [] { lower<<<1, wrong ? 2 : 1>>>(on_device(), on_device(), 0, false); }},
      {"lowers-nothing", [] { lower<<<1, wrong ? 2 : 1>>>(on_device(), on_device(), 0, true); }},
      {"changes-first", [] { lower<<<1, wrong ? 2 : 1>>>(on_device(), on_device(), -1, false); }},
      {"lowers-first", [] { lower<<<1, wrong ? 2 : 1>>>(on_device(), on_device(), -1, true); }},
      {"overflows", [] { (wrong ? start_over : enqueue)<<<1, 32>>>(on_device(), on_device()); }},
      {"hidden", [] { look_twice<<<1, wrong ? 32 : 1>>>(on_device(), on_device(), 9); }},
      {"locals", [] { walk<<<1, 1>>>(on_device(), wrong ? 9 : 8); }},
      {"two-names", [] { two_names<<<1, 32, 256>>>(on_device(), wrong ? 0 : 32); }},
      {"deep", recurses},
      {"indirect", [] { follow<<<1, 1>>>(on_device(), upload<int>({wrong ? 64 : 63})); }},
      {"overflow", [] { multiply<<<1, 1>>>(on_device(), wrong ? 50000 : 0, 50000); }},
      {"atomic", [] { assign_back<<<1, 64>>>(on_device(), wrong); }},
      {"virtual", [] { count_sides<<<1, 1>>>(upload<Shape>({Shape()}), on_device(), !wrong); }},
      {"member", [] { use_member<<<1, 1>>>(upload<int*>({wrong ? pageable() : on_device()})); }},
      {"awaits-host", raises_a_flag},
      {"barrier-first", [] { parent<<<1, 64>>>(on_device(65), !wrong); }},
      {"siblings", [] { launch_two<<<1, 1>>>(on_device(), !wrong); }},
      {"stale-texture", [] { samples(true); }},
      {"texture-race", [] { samples(false); }},
      {"blas-bounds", [] { multiplies(wrong ? 5 : 4, 0, false); }},
      {"blas-beta", [] { multiplies(4, wrong ? 1 : 0, false); }},
      {"blas-stream", [] { multiplies(4, 0, wrong); }}};
  if (freopen("/dev/null", "w", stdout) == nullptr) return 1;
  wrong = argc > 2;
  programs.at(argv[1])();
  cudaDeviceSynchronize();
}
