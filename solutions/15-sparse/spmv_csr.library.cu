// spmv_csr with cuSPARSE.
#include <cuda_runtime.h>
#include <cusparse.h>

static cusparseHandle_t make_handle() {
  cusparseHandle_t handle;
  cusparseCreate(&handle);
  return handle;
}

extern "C" void solve(const int* row_start, const int* col, const float* value, const float* x, float* y, int rows,
                      int cols, int nnz) {
  if (nnz == 0) {
    cudaMemsetAsync(y, 0, rows * sizeof(float));
    return;
  }
  static const cusparseHandle_t handle = make_handle();
  cusparseConstSpMatDescr_t matrix;
  cusparseConstDnVecDescr_t in;
  cusparseDnVecDescr_t out;
  cusparseCreateConstCsr(&matrix, rows, cols, nnz, row_start, col, value, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                         CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  cusparseCreateConstDnVec(&in, cols, x, CUDA_R_32F);
  cusparseCreateDnVec(&out, rows, y, CUDA_R_32F);

  // It computes y = one * A x + zero * y, and says beforehand how much scratch memory it needs.
  const float one = 1.0f, zero = 0.0f;
  size_t bytes = 0;
  cusparseSpMV_bufferSize(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in, &zero, out, CUDA_R_32F,
                          CUSPARSE_SPMV_ALG_DEFAULT, &bytes);
  void* scratch = nullptr;
  if (bytes > 0) cudaMallocAsync(&scratch, bytes, 0);
  cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in, &zero, out, CUDA_R_32F,
               CUSPARSE_SPMV_ALG_DEFAULT, scratch);
  if (bytes > 0) cudaFreeAsync(scratch, 0);

  cusparseDestroyDnVec(out);
  cusparseDestroyDnVec(in);
  cusparseDestroySpMat(matrix);
}
