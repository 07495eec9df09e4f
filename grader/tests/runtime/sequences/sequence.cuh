// What the sequences of calls share. Each prints the codes and values that it sees, on one line.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <type_traits>
#include <vector>

struct Sequence {
  const char* name;
  void (*run)();
};

template <class... Values>
void see(Values... values) {
  (printf(" %.6g", static_cast<double>(values)), ...);
}

/// Shows the code of a call, then what `cudaGetLastError` makes of it.
inline void fails(cudaError_t code) { see(code, cudaGetLastError()); }

__global__ void nothing() {}
__global__ void set(int* to, int value) { to[threadIdx.x] = value; }
__global__ void add(int* to, int value) { to[threadIdx.x] += value; }
__global__ void linger() {
  for (int i = 0; i < 200; ++i) __nanosleep(1000000);
}

template <class T = int>
T* on_device(size_t count = 64) {
  T* pointer = nullptr;
  cudaMalloc(&pointer, count * sizeof(T));
  cudaMemset(pointer, 0, count * sizeof(T));
  cudaDeviceSynchronize();
  return pointer;
}

template <class T>
T* upload(const std::vector<T>& values) {
  T* pointer = on_device<T>(values.size());
  cudaMemcpy(pointer, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  cudaDeviceSynchronize();
  return pointer;
}

template <class T>
void see_on_device(const T* pointer, size_t count = 1) {
  std::vector<T> values(count);
  cudaDeviceSynchronize();
  cudaMemcpy(values.data(), pointer, count * sizeof(T), cudaMemcpyDeviceToHost);
  for (const T& value : values) see(value);
}

inline int* pinned() {
  int* pointer = nullptr;
  cudaMallocHost(&pointer, 256);
  return static_cast<int*>(memset(pointer, 0, 256));
}

inline int* managed() {
  int* pointer = nullptr;
  cudaMallocManaged(&pointer, 256);
  return static_cast<int*>(memset(pointer, 0, 256));
}

inline int* pageable() { return static_cast<int*>(memset(aligned_alloc(4096, 8192), 0, 8192)); }

inline cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

inline cudaEvent_t new_event(unsigned flags = cudaEventDefault) {
  cudaEvent_t event = nullptr;
  cudaEventCreateWithFlags(&event, flags);
  return event;
}
