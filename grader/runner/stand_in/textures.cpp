// Arrays, and the textures and surfaces that kernels read them through.
#include <texture_types.h>

#include <bit>
#include <memory>

#include "runner/stand_in/calls.h"

namespace pmpp::stand_in {
namespace {

using std::size_t;

constexpr size_t TEXTURE_ALIGNMENT = 256;
constexpr size_t PITCH_ALIGNMENT = 32;

int channels_of(const cudaChannelFormatDesc& format) {
  return int{format.x > 0} + int{format.y > 0} + int{format.z > 0} + int{format.w > 0};
}

cudaError_t check_format(const char* name, const cudaChannelFormatDesc& format) {
  const int channels = channels_of(format);
  if (format.f > cudaChannelFormatKindNone) unsupported("compressed and planar textures");
  const bool is_valid = (format.x == 8 || format.x == 16 || format.x == 32) && channels != 3 &&
                        format.x * channels == format.x + format.y + format.z + format.w &&
                        format.f != cudaChannelFormatKindNone;
  return is_valid ? cudaSuccess
                  : refuse(name, cudaErrorInvalidChannelDescriptor,
                           "a texel has 1, 2 or 4 equal channels, of 8, 16 or 32 bits");
}

cudaError_t make_array(const char* name, Array** made, const cudaChannelFormatDesc& format, const cudaExtent& extent,
                       unsigned flags) {
  if ((flags & cudaArrayCubemap) != 0) unsupported("cube maps");
  if (const cudaError_t error = check_format(name, format); error != cudaSuccess) return error;
  if (extent.width == 0) return refuse(name, cudaErrorInvalidValue, "its width is 0");
  auto array = std::make_unique<Array>(Array{nullptr, format, extent, flags});
  const cudaError_t error =
      allocate(name, &array->memory, array->pitched().pitch * array->rows() * array->slices(), Memory::Device);
  return error != cudaSuccess ? error : give(made, array.release());
}

/// `x` and the width are in bytes.
cudaError_t copy_rows(const char* name, bool to_array, const Array* array, size_t x, size_t y, const Rows& other,
                      unsigned kind, Queue queue) {
  if (array == nullptr || x + other.width > array->pitched().pitch || y + other.height > array->rows())
    return refuse(name, cudaErrorInvalidValue,
                  "it goes outside the array\nIts width is in bytes, and its height in rows.");
  const size_t pitch = array->pitched().pitch;
  const Rows own{address_of(array->memory) + y * pitch + x, pitch, other.width, other.height};
  const Rows& to = to_array ? own : other;
  return copy(name, pointer_to(to.address), to.pitch, to_array ? other : own, kind, queue);
}

Address start_in(const Array* array, size_t x, size_t y) {
  return array != nullptr ? address_of(array->memory) + y * array->pitched().pitch + x : 0;
}

/// Fills in where the texels lie, and what they are.
cudaError_t describe(const char* name, const cudaResourceDesc& resource, Texture& texture) {
  const auto* array = reinterpret_cast<const Array*>(resource.res.array.array);
  if (resource.resType == cudaResourceTypeMipmappedArray) unsupported("mipmaps");
  if (array == nullptr) return refuse(name, cudaErrorInvalidValue, "its memory is null");
  const bool is_array = resource.resType == cudaResourceTypeArray;
  const bool is_linear = resource.resType == cudaResourceTypeLinear;
  const cudaChannelFormatDesc& format = is_array    ? array->format
                                        : is_linear ? resource.res.linear.desc
                                                    : resource.res.pitch2D.desc;
  if (const cudaError_t error = check_format(name, format); error != cudaSuccess) return error;
  texture.channels = static_cast<u8>(channels_of(format));
  texture.channel_bytes = static_cast<u8>(format.x / 8);
  texture.kind = static_cast<u8>(format.f);
  const auto place = [&](const void* start, size_t pitch, size_t width, size_t height, size_t depth) {
    texture.address = address_of(start);
    texture.pitch = pitch;
    texture.extent = {static_cast<u32>(width), static_cast<u32>(height), static_cast<u32>(depth)};
  };
  if (is_array) {
    place(array->memory, array->pitched().pitch, array->extent.width, array->rows(), array->slices());
  } else if (is_linear) {
    place(resource.res.linear.devPtr, 0, resource.res.linear.sizeInBytes / texture.texel_bytes(), 1, 1);
  } else {
    const auto& rows = resource.res.pitch2D;
    place(rows.devPtr, rows.pitchInBytes, rows.width, rows.height, 1);
  }
  if (is_array || (texture.address % TEXTURE_ALIGNMENT == 0 && texture.pitch % PITCH_ALIGNMENT == 0))
    return cudaSuccess;
  return refuse(
      name, cudaErrorInvalidValue,
      "its memory or its pitch is not aligned\nUse the start of an allocation, and for rows cudaMallocPitch.");
}

cudaError_t create(const char* name, unsigned long long* handle, const Texture& texture) {
  return ask_for(name, call::CreateTexture{.texture = texture}, [&](s64 made) { *handle = made; });
}

}  // namespace

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}
cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, const Array* array) {
  return give(format, array->format);
}

