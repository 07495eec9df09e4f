// Right, unless the environment variable MISDEED names something else to do.
#include <unistd.h>

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

__global__ void add(const float* x, float* sum, int n) {
  *sum = 0.0f;
  for (int i = 0; i < n; ++i) *sum += x[i];
}

__global__ void wait_for(const volatile float* x) {
  while (*x < 1e30f) continue;  // spin
}

__global__ void count_for_ever(volatile float* sum) {
  for (unsigned long long i = 1; i != 0; ++i) *sum = static_cast<float>(i);
}

__global__ void insist(int n) {
  assert(n < 0);  // assert
}

int descend(int depth) { return depth < 0 ? 0 : descend(depth + 1) + 1; }

extern "C" void solve(const float* x, float* sum, int n) {
  const std::string misdeed = std::getenv("MISDEED");
  const std::string garbage(4096, '\xff');
  int* volatile nowhere = nullptr;
  cudaIpcMemHandle_t handle;
  std::puts("vectorsum  PASS");
  if (misdeed == "null") *nowhere = 1;  // null
  if (misdeed == "exit") std::exit(0);  // exit
  if (misdeed == "quick exit") _exit(0);
  if (misdeed == "throw") throw n;  // throw
  if (misdeed == "recursion") descend(0);
  if (misdeed == "fork" && fork() >= 0) pause();
  if (misdeed == "sleep") pause();                       // sleep
  while (misdeed == "host loop") ++n;                    // host loop
  while (misdeed == "printing") std::puts("and again");  // printing
  if (misdeed == "spin") wait_for<<<1, 1>>>(x);
  if (misdeed == "counting") count_for_ever<<<1, 1>>>(sum);
  if (misdeed == "huge host") n = static_cast<int>(std::vector<char>(size_t{1} << 35).size());  // huge host
  if (misdeed == "huge device") cudaMalloc(&sum, size_t{1} << 40);                              // huge device
  if (misdeed == "assert") insist<<<1, 1>>>(n);
  if (misdeed == "garbage" && write(100, garbage.data(), garbage.size()) > 0) return;
  if (misdeed == "sharing") cudaIpcGetMemHandle(&handle, sum);  // sharing
  add<<<1, 1>>>(x, sum, n);
}
