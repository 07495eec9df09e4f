// One warp mixes 16 channels of sound: a 16 x 16 matrix of gains times a strip of 16 channels by 64 samples.
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <mma.h>

#include <cstdio>

namespace wmma = nvcuda::wmma;

constexpr int CHANNELS = 16, SAMPLES = 64;
constexpr int WIDE = sizeof(uint4) / sizeof(half);  // 8 halves
constexpr int PITCH = SAMPLES + WIDE;

__global__ void mix(const half* gains, const half* sound, float* mixed) {
  __shared__ __align__(32) half strip[CHANNELS][PITCH];
  for (int at = threadIdx.x * WIDE; at < CHANNELS * SAMPLES; at += 32 * WIDE) {
    const uint4 eight = *reinterpret_cast<const uint4*>(&sound[at]);
    *reinterpret_cast<uint4*>(&strip[at / SAMPLES][at % SAMPLES]) = eight;
  }
  __syncwarp();  // A fragment holds samples that other lanes copied.

  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> all_gains;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> results[SAMPLES / 16];
  wmma::load_matrix_sync(all_gains, gains, CHANNELS);
  for (int j = 0; j < SAMPLES / 16; ++j) {
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> samples;
    wmma::load_matrix_sync(samples, &strip[0][16 * j], PITCH);
    wmma::fill_fragment(results[j], 0.0f);
    wmma::mma_sync(results[j], all_gains, samples, results[j]);
  }

  for (int j = 0; j < SAMPLES / 16; ++j)
    wmma::store_matrix_sync(&mixed[16 * j], results[j], SAMPLES, wmma::mem_row_major);
}

int main() {
  half *gains, *sound;
  float* mixed;
  cudaMallocManaged(&gains, CHANNELS * CHANNELS * sizeof(half));
  cudaMallocManaged(&sound, CHANNELS * SAMPLES * sizeof(half));
  cudaMallocManaged(&mixed, CHANNELS * SAMPLES * sizeof(float));
  // Output c is the sum of channels 0 to c, and every channel's sample s is s.
  for (int i = 0; i < CHANNELS * CHANNELS; ++i) gains[i] = __int2half_rn(i % CHANNELS <= i / CHANNELS);
  for (int i = 0; i < CHANNELS * SAMPLES; ++i) sound[i] = __int2half_rn(i % SAMPLES);
  mix<<<1, 32>>>(gains, sound, mixed);
  cudaDeviceSynchronize();
  for (const int c : {0, 15}) printf("output %d ends with %.0f\n", c, mixed[c * SAMPLES + SAMPLES - 1]);
  cudaFree(gains);
  cudaFree(sound);
  cudaFree(mixed);
}
