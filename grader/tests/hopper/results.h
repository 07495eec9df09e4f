/// @file
/// Where the forms of forms.cu leave their results, and how those are printed.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

inline bool prints_all = false;
constexpr int MOST_WORDS = 1 << 16;

__host__ __device__ inline unsigned mixed(unsigned x) {
  x = (x + 0x9e3779b9) * 0x85ebca6b;
  x = (x ^ x >> 15) * 0xc2b2ae35;
  return x ^ x >> 13;
}

__device__ inline unsigned at(const void* shared) { return __cvta_generic_to_shared(shared); }
__device__ inline void sync_cluster() { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory"); }
__device__ inline void publish_stores() {
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
}

static __device__ __align__(128) unsigned result_words[MOST_WORDS];

/// They are zeros until a kernel writes them.
inline unsigned* results() {
  void* words = nullptr;
  cudaGetSymbolAddress(&words, result_words);
  return static_cast<unsigned*>(words);
}

inline std::string numbers(const std::vector<long long>& some) {
  std::string text;
  for (const long long one : some) text += (text.empty() ? "" : ",") + std::to_string(one);
  return text;
}

inline void report(const std::string& form, int count) {
  std::vector<unsigned> words(count);
  const cudaError_t status = cudaMemcpy(words.data(), results(), sizeof(unsigned) * count, cudaMemcpyDeviceToHost);
  cudaMemset(results(), 0, sizeof(unsigned) * count);
  unsigned digest = status;
  for (const unsigned word : words) digest = mixed(digest ^ word);
  std::printf("%s\t%08x\n", form.c_str(), digest);
  for (int i = 0; prints_all && i < count; ++i)
    std::printf("%x%c", words[i], i % 16 == 15 || i == count - 1 ? '\n' : ' ');
  std::fflush(stdout);
}
