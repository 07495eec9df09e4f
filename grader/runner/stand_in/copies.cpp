// The runtime's calls that copy and fill.
#include "runner/stand_in/calls.h"

namespace pmpp::stand_in {
namespace {

using std::size_t;

Rows row(const void* start, size_t bytes) { return {address_of(start), bytes, bytes}; }

/// The runtime refuses such a copy before it touches the host's side.
bool overruns_an_allocation(std::string_view name, const Rows& rows) {
  const Allocation own = describe_pointer(name, pointer_to(rows.address));
  return own.memory != Memory::Unknown && rows.extent() > own.address + own.bytes - rows.address;
}

cudaError_t fill(const char* name, const Rows& to, int value, Queue queue) {
  return to.bytes() == 0 ? cudaSuccess
                         : ask(name, call::Fill{.to = to, .value = static_cast<u8>(value), .queue = queue}).error;
}

cudaError_t fill_3d(const char* name, const cudaPitchedPtr& to, int value, const cudaExtent& extent, Queue queue) {
  cudaError_t error = cudaSuccess;
  for (size_t z = 0; z < extent.depth && error == cudaSuccess; ++z)
    error =
        fill(name, {address_of(to.ptr) + z * to.ysize * to.pitch, to.pitch, extent.width, extent.height}, value, queue);
  return error;
}

cudaError_t find_variable(const char* name, const void* symbol, Allocation& variable) {
  return ask_for(name, call::FindVariable{.on_host = address_of(symbol)},
                 [&](const Allocation& found) { variable = found; });
}

cudaError_t copy_symbol(const char* name, bool to_symbol, const void* symbol, size_t offset, const void* other,
                        size_t bytes, unsigned kind, Queue queue) {
  Allocation found;
  if (const cudaError_t error = find_variable(name, symbol, found); error != cudaSuccess) return error;
  if (kind == cudaMemcpyHostToHost || kind == (to_symbol ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice))
    return refuse(name, cudaErrorInvalidMemcpyDirection, "its direction has the host where the symbol is");
  const void* variable = pointer_to(found.address + offset);
  return copy(name, const_cast<void*>(to_symbol ? variable : other), bytes, row(to_symbol ? other : variable, bytes),
              kind, queue);
}

cudaError_t copy_between_devices(const char* name, void* to, int to_device, const Rows& from, int from_device,
                                 Queue queue) {
  for (const int device : {to_device, from_device}) {
    const cudaError_t error =
        send(name, call::DeviceAttribute{.attribute = cudaDevAttrWarpSize, .device = device}).error;
    if (error != cudaSuccess) return error;
  }
  return copy(name, to, from.width, from, cudaMemcpyDeviceToDevice, queue);
}

/// One side of a 3D copy, in bytes. Nothing if the box goes outside its array.
std::optional<std::pair<cudaPitchedPtr, cudaPos>> side_of(cudaArray_t handle, cudaPitchedPtr pointer, cudaPos at,
                                                          const cudaExtent& box) {
  const auto* array = reinterpret_cast<const Array*>(handle);
  if (array == nullptr) return std::pair(pointer, at);
  if (at.x + box.width > array->extent.width || at.y + box.height > array->rows() || at.z + box.depth > array->slices())
    return std::nullopt;
  return std::pair(array->pitched(), cudaPos{at.x * array->element_bytes(), at.y, at.z});
}

}  // namespace

cudaError_t copy(std::string_view name, void* to, size_t to_pitch, const Rows& from, unsigned kind, Queue queue) {
  if (from.width == 0 || from.height == 0) return cudaSuccess;
  if (from.height == 1 && std::min(to_pitch, from.pitch) < from.width)
    return refuse(name, cudaErrorInvalidValue, "a pitch is less than the width");
  const call::Copy call{.to = address_of(to), .to_pitch = to_pitch, .from = from, .kind = kind, .queue = queue};
  for (const bool is_source : {false, true}) {
    const Rows rows = is_source ? from : call.to_rows();
    const bool is_the_devices =
        kind == cudaMemcpyDeviceToDevice || kind == (is_source ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice);
    if (is_the_devices) continue;
    const std::string why = overrun_of({rows.address, rows.extent()}, is_source ? "source" : "destination");
    if (why.empty() || overruns_an_allocation(name, is_source ? call.to_rows() : from)) continue;
    return send(name, call::Misuse{.overruns = true, .bytes = why}).error;
  }
  return ask(name, call).error;
}

cudaError_t copy_3d(std::string_view name, const cudaMemcpy3DParms& p, Queue queue) {
  const auto to = side_of(p.dstArray, p.dstPtr, p.dstPos, p.extent);
  const auto from = side_of(p.srcArray, p.srcPtr, p.srcPos, p.extent);
  if (!to || !from)
    return refuse(name, cudaErrorInvalidValue,
                  "it goes outside the array\nWhere one side is an array, the extent counts elements, not bytes.");
  const auto* array = reinterpret_cast<const Array*>(p.dstArray != nullptr ? p.dstArray : p.srcArray);
  const size_t width = p.extent.width * (array != nullptr ? array->element_bytes() : 1);
  const auto slice = [](const std::pair<cudaPitchedPtr, cudaPos>& side, size_t z) {
    const auto& [base, at] = side;
    return address_of(base.ptr) + ((at.z + z) * base.ysize + at.y) * base.pitch + at.x;
  };
  cudaError_t error = cudaSuccess;
  for (size_t z = 0; z < p.extent.depth && error == cudaSuccess; ++z)
    error = copy(name, pointer_to(slice(*to, z)), to->first.pitch,
                 {slice(*from, z), from->first.pitch, width, p.extent.height}, p.kind, queue);
  return error;
}

extern "C" {

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, unsigned kind) {
  return copy(__func__, to, bytes, row(from, bytes), kind, at_once());
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, unsigned kind, cudaStream_t stream) {
  return copy(__func__, to, bytes, row(from, bytes), kind, on(stream));
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t bytes) {
  return copy_between_devices(__func__, to, to_device, row(from, bytes), from_device, at_once());
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t bytes,
                                cudaStream_t stream) {
  return copy_between_devices(__func__, to, to_device, row(from, bytes), from_device, on(stream));
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                         unsigned kind) {
  return copy(__func__, to, to_pitch, {address_of(from), from_pitch, width, height}, kind, at_once());
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, unsigned kind, cudaStream_t stream) {
  return copy(__func__, to, to_pitch, {address_of(from), from_pitch, width, height}, kind, on(stream));
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) { return copy_3d(__func__, *parameters, at_once()); }
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
  return copy_3d(__func__, *parameters, on(stream));
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, unsigned kind) {
  return copy_symbol(__func__, true, symbol, offset, from, bytes, kind, at_once());
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset, unsigned kind,
                                    cudaStream_t stream) {
  return copy_symbol(__func__, true, symbol, offset, from, bytes, kind, on(stream));
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, unsigned kind) {
  return copy_symbol(__func__, false, symbol, offset, to, bytes, kind, at_once());
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, unsigned kind,
                                      cudaStream_t stream) {
  return copy_symbol(__func__, false, symbol, offset, to, bytes, kind, on(stream));
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  Allocation variable;
  const cudaError_t error = find_variable(__func__, symbol, variable);
  return error != cudaSuccess ? error : give(address, pointer_to(variable.address));
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  Allocation variable;
  const cudaError_t error = find_variable(__func__, symbol, variable);
  return error != cudaSuccess ? error : give(bytes, variable.bytes);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) { return fill(__func__, row(to, bytes), value, at_once()); }
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return fill(__func__, row(to, bytes), value, on(stream));
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill(__func__, {address_of(to), pitch, width, height}, value, at_once());
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
  return fill(__func__, {address_of(to), pitch, width, height}, value, on(stream));
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return fill_3d(__func__, to, value, extent, at_once());
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream) {
  return fill_3d(__func__, to, value, extent, on(stream));
}

}  // extern "C"
}  // namespace pmpp::stand_in
