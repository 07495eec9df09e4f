// A sound is a sum of tones. Each thread gathers all the tones at one moment, with the hardware's sine.
#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

constexpr int TONES = 24;
constexpr int MOMENTS = 1024;
constexpr float RATE = 48000.0f;
constexpr double TWO_PI = 6.283185307179586;

// x is a tone's frequency, and y its loudness.
__global__ void play(const float2* tones, float* sound) {
  const int moment = blockIdx.x * blockDim.x + threadIdx.x;
  const float radians_per_hertz = float(TWO_PI) * moment / RATE;
  float level = 0.0f;
  for (int t = 0; t < TONES; ++t) level += tones[t].y * __sinf(tones[t].x * radians_per_hertz);
  sound[moment] = level;
}

int main() {
  std::vector<float2> tones;
  for (int t = 1; t <= TONES; ++t) tones.push_back(make_float2(110.0f * t, 1.0f / t));
  float2* gpu_tones;
  float* gpu_sound;
  cudaMalloc(&gpu_tones, TONES * sizeof(float2));
  cudaMalloc(&gpu_sound, MOMENTS * sizeof(float));
  cudaMemcpy(gpu_tones, tones.data(), TONES * sizeof(float2), cudaMemcpyHostToDevice);
  play<<<MOMENTS / 256, 256>>>(gpu_tones, gpu_sound);
  std::vector<float> sound(MOMENTS);
  cudaMemcpy(sound.data(), gpu_sound, MOMENTS * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(gpu_tones);
  cudaFree(gpu_sound);

  double worst = 0;
  for (int moment = 0; moment < MOMENTS; ++moment) {
    double exact = 0;
    for (const float2 tone : tones) exact += tone.y * std::sin(TWO_PI * tone.x * moment / RATE);
    worst = std::max(worst, std::abs(sound[moment] - exact));
  }
  std::printf("within 0.001 of the sum in double: %s\n", worst < 0.001 ? "yes" : "no");
  return worst < 0.001 ? 0 : 1;
}
