// conv2d, tuned. Summed term by term, a layer is limited by arithmetic: k * k multiply-adds for each output and input
// channel. No tiling changes that count, but a Fourier transform does, for it turns a correlation into one product for
// each frequency. So large filters take three phases:
//
//   transform  overlapping 64 x 64 tiles of the input, and the filter padded to that size (conv2d_transform.cuh)
//   multiply   the spectra, and sum over the input channels (conv2d_product.cuh, or conv2d_product_mma.cuh)
//   restore    each output tile, and keep the part whose windows did not cross the tile's edge
//
// The transforms are limited by memory, and the product by arithmetic unless the tensor cores do it. Small filters and
// small images do not repay the transforms, and are summed directly (conv2d_direct.cuh).
#include <cuda_runtime.h>

#include "conv2d_direct.cuh"
#include "conv2d_product.cuh"
#include "conv2d_product_mma.cuh"

// Costs, in the time that the direct kernel takes for one multiply-add.
constexpr double PRODUCT_COST = 5 * fft::BINS;  // for one tile and one pair of channels
constexpr double SPECTRUM_COST = 250'000;       // to make one spectrum or restore it

// The product works on whole blocks of channels.
double cost_of_transforms(Shape shape) {
  const auto padded = [&](int unit) { return double(pieces(shape.channels, unit) * unit); };
  const double channels = shape.channels, tiles = fft::Tiles(shape).count;
  return padded(fft::SLAB) * padded(fft::BLOCK_OUTS) * tiles * PRODUCT_COST +
         channels * (channels + 2 * tiles) * SPECTRUM_COST;
}

void convolve_by_transforms(const float* in, const float* filter, float* out, Shape shape) {
  const fft::Tiles tiles(shape);
  const int pairs = shape.channels * shape.channels, planes = shape.channels * tiles.count;
  fft::Complex* bins;
  cudaMallocAsync(&bins, (pairs + 2 * planes) * sizeof(fft::Complex[fft::BINS]), 0);
  const fft::Spectra weights = {bins, pairs}, inputs = {weights.end(), planes}, outputs = {inputs.end(), planes};

  fft::transform_filter<<<pairs, fft::SIDE>>>(filter, weights, shape.channels, shape.k);
  fft::transform_inputs<<<planes, fft::SIDE>>>(in, inputs, shape, tiles);
  const auto multiply = fft::tensor::is_worth_using() ? fft::tensor::multiply : fft::multiply;
  multiply(inputs, weights, outputs, tiles.count, shape.channels);
  fft::restore_outputs<<<planes, fft::SIDE>>>(outputs, out, shape, tiles);
  cudaFreeAsync(bins, 0);
}

extern "C" void solve(const float* in, const float* filter, float* out, int batch, int channels, int height, int width,
                      int k) {
  const Shape shape = {batch, channels, height, width, k};
  const direct::Plan plan = direct::best_plan(shape);
  if (plan.cost < cost_of_transforms(shape)) {
    plan.launch(in, filter, out, shape);
  } else {
    convolve_by_transforms(in, filter, out, shape);
  }
}
