// matmul with cuBLAS, accumulating in float.
#include <cublas_v2.h>
#include <cuda_fp16.h>

static cublasHandle_t make_handle() {
  cublasHandle_t handle;
  cublasCreate(&handle);
  // When cuBLAS splits k among blocks, it may otherwise add their partial sums in half.
  cublasSetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
  return handle;
}

extern "C" void solve(const half* a, const half* b, half* c, int m, int n, int k) {
  static const cublasHandle_t handle = make_handle();
  const float one = 1.0f, zero = 0.0f;
  // cuBLAS is column-major, so it sees each matrix transposed, and the transpose of a * b is b's times a's.
  cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, CUDA_R_16F, n, a, CUDA_R_16F, k, &zero, c,
               CUDA_R_16F, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}
