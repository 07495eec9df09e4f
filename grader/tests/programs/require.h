/// @file
/// What the programs here check themselves with. They pass on a GPU too.
#pragma once

#include <cassert>
#include <cstdio>
#include <cstdlib>

/// On the host. Kernels use `assert`.
#define REQUIRE(...) require((__VA_ARGS__), #__VA_ARGS__, __LINE__)
#define SUCCEEDS(...) REQUIRE((__VA_ARGS__) == cudaSuccess)

inline void require(bool holds, const char* text, int line) {
  if (holds) return;
  std::printf("line %d: %s does not hold\n", line, text);
  std::exit(1);
}

/// Waits for the kernels launched so far, which must all have run.
#define FINISH() SUCCEEDS(cudaGetLastError() ? cudaErrorLaunchFailure : cudaDeviceSynchronize())

/// An array of zeros in managed memory.
template <class T>
class Managed {
 public:
  explicit Managed(std::size_t count) {
    SUCCEEDS(cudaMallocManaged(&data_, count * sizeof(T)));  // NOLINT(bugprone-sizeof-expression): T may be a pointer
    for (std::size_t i = 0; i < count; ++i) data_[i] = T();
  }
  Managed(const Managed&) = delete;
  ~Managed() { cudaFree(data_); }
  operator T*() const { return data_; }
  T* get() const { return data_; }

 private:
  T* data_ = nullptr;
};
