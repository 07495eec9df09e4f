// Arrays, textures and surfaces.
#pragma once

#include "sequence.cuh"

namespace textures {

template <class T>
__global__ void sample(cudaTextureObject_t texture, int dimensions, const float* at, T* out) {
  const float x = at[threadIdx.x];
  if (dimensions == 0) out[threadIdx.x] = tex1Dfetch<T>(texture, static_cast<int>(x));
  if (dimensions == 1) out[threadIdx.x] = tex1D<T>(texture, x);
  if (dimensions == 2) out[threadIdx.x] = tex2D<T>(texture, x, x / 2);
  if (dimensions == 3) out[threadIdx.x] = tex3D<T>(texture, x, x / 2, x / 4);
  if (dimensions == 4) out[threadIdx.x] = tex2DLayered<T>(texture, x, 0.5f, static_cast<int>(threadIdx.x % 3));
}

__global__ void sample_vector(cudaTextureObject_t texture, float4* out) { *out = tex2D<float4>(texture, 1.5f, 0.5f); }

__global__ void gather(cudaTextureObject_t texture, float4* out) { *out = tex2Dgather<float4>(texture, 1.2f, 1.2f); }

__global__ void use_surface(cudaSurfaceObject_t surface, float* out) {
  surf2Dwrite(42.0f, surface, 4, 1);
  surf2Dwrite(43.0f, surface, 400, 1, cudaBoundaryModeZero);
  out[0] = surf2Dread<float>(surface, 8, 0);
  out[1] = surf2Dread<float>(surface, 400, 0, cudaBoundaryModeClamp);
  out[2] = surf2Dread<float>(surface, 0, -1, cudaBoundaryModeZero);
}

/// Its elements are 1, 4, 9 and so on.
template <class T = float>
cudaResourceDesc array(cudaExtent extent, unsigned flags = 0,
                       cudaChannelFormatDesc format = cudaCreateChannelDesc<T>()) {
  std::vector<T> values(256);
  for (int i = 0; i < 256; ++i) values[i] = static_cast<T>((i + 1) * (i + 1));
  cudaResourceDesc resource{};
  cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags);
  cudaMemcpy3DParms copy{};
  copy.extent = {extent.width, extent.height ? extent.height : 1, extent.depth ? extent.depth : 1};
  const size_t pitch = extent.width * (format.x + format.y + format.z + format.w) / 8;
  copy.srcPtr = make_cudaPitchedPtr(values.data(), pitch, extent.width, copy.extent.height);
  copy.dstArray = resource.res.array.array;
  copy.kind = cudaMemcpyHostToDevice;
  see(cudaMemcpy3D(&copy));
  return resource;
}

inline cudaResourceDesc linear(size_t offset = 0) {
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {upload<float>({1, 4, 9, 16, 25}) + offset, cudaCreateChannelDesc<float>(), 16};
  return resource;
}

inline cudaResourceDesc pitched(size_t pitch) {
  std::vector<float> values(64);
  for (int i = 0; i < 64; ++i) values[i] = static_cast<float>(i);
  cudaResourceDesc resource{cudaResourceTypePitch2D};
  resource.res.pitch2D = {upload(values), cudaCreateChannelDesc<float>(), 4, 2, pitch};
  return resource;
}

struct Way {
  cudaTextureAddressMode address = cudaAddressModeClamp;
  bool filters = false, normalised = false, as_fraction = false;
};

inline cudaTextureObject_t texture(const cudaResourceDesc& resource, Way way = {}) {
  cudaTextureDesc how{{way.address, way.address, way.address}};
  how.filterMode = way.filters ? cudaFilterModeLinear : cudaFilterModePoint;
  how.readMode = way.as_fraction ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  how.normalizedCoords = way.normalised;
  how.borderColor[0] = 7;
  cudaTextureObject_t made = 0;
  fails(cudaCreateTextureObject(&made, &resource, &how, nullptr));
  return made;
}

template <class T = float>
void see_samples(int dimensions, const cudaResourceDesc& resource, Way way = {}) {
  std::vector<float> at = {-5.25f, -1, -0.25f, 0, 0.5f, 0.75f, 1, 1.25f, 2.5f, 3.75f, 4, 4.5f, 9.25f};
  if (dimensions == 1) at.insert(at.end(), {0.6f, 1.1f, 1.503f, 2.333f});
  for (float& x : at) x /= way.normalised ? 4 : 1;
  T* out = on_device<T>();
  sample<<<1, at.size()>>>(texture(resource, way), dimensions, upload(at), out);
  see_on_device(out, at.size());
}

