// conv2d with cuDNN. The first call with each shape times all of cuDNN's float algorithms; later ones use the fastest.
#include <cuda_runtime.h>
#include <cudnn.h>

#include <array>
#include <map>

struct Plan {
  cudnnTensorDescriptor_t in, out;
  cudnnFilterDescriptor_t filter;
  cudnnConvolutionDescriptor_t convolution;
  cudnnConvolutionFwdAlgo_t algorithm;
  size_t scratch_bytes;
};

static cudnnHandle_t make_handle() {
  cudnnHandle_t handle;
  cudnnCreate(&handle);
  return handle;
}

static cudnnTensorDescriptor_t describe_images(int batch, int channels, int height, int width) {
  cudnnTensorDescriptor_t images;
  cudnnCreateTensorDescriptor(&images);
  cudnnSetTensor4dDescriptor(images, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, batch, channels, height, width);
  return images;
}

static Plan make_plan(cudnnHandle_t handle, int batch, int channels, int height, int width, int k) {
  Plan plan = {describe_images(batch, channels, height, width),
               describe_images(batch, channels, height - k + 1, width - k + 1)};
  cudnnCreateFilterDescriptor(&plan.filter);
  cudnnSetFilter4dDescriptor(plan.filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, channels, channels, k, k);
  cudnnCreateConvolutionDescriptor(&plan.convolution);
  cudnnSetConvolution2dDescriptor(plan.convolution, 0, 0, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT);
  cudnnSetConvolutionMathType(plan.convolution, CUDNN_FMA_MATH);  // The default would round the inputs to tf32.

  // The results come fastest first.
  std::array<cudnnConvolutionFwdAlgoPerf_t, 2 * CUDNN_CONVOLUTION_FWD_ALGO_COUNT> results;
  int count = 0;
  cudnnFindConvolutionForwardAlgorithm(handle, plan.in, plan.filter, plan.convolution, plan.out, results.size(), &count,
                                       results.data());
  for (int i = 0; i < count; ++i) {
    const bool in_float = results[i].mathType == CUDNN_FMA_MATH || results[i].mathType == CUDNN_DEFAULT_MATH;
    if (results[i].status != CUDNN_STATUS_SUCCESS || !in_float) continue;
    plan.algorithm = results[i].algo;
    break;
  }
  cudnnGetConvolutionForwardWorkspaceSize(handle, plan.in, plan.filter, plan.convolution, plan.out, plan.algorithm,
                                          &plan.scratch_bytes);
  return plan;
}

extern "C" void solve(const float* in, const float* filter, float* out, int batch, int channels, int height, int width,
                      int k) {
  static const cudnnHandle_t handle = make_handle();
  static std::map<std::array<int, 5>, Plan> plans;
  const std::array<int, 5> shape = {batch, channels, height, width, k};
  if (!plans.count(shape)) plans[shape] = make_plan(handle, batch, channels, height, width, k);
  const Plan& plan = plans[shape];

  void* scratch = nullptr;
  if (plan.scratch_bytes > 0) cudaMallocAsync(&scratch, plan.scratch_bytes, 0);
  const float one = 1.0f, zero = 0.0f;
  cudnnConvolutionForward(handle, &one, plan.in, in, plan.filter, filter, plan.convolution, plan.algorithm, scratch,
                          plan.scratch_bytes, &zero, plan.out, out);
  if (scratch) cudaFreeAsync(scratch, 0);
}
