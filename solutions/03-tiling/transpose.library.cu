// transpose with cuBLAS, whose geam computes alpha op(A) + beta op(B), where op may transpose.
#include <cublas_v2.h>

extern "C" void solve(const float* in, float* out, int rows, int cols) {
  // Making a handle takes far longer than a transpose, so programs keep one.
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) cublasCreate(&handle);

  // cuBLAS is column-major, so it sees `in` as cols x rows and `out` as rows x cols. With a beta of 0, B is not read.
  const float alpha = 1.0f, beta = 0.0f;
  cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, rows, cols, &alpha, in, cols, &beta, out, rows, out, rows);
}