// clang-format off
const Sequence ALL[] = {
    {"fetch from linear memory", [] { see_samples(0, linear()); }},
    {"1D clamped", [] { see_samples(1, array({4, 0, 0})); }},
    {"1D with a border", [] { see_samples(1, array({4, 0, 0}), {cudaAddressModeBorder}); }},
    {"1D wrapped", [] { see_samples(1, array({4, 0, 0}), {cudaAddressModeWrap, false, true}); }},
    {"1D wrapped in texels", [] { see_samples(1, array({4, 0, 0}), {cudaAddressModeWrap}); }},
    {"1D mirrored", [] { see_samples(1, array({4, 0, 0}), {cudaAddressModeMirror, false, true}); }},
    {"1D filtered", [] { see_samples(1, array({4, 0, 0}), {cudaAddressModeClamp, true}); }},
    {"1D filtered and wrapped", [] { see_samples(1, array({4, 0, 0}), {cudaAddressModeWrap, true, true}); }},
    {"1D filtered and mirrored", [] { see_samples(1, array({4, 0, 0}), {cudaAddressModeMirror, true, true}); }},
    {"2D", [] { see_samples(2, array({4, 3, 0})); }},
    {"2D filtered", [] { see_samples(2, array({4, 3, 0}), {cudaAddressModeClamp, true}); }},
    {"2D filtered with a border", [] { see_samples(2, array({4, 3, 0}), {cudaAddressModeBorder, true}); }},
    {"2D pitched", [] { see_samples(2, pitched(64)); }},
    {"3D", [] { see_samples(3, array({4, 3, 2})); }},
    {"3D filtered", [] { see_samples(3, array({4, 3, 2}), {cudaAddressModeClamp, true}); }},
    {"layers", [] { see_samples(4, array({4, 3, 2}, cudaArrayLayered)); }},
    {"bytes", [] { see_samples<unsigned char>(2, array<unsigned char>({4, 3, 0})); }},
    {"signed bytes", [] { see_samples<signed char>(2, array<signed char>({4, 3, 0})); }},
    {"bytes as fractions", [] { see_samples(2, array<unsigned char>({4, 3, 0}), {cudaAddressModeClamp, false, false, true}); }},
    {"shorts as fractions", [] { see_samples(2, array<short>({4, 3, 0}), {cudaAddressModeClamp, false, false, true}); }},
    {"four channels", [] { float* out = on_device<float>(); sample_vector<<<1, 1>>>(texture(array({4, 3, 0}, 0, cudaCreateChannelDesc<float4>())), reinterpret_cast<float4*>(out)); see_on_device(out, 4); }},
    {"missing channels", [] { float* out = on_device<float>(); sample_vector<<<1, 1>>>(texture(array({4, 3, 0})), reinterpret_cast<float4*>(out)); see_on_device(out, 4); }},
    {"gather", [] { float* out = on_device<float>(); gather<<<1, 1>>>(texture(array({4, 3, 0}, cudaArrayTextureGather)), reinterpret_cast<float4*>(out)); see_on_device(out, 4); }},
    {"filtered integers", [] { texture(array<int>({4, 0, 0}), {cudaAddressModeClamp, true}); }},
    {"floats as fractions", [] { texture(array({4, 0, 0}), {cudaAddressModeClamp, false, false, true}); }},
    {"misaligned texture", [] { texture(linear(1)); }},
    {"odd pitch", [] { texture(pitched(20)); }},
    {"texture of host memory", [] { cudaResourceDesc r = linear(); r.res.linear.devPtr = pageable(); texture(r); }},
    {"array of three channels", [] { cudaArray_t a; const cudaChannelFormatDesc f = cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat); fails(cudaMallocArray(&a, &f, 4, 4)); }},
    {"array of no width", [] { cudaArray_t a; const cudaChannelFormatDesc f = cudaCreateChannelDesc<float>(); fails(cudaMallocArray(&a, &f, 0, 4)); }},
    {"copies of an array", [] { cudaArray_t a = array({4, 3, 0}).res.array.array; float v[] = {-1, -2, 0, 0};
       see(cudaMemcpy2DToArray(a, 4, 1, v, 4, 4, 2, cudaMemcpyHostToDevice)); see(cudaMemcpy2DFromArray(v, 8, a, 0, 1, 8, 2, cudaMemcpyDeviceToHost)); see(v[0], v[1], v[2], v[3]);
       fails(cudaMemcpy2DToArray(a, 12, 0, v, 8, 8, 1, cudaMemcpyHostToDevice)); fails(cudaFreeArray(a)); fails(cudaFreeArray(nullptr)); }},
    {"surface", [] { const cudaResourceDesc r = array({4, 3, 0}, cudaArraySurfaceLoadStore); cudaSurfaceObject_t s; see(cudaCreateSurfaceObject(&s, &r));
       float* out = on_device<float>(); use_surface<<<1, 1>>>(s, out); see_on_device(out, 3); see_samples(2, r); see(cudaDestroySurfaceObject(s)); }},
    {"surface of linear memory", [] { const cudaResourceDesc r = linear(); cudaSurfaceObject_t s; fails(cudaCreateSurfaceObject(&s, &r)); }},
};
// clang-format on

}  // namespace textures
