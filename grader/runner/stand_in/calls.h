/// @file
/// What the stand-in's own files call of each other.
#pragma once

#include "runner/stand_in/client.h"

namespace pmpp::stand_in {

cudaError_t launch(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                   cudaStream_t stream, bool cooperative = false, Dim3 cluster = {});
/// Where each of a kernel's arguments lies among those of a call::Launch.
std::vector<u64> argument_offsets(KernelId kernel);

cudaError_t allocate(std::string_view name, void** pointer, std::size_t bytes, Memory memory, Queue queue = {});
/// The queue of a call whose name does not end in `Async`.
inline Queue at_once() { return {id_of(cudaStream_t())}; }
cudaError_t copy(std::string_view name, void* to, std::size_t to_pitch, const Rows& from, unsigned kind, Queue queue);
cudaError_t copy_3d(std::string_view name, const cudaMemcpy3DParms& parameters, Queue queue);

/// The memory behind a `cudaArray_t`: rows with no padding, and then layers or slices.
struct Array {
  void* memory = nullptr;
  cudaChannelFormatDesc format{};
  cudaExtent extent{};  ///< as it was given, with zeros for the axes that it lacks
  unsigned flags = 0;

  std::size_t element_bytes() const { return (format.x + format.y + format.z + format.w) / 8; }
  std::size_t rows() const { return std::max<std::size_t>(extent.height, 1); }
  std::size_t slices() const { return std::max<std::size_t>(extent.depth, 1); }
  cudaPitchedPtr pitched() const { return {memory, extent.width * element_bytes(), extent.width, rows()}; }
};

/// What is wrong with these bytes of the host's own, in the words of a call::Misuse, or "".
std::string overrun_of(const Span& span, const char* role);

extern "C" {
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, unsigned kind, cudaStream_t stream);
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, std::size_t bytes, std::size_t offset,
                                    unsigned kind, cudaStream_t stream);
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                                      unsigned kind, cudaStream_t stream);
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, void (*function)(void*), void* data);
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status);
cudaError_t cudaFree(void* pointer);
void pmpp_default_to_per_thread();
}

}  // namespace pmpp::stand_in
