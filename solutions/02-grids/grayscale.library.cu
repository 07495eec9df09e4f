// grayscale with Thrust: an image is an array of float3, and each becomes one float.
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

struct ToGray {
  __device__ float operator()(float3 pixel) const { return 0.2989f * pixel.x + 0.5870f * pixel.y + 0.1140f * pixel.z; }
};

extern "C" void solve(const float* rgb, float* gray, int height, int width) {
  const auto* pixels = reinterpret_cast<const float3*>(rgb);
  thrust::transform(thrust::cuda::par_nosync, pixels, pixels + height * width, gray, ToGray{});
}
