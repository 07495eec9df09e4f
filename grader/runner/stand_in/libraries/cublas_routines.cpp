// cuBLAS's routines of levels 1 to 3, each as a call::Algebra.
#include <tuple>

#include "runner/stand_in/libraries/cublas.h"

namespace pmpp::stand_in::blas {
namespace {

using call::Algebra;
using In = const void*;

u64 length(int n) { return std::max(n, 0); }

// ---- Level 1

int axpy(Routine r, int n, In alpha, In x, int x_step, In y, int y_step) {
  const Matrix sum = r.vector(y, y_step, n, 'y');
  return r.queue(
      {.formula = Formula::Sum, .rows = length(n), .beta = {1}, .a = r.vector(x, x_step, n, 'x'), .b = sum, .c = sum},
      alpha);
}

int scal(Routine r, int n, In alpha, In x, int step) {
  const Matrix own = r.vector(x, step, n, 'x');
  return r.queue({.formula = Formula::Sum, .rows = length(step > 0 ? n : 0), .a = own, .c = own}, alpha);
}

int copy(Routine r, int n, In x, int x_step, In y, int y_step) {
  return r.queue(
      {.formula = Formula::Sum, .rows = length(n), .a = r.vector(x, x_step, n, 'x'), .c = r.vector(y, y_step, n, 'y')});
}

int exchange(Routine r, int n, In x, int x_step, In y, int y_step) {
  return r.queue({.formula = Formula::Swap,
                  .rows = length(n),
                  .b = r.vector(x, x_step, n, 'x'),
                  .c = r.vector(y, y_step, n, 'y')});
}

int dot(Routine r, int n, In x, int x_step, In y, int y_step, void* result) {
  return r.give({.formula = Formula::Product,
                 .terms = length(n),
                 .a = r.vector(x, x_step, n, 'x').transposed(),
                 .b = r.vector(y, y_step, n, 'y')},
                result, r.type());
}

template <Formula Which>
int reduce(Routine r, int n, In x, int step, void* result) {
  const bool gives_a_place = Which == Formula::PlaceOfLargest || Which == Formula::PlaceOfSmallest;
  return r.give({.formula = Which, .terms = length(step > 0 ? n : 0), .a = r.vector(x, step, n, 'x')}, result,
                gives_a_place ? u32{CUDA_R_32I} : r.type());
}

// ---- Level 2

int gemv(Routine r, int operation, int m, int n, In alpha, In a, int lda, In x, int x_step, In beta, In y, int y_step) {
  const bool turned = r.turns(operation);
  if (turned) std::swap(m, n);
  Algebra call{.formula = Formula::Product, .rows = r.size(m, "m or n"), .terms = r.size(n, "m or n")};
  call.a = r.matrix(a, lda, call.rows, call.terms, 'A', turned);
  call.b = r.vector(x, x_step, n, 'x');
  call.c = r.vector(y, y_step, m, 'y');
  return r.queue(call, alpha, beta);
}

int ger(Routine r, int m, int n, In alpha, In x, int x_step, In y, int y_step, In a, int lda) {
  Algebra call{.formula = Formula::Product, .rows = r.size(m, "m"), .columns = r.size(n, "n"), .terms = 1, .beta = {1}};
  call.a = r.vector(x, x_step, m, 'x');
  call.b = r.vector(y, y_step, n, 'y').transposed();
  call.c = r.matrix(a, lda, call.rows, call.columns, 'A');
  return r.queue(call, alpha);
}

Matrix triangle_of(Routine& r, int fill_mode, In a, int lda, u64 size, bool turned = false) {
  Matrix own = r.matrix(a, lda, size, size, 'A');
  own.stored = r.triangle(fill_mode);
  return turned ? own.transposed() : own;
}

int symv(Routine r, int fill_mode, int n, In alpha, In a, int lda, In x, int x_step, In beta, In y, int y_step) {
  const u64 size = r.size(n, "n");
  return r.queue({.formula = Formula::Product,
                  .rows = size,
                  .terms = size,
                  .a = triangle_of(r, fill_mode, a, lda, size),
                  .b = r.vector(x, x_step, n, 'x'),
                  .c = r.vector(y, y_step, n, 'y')},
                 alpha, beta);
}

int trsv(Routine r, int fill_mode, int operation, int unit, int n, In a, int lda, In x, int step) {
  const u64 size = r.size(n, "n");
  return r.queue({.formula = Formula::Solve,
                  .rows = size,
                  .terms = size,
                  .a = triangle_of(r, fill_mode, a, lda, size, r.turns(operation)),
                  .c = r.vector(x, step, n, 'x'),
                  .unit_diagonal = unit != 0});
}

// ---- Level 3

/// A matrix as the routines of products take one.
struct Operand {
  In start;
  int leading;
  u32 type;
  long long batch_step = 0;
  bool listed = false;
};

int product(Routine r, int a_operation, int b_operation, int m, int n, int k, In alpha, Operand a, Operand b, In beta,
            Operand c, int batch) {
  const auto matrix = [&](const Operand& given, u64 rows, u64 columns, char name, int operation) {
    Matrix own = r.matrix(given.start, given.leading, rows, columns, name, r.turns(operation));
    std::tie(own.type, own.batch_step, own.listed) = std::tuple(given.type, given.batch_step, given.listed);
    return own;
  };
  r.require(a.type == b.type && bytes_of_type(a.type) != 0 && bytes_of_type(c.type) >= bytes_of_type(a.type),
            "it takes no such mixture of types", NOT_SUPPORTED);
  Algebra call{.formula = Formula::Product,
               .rows = r.size(m, "m"),
               .columns = r.size(n, "n"),
               .terms = r.size(k, "k"),
               .batch = r.size(batch, "the batch's size")};
  call.a = matrix(a, call.rows, call.terms, 'A', a_operation);
  call.b = matrix(b, call.terms, call.columns, 'B', b_operation);
  call.c = matrix(c, call.rows, call.columns, 'C', 0);
  return r.queue(call, alpha, beta);
}

/// That of alpha and beta, for a cublasComputeType_t.
u32 scalar_type(int compute_type) {
  switch (compute_type / 2 * 2) {
    case 64: return CUDA_R_16F;
    case 70: return CUDA_R_64F;
    case 72: return CUDA_R_32I;
    default: return CUDA_R_32F;
  }
}

int geam(Routine r, int a_operation, int b_operation, int m, int n, In alpha, In a, int lda, In beta, In b, int ldb,
         In c, int ldc) {
  Algebra call{.formula = Formula::Sum, .rows = r.size(m, "m"), .columns = r.size(n, "n")};
  call.a = r.matrix(a, lda, call.rows, call.columns, 'A', r.turns(a_operation));
  call.b = r.matrix(b, ldb, call.rows, call.columns, 'B', r.turns(b_operation));
  call.c = r.matrix(c, ldc, call.rows, call.columns, 'C');
  return r.queue(call, alpha, beta);
}

int syrk(Routine r, int fill_mode, int operation, int n, int k, In alpha, In a, int lda, In beta, In c, int ldc) {
  Algebra call{.formula = Formula::Product, .rows = r.size(n, "n"), .columns = length(n), .terms = r.size(k, "k")};
  call.a = r.matrix(a, lda, call.rows, call.terms, 'A', r.turns(operation));
  call.b = call.a.transposed();
  call.c = r.matrix(c, ldc, call.rows, call.rows, 'C');
  call.c.stored = r.triangle(fill_mode);
  return r.queue(call, alpha, beta);
}

/// With A on the right, the whole equation is turned over.
Algebra one_sided(Routine& r, Formula formula, bool on_right, int m, int n, In b, int ldb, In c, int ldc) {
  Algebra call{.formula = formula, .rows = r.size(m, "m"), .columns = r.size(n, "n")};
  call.b = r.matrix(b, ldb, call.rows, call.columns, 'B');
  call.c = r.matrix(c, ldc, call.rows, call.columns, formula == Formula::Solve ? 'B' : 'C');
  if (on_right)
    std::tie(call.rows, call.columns, call.b, call.c) =
        std::tuple(call.columns, call.rows, call.b.transposed(), call.c.transposed());
  call.terms = call.rows;
  return call;
}

int symm(Routine r, int side, int fill_mode, int m, int n, In alpha, In a, int lda, In b, int ldb, In beta, In c,
         int ldc) {
  Algebra call = one_sided(r, Formula::Product, side != 0, m, n, b, ldb, c, ldc);
  call.a = triangle_of(r, fill_mode, a, lda, call.rows);
  return r.queue(call, alpha, beta);
}

int trsm(Routine r, int side, int fill_mode, int operation, int unit, int m, int n, In alpha, In a, int lda, In b,
         int ldb) {
  Algebra call = one_sided(r, Formula::Solve, side != 0, m, n, b, ldb, b, ldb);
  call.a = triangle_of(r, fill_mode, a, lda, call.rows, r.turns(operation) != (side != 0));
  call.unit_diagonal = unit != 0;
  return r.queue(call, alpha);
}

}  // namespace

extern "C" {

using Handle = const LibraryHandle*;

// Each routine has a name for each type.
// clang-format off
#define PMPP_PRODUCTS(T, TYPE) \
  int cublas##T##gemmBatched(Handle h, int ta, int tb, int m, int n, int k, In alpha, In a, int lda, In b, int ldb, \
                             In beta, In c, int ldc, int batch) { \
    return product({__func__, h, TYPE}, ta, tb, m, n, k, alpha, {a, lda, TYPE, 0, true}, {b, ldb, TYPE, 0, true}, \
                   beta, {c, ldc, TYPE, 0, true}, batch); } \
  int cublas##T##gemmStridedBatched(Handle h, int ta, int tb, int m, int n, int k, In alpha, In a, int lda, s64 sa, \
                                    In b, int ldb, s64 sb, In beta, In c, int ldc, s64 sc, int batch) { \
    return product({__func__, h, TYPE}, ta, tb, m, n, k, alpha, {a, lda, TYPE, sa}, {b, ldb, TYPE, sb}, beta, \
                   {c, ldc, TYPE, sc}, batch); }