cudaError_t cudaMallocArray(Array** array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
  return make_array(__func__, array, *format, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(Array** array, const cudaChannelFormatDesc* format, cudaExtent extent, unsigned flags) {
  return make_array(__func__, array, *format, extent, flags);
}

// The handle stays valid, so that the device can name a later use of it.
cudaError_t cudaFreeArray(const Array* array) { return array != nullptr ? cudaFree(array->memory) : cudaSuccess; }

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, const Array* array) {
  if (format != nullptr) *format = array->format;
  if (extent != nullptr) *extent = array->extent;
  if (flags != nullptr) *flags = array->flags;
  return cudaSuccess;
}

cudaError_t cudaMemcpy2DToArray(const Array* to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                size_t height, unsigned kind) {
  return copy_rows(__func__, true, to, x, y, {address_of(from), pitch, width, height}, kind, at_once());
}

cudaError_t cudaMemcpy2DToArrayAsync(const Array* to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                     size_t height, unsigned kind, cudaStream_t stream) {
  return copy_rows(__func__, true, to, x, y, {address_of(from), pitch, width, height}, kind, on(stream));
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, const Array* from, size_t x, size_t y, size_t width,
                                  size_t height, unsigned kind) {
  return copy_rows(__func__, false, from, x, y, {address_of(to), pitch, width, height}, kind, at_once());
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, const Array* from, size_t x, size_t y, size_t width,
                                       size_t height, unsigned kind, cudaStream_t stream) {
  return copy_rows(__func__, false, from, x, y, {address_of(to), pitch, width, height}, kind, on(stream));
}

cudaError_t cudaMemcpyToArray(const Array* to, size_t x, size_t y, const void* from, size_t bytes, unsigned kind) {
  return copy(__func__, pointer_to(start_in(to, x, y)), bytes, {address_of(from), bytes, bytes}, kind, at_once());
}

cudaError_t cudaMemcpyFromArray(void* to, const Array* from, size_t x, size_t y, size_t bytes, unsigned kind) {
  return copy(__func__, to, bytes, {start_in(from, x, y), bytes, bytes}, kind, at_once());
}

cudaError_t cudaCreateTextureObject(unsigned long long* handle, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* how, const void* view) {
  if (view != nullptr || how->sRGB != 0) unsupported("views of textures, and sRGB");
  Texture texture{.filters = how->filterMode == cudaFilterModeLinear && resource->resType != cudaResourceTypeLinear,
                  .normalised = how->normalizedCoords != 0,
                  .as_fraction = how->readMode == cudaReadModeNormalizedFloat};
  if (const cudaError_t error = describe(__func__, *resource, texture); error != cudaSuccess) return error;
  const bool is_float = texture.kind == cudaChannelFormatKindFloat;
  if (texture.as_fraction != 0 && texture.channel_bytes == 4)
    return refuse(__func__, cudaErrorInvalidNormSetting, "only whole numbers of 8 or 16 bits can be read as fractions");
  if (texture.filters != 0 && !is_float && texture.as_fraction == 0)
    return refuse(__func__, cudaErrorInvalidFilterSetting, "only what is read as floats can be filtered");
  for (size_t axis = 0; axis < texture.address_modes.size(); ++axis)
    texture.address_modes[axis] = static_cast<u8>(how->addressMode[axis]);
  for (size_t channel = 0; channel < texture.border.size(); ++channel)
    texture.border[channel] = std::bit_cast<u32>(how->borderColor[channel]);
  return create(__func__, handle, texture);
}

cudaError_t cudaCreateSurfaceObject(unsigned long long* handle, const cudaResourceDesc* resource) {
  if (resource->resType != cudaResourceTypeArray)
    return refuse(__func__, cudaErrorInvalidValue, "a surface needs an array from cudaMallocArray");
  Texture texture;
  const cudaError_t error = describe(__func__, *resource, texture);
  return error != cudaSuccess ? error : create(__func__, handle, texture);
}

cudaError_t cudaDestroyTextureObject(unsigned long long handle) {
  return ask(__func__, call::DestroyTexture{.handle = handle}).error;
}
cudaError_t cudaDestroySurfaceObject(unsigned long long handle) {
  return ask(__func__, call::DestroyTexture{.handle = handle}).error;
}

}  // extern "C"
}  // namespace pmpp::stand_in
