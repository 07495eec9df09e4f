// cuBLAS, cuRAND and cuSPARSE.
#pragma once

#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <curand.h>
#include <cusparse.h>

#include "graphs.cuh"

namespace libraries {

constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;
constexpr cublasFillMode_t LOWER = CUBLAS_FILL_MODE_LOWER, UPPER = CUBLAS_FILL_MODE_UPPER;
const float TWO = 2, THREE = 3, ZERO = 0;

struct Blas {
  cublasHandle_t h = nullptr;
  float *a = upload<float>({1, 2, -7, 4, 2, 6, 7, 8, 4}), *b = upload<float>({2, 0, 1, -1, 3, 5, 4, 1, 2});
  float* c = upload<float>({1, 1, 2, 3, 5, 8, 13, 21, 34});
  float number = 0;
  int index = 0;
};

/// Shows the status of a call, then all that it may have changed.
template <class Call>
void blas(const Call& call) {
  Blas t;
  cublasCreate(&t.h);
  see(call(t));
  see(t.number, t.index);
  see_on_device(t.c, 9);
  cublasDestroy(t.h);
}

inline curandGenerator_t generator(unsigned long long seed = 1234) {
  curandGenerator_t made = nullptr;
  curandCreateGenerator(&made, CURAND_RNG_PSEUDO_DEFAULT);
  curandSetPseudoRandomGeneratorSeed(made, seed);
  return made;
}

/// To four places, since the last digits of a logarithm differ between processors.
template <class Value>
void see_roughly(const Value* on_gpu, int count) {
  std::vector<Value> values(count);
  cudaMemcpy(values.data(), on_gpu, count * sizeof(Value), cudaMemcpyDeviceToHost);
  for (const Value value : values) printf(" %.4f", static_cast<double>(value));
}

/// The matrix is 2 by 3, with rows (1, 0, 2) and (0, 3, 0).
inline void spmv(bool as_coo, int base, cusparseOperation_t operation, int x_size, int y_size) {
  cusparseHandle_t h;
  cusparseSpMatDescr_t a;
  cusparseDnVecDescr_t x, y;
  int* columns = upload<int>({base, base + 2, base + 1});
  float *values = upload<float>({1, 2, 3}), *out = upload<float>({1, 1, 1});
  const auto from = static_cast<cusparseIndexBase_t>(base);
  cusparseCreate(&h);
  see(as_coo ? cusparseCreateCoo(&a, 2, 3, 3, upload<int>({base, base, base + 1}), columns, values, CUSPARSE_INDEX_32I,
                                 from, CUDA_R_32F)
             : cusparseCreateCsr(&a, 2, 3, 3, upload<int>({base, base + 2, base + 3}), columns, values,
                                 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, from, CUDA_R_32F));
  cusparseCreateDnVec(&x, x_size, upload<float>({1, 10, 100}), CUDA_R_32F);
  cusparseCreateDnVec(&y, y_size, out, CUDA_R_32F);
  size_t bytes = 0;
  see(cusparseSpMV_bufferSize(h, operation, &TWO, a, x, &THREE, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
  see(cusparseSpMV(h, operation, &TWO, a, x, &THREE, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, on_device(bytes + 1)));
  see_on_device(out, 3);
}

// clang-format off
const Sequence ALL[] = {
    {"axpy", [] { blas([](Blas& t) { return cublasSaxpy(t.h, 4, &TWO, t.a, 2, t.c, 1); }); }},
    {"axpy backwards", [] { blas([](Blas& t) { return cublasSaxpy(t.h, 4, &TWO, t.a, -1, t.c, 2); }); }},
    {"axpy of nothing", [] { blas([](Blas& t) { return cublasSaxpy(t.h, -1, &TWO, t.a, 1, t.c, 1); }); }},
    {"scal", [] { blas([](Blas& t) { return cublasSscal(t.h, 3, &THREE, t.c, 3); }); }},
    {"copy", [] { blas([](Blas& t) { return cublasScopy(t.h, 3, t.a, 1, t.c, 2); }); }},
    {"swap", [] { blas([](Blas& t) { const auto status = cublasSswap(t.h, 3, t.a, 1, t.c, 2); see_on_device(t.a, 3); return status; }); }},
    {"dot", [] { blas([](Blas& t) { return cublasSdot(t.h, 9, t.a, 1, t.b, 1, &t.number); }); }},
    {"dot on the device", [] { blas([](Blas& t) { cublasSetPointerMode(t.h, CUBLAS_POINTER_MODE_DEVICE); cublasSdot(t.h, 9, t.a, 1, t.b, 1, t.c);
       return cublasSscal(t.h, 2, t.c, t.c + 1, 1); }); }},
    {"nrm2", [] { blas([](Blas& t) { return cublasSnrm2(t.h, 9, t.a, 1, &t.number); }); }},
    {"asum", [] { blas([](Blas& t) { return cublasSasum(t.h, 9, t.a, 1, &t.number); }); }},
    {"amax", [] { blas([](Blas& t) { return cublasIsamax(t.h, 7, t.a, 1, &t.index); }); }},
    {"amin", [] { blas([](Blas& t) { return cublasIsamin(t.h, 9, t.b, 1, &t.index); }); }},
    {"amax of nothing", [] { blas([](Blas& t) { t.index = 5; return cublasIsamax(t.h, 0, t.a, 1, &t.index); }); }},
    {"gemv", [] { blas([](Blas& t) { return cublasSgemv(t.h, N, 2, 3, &TWO, t.a, 3, t.b, 1, &THREE, t.c, 1); }); }},
    {"gemv transposed", [] { blas([](Blas& t) { return cublasSgemv(t.h, T, 2, 3, &TWO, t.a, 3, t.b, 2, &ZERO, t.c, 2); }); }},
    {"gemv with no step", [] { blas([](Blas& t) { return cublasSgemv(t.h, N, 2, 3, &TWO, t.a, 3, t.b, 0, &ZERO, t.c, 1); }); }},
    {"ger", [] { blas([](Blas& t) { return cublasSger(t.h, 2, 3, &TWO, t.a, 1, t.b, 1, t.c, 3); }); }},
    {"symv", [] { blas([](Blas& t) { return cublasSsymv(t.h, LOWER, 3, &TWO, t.a, 3, t.b, 1, &ZERO, t.c, 1); }); }},
    {"trsv", [] { blas([](Blas& t) { return cublasStrsv(t.h, LOWER, T, CUBLAS_DIAG_NON_UNIT, 3, t.a, 3, t.c, 1); }); }},
    {"gemm", [] { blas([](Blas& t) { return cublasSgemm(t.h, N, N, 2, 3, 2, &TWO, t.a, 3, t.b, 2, &THREE, t.c, 3); }); }},
    {"gemm transposed", [] { blas([](Blas& t) { return cublasSgemm(t.h, T, T, 3, 2, 3, &TWO, t.a, 3, t.b, 3, &ZERO, t.c, 3); }); }},
    {"gemm of no terms", [] { blas([](Blas& t) { return cublasSgemm(t.h, N, N, 2, 2, 0, &TWO, t.a, 2, t.b, 1, &THREE, t.c, 2); }); }},
    {"gemm with a short lda", [] { blas([](Blas& t) { return cublasSgemm(t.h, N, N, 3, 2, 2, &TWO, t.a, 2, t.b, 2, &ZERO, t.c, 3); }); }},
    {"gemm with a short ldc", [] { blas([](Blas& t) { return cublasSgemm(t.h, N, N, 3, 2, 2, &TWO, t.a, 3, t.b, 2, &ZERO, t.c, 2); }); }},
    {"gemm of a negative size", [] { blas([](Blas& t) { return cublasSgemm(t.h, N, N, -1, 2, 2, &TWO, t.a, 3, t.b, 2, &ZERO, t.c, 3); }); }},
    {"gemm with no handle", [] { blas([](Blas& t) { return cublasSgemm(nullptr, N, N, 2, 2, 2, &TWO, t.a, 2, t.b, 2, &ZERO, t.c, 2); }); }},
    {"strided gemm", [] { blas([](Blas& t) { return cublasSgemmStridedBatched(t.h, N, N, 2, 2, 2, &TWO, t.a, 2, 4, t.b, 2, 0, &ZERO, t.c, 2, 4, 2); }); }},
    {"batched gemm", [] { blas([](Blas& t) { return cublasSgemmBatched(t.h, N, N, 2, 2, 2, &TWO, upload<float*>({t.a, t.b}), 2, upload<float*>({t.b, t.a}), 2,
       &ZERO, upload<float*>({t.c + 4, t.c}), 2, 2); }); }},
    {"gemm of halves", [] { blas([](Blas& t) { const __half* a = upload<__half>({1.f, 2.f, 3.f, 4.f}); return cublasGemmEx(t.h, N, T, 2, 2, 2, &TWO, a, CUDA_R_16F, 2,
       a, CUDA_R_16F, 2, &THREE, t.c, CUDA_R_32F, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT); }); }},
    {"gemm of mixed types", [] { blas([](Blas& t) { return cublasGemmEx(t.h, N, N, 2, 2, 2, &TWO, t.a, CUDA_R_16F, 2, t.b, CUDA_R_32F, 2, &ZERO, t.c, CUDA_R_32F, 2,
       CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT); }); }},
    {"hgemm", [] { blas([](Blas& t) { const __half *a = upload<__half>({1.f, 2.f, 3.f, 4.f}), two = 2.f, zero = 0.f; __half* c = on_device<__half>();
       const auto status = cublasHgemm(t.h, N, N, 2, 2, 2, &two, a, 2, a, 2, &zero, c, 2); see_on_device(reinterpret_cast<short*>(c), 4); return status; }); }},
    {"dgemm", [] { blas([](Blas& t) { const double *a = upload<double>({1, 2, 3, 4}), two = 2; double* c = on_device<double>();
       const auto status = cublasDgemm(t.h, N, N, 2, 2, 2, &two, a, 2, a, 2, &two, c, 2); see_on_device(c, 4); return status; }); }},
    {"geam", [] { blas([](Blas& t) { return cublasSgeam(t.h, T, N, 2, 3, &TWO, t.a, 3, &THREE, t.b, 2, t.c, 2); }); }},
    {"geam in place", [] { blas([](Blas& t) { return cublasSgeam(t.h, T, N, 3, 3, &TWO, t.a, 3, &THREE, t.c, 3, t.c, 3); }); }},
    {"syrk", [] { blas([](Blas& t) { return cublasSsyrk(t.h, UPPER, N, 3, 2, &TWO, t.a, 3, &THREE, t.c, 3); }); }},
    {"symm", [] { blas([](Blas& t) { return cublasSsymm(t.h, CUBLAS_SIDE_RIGHT, UPPER, 2, 3, &TWO, t.a, 3, t.b, 2, &ZERO, t.c, 2); }); }},
    {"trsm", [] { blas([](Blas& t) { return cublasStrsm(t.h, CUBLAS_SIDE_LEFT, LOWER, N, CUBLAS_DIAG_NON_UNIT, 3, 2, &TWO, t.a, 3, t.c, 3); }); }},
    {"trsm from the right", [] { blas([](Blas& t) { return cublasStrsm(t.h, CUBLAS_SIDE_RIGHT, UPPER, N, CUBLAS_DIAG_UNIT, 2, 3, &TWO, t.a, 3, t.c, 2); }); }},
    {"set and get", [] { blas([](Blas& t) { const float v[] = {-1, -2, -3, -4}; see(cublasSetMatrix(2, 2, 4, v, 2, t.c, 3)); see(cublasSetVector(2, 4, v, 2, t.c + 6, 1));
       see(cublasSetVector(2, 4, v, 0, t.c, 1)); return cublasGetVector(1, 4, t.a + 2, 1, &t.number, 1); }); }},
    {"captured axpy", [] { blas([](Blas& t) { cudaStream_t s = new_stream(); cublasSetStream(t.h, s); cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
       const auto status = cublasSaxpy(t.h, 2, &TWO, t.a, 1, t.c, 1); cudaGraphExec_t g = graphs::instance(graphs::end(s)); cudaGraphLaunch(g, s); cudaGraphLaunch(g, s); return status; }); }},
    {"axpy does not wait", [] { blas([](Blas& t) { cublasSaxpy(t.h, 1, &TWO, t.a, 1, t.b, 1); streams::waits([&](streams::Things&) { return cublasSaxpy(t.h, 1, &TWO, t.a, 1, t.b, 1); }); return 0; }); }},
    {"dot waits", [] { blas([](Blas& t) { streams::waits([&](streams::Things&) { return cublasSdot(t.h, 1, t.a, 1, t.b, 1, &t.number); }); return 0; }); }},
    {"random words", [] { unsigned* p = on_device<unsigned>(5000); curandGenerator_t g = generator(); see(curandGenerate(g, p, 5000)); see_on_device(p, 3);
       see_on_device(p + 4095, 3); curandGenerate(g, p, 3); see_on_device(p, 3); }},
    {"random words from an offset", [] { unsigned* p = on_device<unsigned>(); curandGenerator_t g = generator(1ULL << 40); see(curandSetGeneratorOffset(g, 10000)); curandGenerate(g, p, 3); see_on_device(p, 3); }},
    {"uniform", [] { float* p = on_device<float>(); see(curandGenerateUniform(generator(), p, 4)); see_on_device(p, 4); }},
    {"uniform doubles", [] { double* p = on_device<double>(5000); see(curandGenerateUniformDouble(generator(), p, 5000)); see_on_device(p, 3); see_on_device(p + 4096, 2); }},
    {"normal", [] { float* p = on_device<float>(9000); see(curandGenerateNormal(generator(), p, 9000, 1, 2)); see_roughly(p, 4); see_roughly(p + 8192, 2); }},
    {"normal doubles", [] { double* p = on_device<double>(); see(curandGenerateNormalDouble(generator(), p, 4, 0, 1)); see_roughly(p, 4); }},
    {"log-normal", [] { float* p = on_device<float>(); see(curandGenerateLogNormal(generator(), p, 4, 0, 1)); see_roughly(p, 4); }},
    {"an odd number of normals", [] { see(curandGenerateNormal(generator(), on_device<float>(), 3, 0, 1)); }},
    {"generator on the host", [] { curandGenerator_t g; float v[2]; see(curandCreateGeneratorHost(&g, CURAND_RNG_PSEUDO_XORWOW)); curandGenerateUniform(g, v, 2); see(v[0], v[1]); see(curandDestroyGenerator(g)); }},
    {"no generator", [] { see(curandGenerateUniform(nullptr, on_device<float>(), 2)); }},
    {"SpMV", [] { spmv(false, 0, CUSPARSE_OPERATION_NON_TRANSPOSE, 3, 2); }},
    {"SpMV from one", [] { spmv(false, 1, CUSPARSE_OPERATION_NON_TRANSPOSE, 3, 2); }},
    {"SpMV of coordinates", [] { spmv(true, 0, CUSPARSE_OPERATION_NON_TRANSPOSE, 3, 2); }},
    {"SpMV transposed", [] { spmv(false, 0, CUSPARSE_OPERATION_TRANSPOSE, 2, 3); }},
    {"SpMV of the wrong size", [] { spmv(false, 0, CUSPARSE_OPERATION_NON_TRANSPOSE, 2, 2); }},
};
// clang-format on

}  // namespace libraries
