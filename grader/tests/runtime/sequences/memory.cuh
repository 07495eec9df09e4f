// Allocating, freeing, copying and filling.
#pragma once

#include "sequence.cuh"

namespace memory {

__device__ int symbol[4];
__constant__ int constant[4];
__global__ void take_from_heap(int** to) { *to = static_cast<int*>(malloc(64)); }

constexpr cudaMemcpyKind UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost, ACROSS = cudaMemcpyDeviceToDevice;

inline void see_pointer(const void* pointer) {
  cudaPointerAttributes found{};
  see(cudaPointerGetAttributes(&found, pointer));
  see(found.type, found.device, found.devicePointer == pointer, found.hostPointer == pointer);
}

inline int* from_heap() {
  int** cell = on_device<int*>(1);
  int* pointer = nullptr;
  take_from_heap<<<1, 1>>>(cell);
  cudaMemcpy(&pointer, cell, sizeof pointer, DOWN);
  return pointer;
}

inline int* registered() {
  int* pointer = pageable();
  cudaHostRegister(pointer, 4096, cudaHostRegisterDefault);
  return pointer;
}

// clang-format off
const Sequence ALL[] = {
    {"malloc of nothing", [] { void* p = &p; fails(cudaMalloc(&p, 0)); see(p == nullptr); }},
    {"malloc into null", [] { fails(cudaMalloc(static_cast<void**>(nullptr), 4)); }},
    {"malloc of too much", [] { void* p; fails(cudaMalloc(&p, size_t{1} << 45)); fails(cudaDeviceSynchronize()); }},
    {"malloc of minus one", [] { void* p; fails(cudaMalloc(&p, ~size_t{0})); }},
    {"malloc is aligned", [] { on_device(1); see(reinterpret_cast<size_t>(on_device(1)) % 256); }},
    {"managed of nothing", [] { void* p; fails(cudaMallocManaged(&p, 0)); }},
    {"managed with bad flags", [] { void* p; fails(cudaMallocManaged(&p, 4, 0)); fails(cudaMallocManaged(&p, 4, 8)); }},
    {"pinned of nothing", [] { void* p = &p; fails(cudaMallocHost(&p, 0)); see(p == nullptr); }},
    {"pinned with bad flags", [] { void* p; fails(cudaHostAlloc(&p, 4, 64)); }},
    {"pinned takes nothing of the device", [] { size_t a, b, all; void* p; cudaMemGetInfo(&a, &all);
       see(cudaMallocHost(&p, 256 << 20)); cudaMemGetInfo(&b, &all); see(a - b < 64 << 20); cudaFreeHost(p); }},
    {"pitch", [] { void* p; size_t pitch; see(cudaMallocPitch(&p, &pitch, 513, 3)); see(pitch); }},
    {"3D pitch", [] { cudaPitchedPtr p; see(cudaMalloc3D(&p, {20, 3, 2})); see(p.pitch, p.xsize, p.ysize); }},
    {"free of null", [] { fails(cudaFree(nullptr)); fails(cudaFreeHost(nullptr)); }},
    {"free twice", [] { int* p = on_device(); see(cudaFree(p)); fails(cudaFree(p)); }},
    {"free of the middle", [] { fails(cudaFree(on_device() + 1)); }},
    {"free of pageable", [] { fails(cudaFree(pageable())); fails(cudaFreeHost(pageable())); }},
    {"free of pinned", [] { fails(cudaFree(pinned())); }},
    {"host free of device", [] { fails(cudaFreeHost(on_device())); }},
    {"host free of managed", [] { fails(cudaFreeHost(managed())); }},
    {"free of a symbol", [] { void* p; cudaGetSymbolAddress(&p, symbol); fails(cudaFree(p)); }},
    {"free of the heap", [] { fails(cudaFree(from_heap())); }},
    {"async free of plain", [] { fails(cudaFreeAsync(on_device(), nullptr)); }},
    {"async free of managed", [] { fails(cudaFreeAsync(managed(), nullptr)); }},
    {"plain free of async", [] { void* p; cudaMallocAsync(&p, 4, nullptr); cudaDeviceSynchronize(); fails(cudaFree(p)); }},
    {"async malloc of nothing", [] { void* p = &p; fails(cudaMallocAsync(&p, 0, nullptr)); see(p == nullptr); }},
    {"copy of nothing", [] { fails(cudaMemcpy(nullptr, nullptr, 0, UP)); }},
    {"copy to null", [] { fails(cudaMemcpy(nullptr, pageable(), 4, UP)); }},
    {"copy from null", [] { fails(cudaMemcpy(on_device(), nullptr, 4, UP)); }},
    {"download to null", [] { fails(cudaMemcpy(nullptr, on_device(), 4, DOWN)); }},
    {"copy of a bad kind", [] { fails(cudaMemcpy(on_device(), pageable(), 4, static_cast<cudaMemcpyKind>(7))); }},
    {"upload with its sides swapped", [] { fails(cudaMemcpy(pageable(), on_device(), 4, UP)); }},
    {"download with its sides swapped", [] { fails(cudaMemcpy(on_device(), pageable(), 4, DOWN)); }},
    {"upload from the device", [] { int* p = on_device(); fails(cudaMemcpy(p, upload<int>({5}), 4, UP)); see_on_device(p); }},
    {"download to the device", [] { int* p = on_device(); fails(cudaMemcpy(p, upload<int>({5}), 4, DOWN)); see_on_device(p); }},
    {"device copy from pageable", [] { fails(cudaMemcpy(on_device(), pageable(), 4, ACROSS)); }},
    {"device copy from pinned", [] { fails(cudaMemcpy(on_device(), pinned(), 4, ACROSS)); }},
    {"upload between pageables", [] { fails(cudaMemcpy(pageable(), pageable(), 4, UP)); }},
    {"default copy", [] { int v = 7, w = 0; int* p = on_device(); see(cudaMemcpy(p, &v, 4, cudaMemcpyDefault));
       see(cudaMemcpy(&w, p, 4, cudaMemcpyDefault)); see(w); }},
    {"upload past the end", [] { fails(cudaMemcpy(on_device(), pageable(), 260, UP)); }},
    {"download past the end", [] { fails(cudaMemcpy(pageable(), on_device() + 1, 256, DOWN)); }},
    {"download past pinned", [] { fails(cudaMemcpy(pinned(), on_device(128), 512, DOWN)); }},
    {"copy from freed", [] { int* p = on_device(); cudaFree(p); fails(cudaMemcpy(pageable(), p, 4, DOWN)); }},
    {"copy from the heap", [] { fails(cudaMemcpy(pageable(), from_heap(), 4, DOWN)); }},
    {"fill of the heap", [] { fails(cudaMemset(from_heap(), 0, 4)); }},
    {"2D copy", [] { int* p = on_device(); int v[] = {1, 2, 3, 4}; see(cudaMemcpy2D(p, 12, v, 8, 8, 2, UP)); see_on_device(p, 6); }},
    {"2D copy with a short pitch", [] { fails(cudaMemcpy2D(on_device(), 4, pageable(), 8, 8, 2, UP));
       fails(cudaMemcpy2D(on_device(), 8, pageable(), 4, 8, 2, UP)); }},
    {"2D copy of a row with a short pitch", [] { fails(cudaMemcpy2D(on_device(), 4, pageable(), 8, 8, 1, UP)); }},
    {"2D copy past the end", [] { fails(cudaMemcpy2D(on_device(), 128, pageable(), 8, 8, 3, UP)); }},
    {"fill counts bytes", [] { int* p = on_device(); see(cudaMemset(p, 0x101, 5)); see_on_device(p, 2); }},
    {"fill of null", [] { fails(cudaMemset(nullptr, 0, 4)); fails(cudaMemset(nullptr, 0, 0)); }},
    {"fill of pageable", [] { fails(cudaMemset(pageable(), 0, 4)); }},
    {"fill of pinned", [] { int* p = pinned(); see(cudaMemset(p, 1, 1)); see(*p); }},
    {"fill past the end", [] { fails(cudaMemset(on_device(), 0, 257)); }},
    {"2D fill with a short pitch", [] { fails(cudaMemset2D(on_device(), 4, 0, 8, 2)); }},
    {"symbol", [] { int v[] = {1, 2}, w = 0; see(cudaMemcpyToSymbol(constant, v, 8, 4)); see(cudaMemcpyFromSymbol(&w, constant, 4, 8)); see(w); }},
    {"symbol past its end", [] { fails(cudaMemcpyToSymbol(symbol, pageable(), 20)); fails(cudaMemcpyFromSymbol(pageable(), symbol, 8, 12)); }},
    {"symbol in quotes", [] { fails(cudaMemcpyToSymbol("symbol", pageable(), 4)); }},
    {"symbol the wrong way", [] { fails(cudaMemcpyToSymbol(symbol, pageable(), 4, 0, DOWN));
       fails(cudaMemcpyFromSymbol(pageable(), symbol, 4, 0, UP)); }},
    {"symbol to null", [] { fails(cudaMemcpyFromSymbol(nullptr, symbol, 4)); }},
    {"symbol's size", [] { size_t bytes = 0; see(cudaGetSymbolSize(&bytes, symbol)); see(bytes); }},
    {"symbol as a pointer", [] { fails(cudaMemcpy(symbol, pageable(), 4, UP)); }},
    {"attributes of device", [] { see_pointer(on_device() + 3); }},
    {"attributes of managed", [] { see_pointer(managed()); }},
    {"attributes of pinned", [] { see_pointer(pinned()); }},
    {"attributes of registered", [] { see_pointer(registered()); }},
    {"attributes of pageable", [] { see_pointer(pageable()); }},
    {"register twice", [] { int* p = registered(); fails(cudaHostRegister(p, 4096, 0)); fails(cudaHostRegister(p + 4, 16, 0)); }},
    {"register of nothing", [] { fails(cudaHostRegister(pageable(), 0, 0)); fails(cudaHostRegister(nullptr, 4, 0)); }},
    {"register of pinned", [] { fails(cudaHostRegister(pinned(), 4, 0)); }},
    {"register of neighbours", [] { int* p = pageable(); see(cudaHostRegister(p, 16, 0)); see(cudaHostRegister(p + 4, 16, 0));
       set<<<1, 4>>>(p, 1); set<<<1, 4>>>(p + 4, 2); cudaDeviceSynchronize(); see(p[3], p[4]); }},
    {"unregister twice", [] { int* p = registered(); see(cudaHostUnregister(p)); fails(cudaHostUnregister(p)); }},
    {"unregister of the middle", [] { fails(cudaHostUnregister(registered() + 1)); }},
    {"copy past registered", [] { fails(cudaMemcpy(on_device(2048), registered(), 8192, UP)); }},
    {"device pointer of pageable", [] { void* p; fails(cudaHostGetDevicePointer(&p, pageable(), 0)); }},
    {"device pointer of registered", [] { int *h = registered(), *d; see(cudaHostGetDevicePointer(&d, h, 0));
       set<<<1, 1>>>(d, 9); cudaDeviceSynchronize(); see(*h, d == h); }},
};
// clang-format on

}  // namespace memory