#define PMPP_GEMM(NAME, TYPE) \
  int NAME(Handle h, int ta, int tb, int m, int n, int k, In alpha, In a, int lda, In b, int ldb, In beta, In c, \
           int ldc) { \
    return product({__func__, h, TYPE}, ta, tb, m, n, k, alpha, {a, lda, TYPE}, {b, ldb, TYPE}, beta, \
                   {c, ldc, TYPE}, 1); }

#define PMPP_REDUCTION(NAME, TYPE, FORMULA) \
  int NAME(Handle h, int n, In x, int ix, void* to) { return reduce<FORMULA>({__func__, h, TYPE}, n, x, ix, to); }

#define PMPP_ROUTINES(T, t, TYPE) \
  PMPP_PRODUCTS(T, TYPE) \
  PMPP_GEMM(cublas##T##gemm_v2, TYPE) \
  PMPP_REDUCTION(cublas##T##nrm2_v2, TYPE, Formula::Norm) \
  PMPP_REDUCTION(cublas##T##asum_v2, TYPE, Formula::SumOfSizes) \
  PMPP_REDUCTION(cublasI##t##amax_v2, TYPE, Formula::PlaceOfLargest) \
  PMPP_REDUCTION(cublasI##t##amin_v2, TYPE, Formula::PlaceOfSmallest) \
  int cublas##T##axpy_v2(Handle h, int n, In alpha, In x, int ix, In y, int iy) { \
    return axpy({__func__, h, TYPE}, n, alpha, x, ix, y, iy); } \
  int cublas##T##scal_v2(Handle h, int n, In alpha, In x, int ix) { \
    return scal({__func__, h, TYPE}, n, alpha, x, ix); } \
  int cublas##T##copy_v2(Handle h, int n, In x, int ix, In y, int iy) { \
    return copy({__func__, h, TYPE}, n, x, ix, y, iy); } \
  int cublas##T##swap_v2(Handle h, int n, In x, int ix, In y, int iy) { \
    return exchange({__func__, h, TYPE}, n, x, ix, y, iy); } \
  int cublas##T##dot_v2(Handle h, int n, In x, int ix, In y, int iy, void* to) { \
    return dot({__func__, h, TYPE}, n, x, ix, y, iy, to); } \
  int cublas##T##gemv_v2(Handle h, int ta, int m, int n, In alpha, In a, int lda, In x, int ix, In beta, In y, \
                         int iy) { \
    return gemv({__func__, h, TYPE}, ta, m, n, alpha, a, lda, x, ix, beta, y, iy); } \
  int cublas##T##ger_v2(Handle h, int m, int n, In alpha, In x, int ix, In y, int iy, In a, int lda) { \
    return ger({__func__, h, TYPE}, m, n, alpha, x, ix, y, iy, a, lda); } \
  int cublas##T##symv_v2(Handle h, int fill, int n, In alpha, In a, int lda, In x, int ix, In beta, In y, int iy) { \
    return symv({__func__, h, TYPE}, fill, n, alpha, a, lda, x, ix, beta, y, iy); } \
  int cublas##T##trsv_v2(Handle h, int fill, int ta, int unit, int n, In a, int lda, In x, int ix) { \
    return trsv({__func__, h, TYPE}, fill, ta, unit, n, a, lda, x, ix); } \
  int cublas##T##geam(Handle h, int ta, int tb, int m, int n, In alpha, In a, int lda, In beta, In b, int ldb, In c, \
                      int ldc) { \
    return geam({__func__, h, TYPE}, ta, tb, m, n, alpha, a, lda, beta, b, ldb, c, ldc); } \
  int cublas##T##syrk_v2(Handle h, int fill, int ta, int n, int k, In alpha, In a, int lda, In beta, In c, int ldc) { \
    return syrk({__func__, h, TYPE}, fill, ta, n, k, alpha, a, lda, beta, c, ldc); } \
  int cublas##T##symm_v2(Handle h, int side, int fill, int m, int n, In alpha, In a, int lda, In b, int ldb, In beta, \
                         In c, int ldc) { \
    return symm({__func__, h, TYPE}, side, fill, m, n, alpha, a, lda, b, ldb, beta, c, ldc); } \
  int cublas##T##trsm_v2(Handle h, int side, int fill, int ta, int unit, int m, int n, In alpha, In a, int lda, In b, \
                         int ldb) { \
    return trsm({__func__, h, TYPE}, side, fill, ta, unit, m, n, alpha, a, lda, b, ldb); }
