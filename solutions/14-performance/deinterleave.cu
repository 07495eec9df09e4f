// deinterleave: a block copies its records to shared memory, 16 bytes at a time, and then writes them field by field.
#include <cuda_runtime.h>

constexpr int THREADS = 256;
constexpr int RECORDS = 512;  // in a tile: a multiple of 4, so that every tile starts on a multiple of 16 bytes
constexpr int MOST_FIELDS = 16;
constexpr int BANKS = 32;

// Leaves a gap after every 32 floats, which spreads strides of 2, 4, 8 and 16 over all the banks.
__host__ __device__ constexpr unsigned padded(unsigned i) { return i + i / BANKS; }

__global__ void deinterleave(const float* in, float* out, int n, int fields) {
  __shared__ float tile[padded(RECORDS * MOST_FIELDS)];
  const int first = blockIdx.x * RECORDS;
  const int records = min(RECORDS, n - first);
  const int floats = records * fields;
  const float* source = in + first * fields;

  for (int i = threadIdx.x; i < floats / 4; i += THREADS) {
    const float4 four = reinterpret_cast<const float4*>(source)[i];
    float* place = &tile[padded(4 * i)];
    place[0] = four.x;
    place[1] = four.y;
    place[2] = four.z;
    place[3] = four.w;
  }
  // The last tile may end with one to three floats that fill no float4.
  const int rest = floats / 4 * 4 + threadIdx.x;
  if (rest < floats) tile[padded(rest)] = source[rest];
  __syncthreads();  // A record must not be read before the threads that load its fields have stored them.

  // A field's array starts on a multiple of 16 bytes only if n allows it, so the stores are single floats.
  for (int record = threadIdx.x; record < records; record += THREADS) {
    for (int field = 0; field < fields; ++field)
      out[field * n + first + record] = tile[padded(record * fields + field)];
  }
}

extern "C" void solve(const float* in, float* out, int n, int fields) {
  deinterleave<<<(n + RECORDS - 1) / RECORDS, THREADS>>>(in, out, n, fields);
}
