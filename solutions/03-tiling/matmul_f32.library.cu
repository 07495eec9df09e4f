// matmul_f32 with cuBLAS. Its default mode keeps every bit of a float: it uses tf32 only when asked to.
#include <cublas_v2.h>

static cublasHandle_t make_handle() {
  cublasHandle_t handle;
  cublasCreate(&handle);
  return handle;
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  static const cublasHandle_t handle = make_handle();
  const float one = 1.0f, zero = 0.0f;
  // cuBLAS is column-major, so it sees each matrix transposed, and the transpose of a * b is b's times a's.
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n);
}
