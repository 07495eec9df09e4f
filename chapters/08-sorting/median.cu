// Finds the median of some numbers of four decimal digits, one digit at a time, and moves none of them.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>

constexpr int COUNT = 10001;
constexpr int THREADS = 256;

// `unit` is 1000 for the first digit, and `leading` is the number that the digits before this one make.
__global__ void count_next_digit(const int* numbers, int* counts, int leading, int unit) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < COUNT && numbers[i] / unit / 10 == leading) atomicAdd(&counts[numbers[i] / unit % 10], 1);
}

int main() {
  int* numbers;
  if (cudaMallocManaged(&numbers, (COUNT + 10) * sizeof(int)) != cudaSuccess) return 1;
  int* counts = numbers + COUNT;
  for (int i = 0; i < COUNT; ++i) numbers[i] = i * 7919 % 101 * (i * 31 % 97);

  int leading = 0;
  int rank = COUNT / 2;  // how many of the remaining numbers come before the one that we want
  for (int unit = 1000; unit > 0; unit /= 10) {
    std::fill_n(counts, 10, 0);
    count_next_digit<<<(COUNT + THREADS - 1) / THREADS, THREADS>>>(numbers, counts, leading, unit);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    int digit = 0;
    while (rank >= counts[digit]) rank -= counts[digit++];
    leading = 10 * leading + digit;
    printf("it starts with %d: rank %d among %d\n", leading, rank, counts[digit]);
  }

  std::sort(numbers, numbers + COUNT);
  printf("sorting gives %d\n", numbers[COUNT / 2]);
  cudaFree(numbers);
}