// clang-format on

PMPP_ROUTINES(S, s, CUDA_R_32F)
PMPP_ROUTINES(D, d, CUDA_R_64F)
PMPP_PRODUCTS(H, CUDA_R_16F)
PMPP_GEMM(cublasHgemm, CUDA_R_16F)

int cublasSgemmEx(Handle h, int ta, int tb, int m, int n, int k, In alpha, In a, u32 a_type, int lda, In b, u32 b_type,
                  int ldb, In beta, In c, u32 c_type, int ldc) {
  return product({__func__, h, CUDA_R_32F}, ta, tb, m, n, k, alpha, {a, lda, a_type}, {b, ldb, b_type}, beta,
                 {c, ldc, c_type}, 1);
}

int cublasGemmEx(Handle h, int ta, int tb, int m, int n, int k, In alpha, In a, u32 a_type, int lda, In b, u32 b_type,
                 int ldb, In beta, In c, u32 c_type, int ldc, int compute_type, int) {
  return product({__func__, h, scalar_type(compute_type)}, ta, tb, m, n, k, alpha, {a, lda, a_type}, {b, ldb, b_type},
                 beta, {c, ldc, c_type}, 1);
}

int cublasGemmBatchedEx(Handle h, int ta, int tb, int m, int n, int k, In alpha, In a, u32 a_type, int lda, In b,
                        u32 b_type, int ldb, In beta, In c, u32 c_type, int ldc, int batch, int compute_type, int) {
  return product({__func__, h, scalar_type(compute_type)}, ta, tb, m, n, k, alpha, {a, lda, a_type, 0, true},
                 {b, ldb, b_type, 0, true}, beta, {c, ldc, c_type, 0, true}, batch);
}

int cublasGemmStridedBatchedEx(Handle h, int ta, int tb, int m, int n, int k, In alpha, In a, u32 a_type, int lda,
                               s64 sa, In b, u32 b_type, int ldb, s64 sb, In beta, In c, u32 c_type, int ldc, s64 sc,
                               int batch, int compute_type, int) {
  return product({__func__, h, scalar_type(compute_type)}, ta, tb, m, n, k, alpha, {a, lda, a_type, sa},
                 {b, ldb, b_type, sb}, beta, {c, ldc, c_type, sc}, batch);
}

}  // extern "C"
}  // namespace pmpp::stand_in::blas
