// cuSPARSE's product of a sparse matrix and a vector.
#include "runner/stand_in/libraries/library.h"

namespace pmpp::stand_in::sparse {
namespace {

// Of cusparseStatus_t.
constexpr int SUCCESS = 0;
constexpr int INVALID_VALUE = 3;
constexpr int EXECUTION_FAILED = 6;
constexpr int NOT_SUPPORTED = 10;

struct Vector {
  s64 size = 0;
  Matrix values{};
};

u32 index_type(int given) { return given == 3 ? CUDA_R_64I : CUDA_R_32I; }

int make_matrix(const char* name, call::Algebra** made, Formula formula, s64 rows, s64 columns, s64 entries,
                const Matrix& row_indices, const Matrix& column_indices, int base, const void* values, u32 type) {
  if (rows < 0 || columns < 0 || entries < 0 || base < 0 || base > 1)
    return reject(name, INVALID_VALUE, "a size is negative, or the base is neither 0 nor 1");
  if (bytes_of_type(type) == 0) return reject(name, NOT_SUPPORTED, "it takes no values of this type");
  *made = new call::Algebra{.formula = formula,
                            .rows = static_cast<u64>(rows),
                            .terms = static_cast<u64>(columns),
                            .a = {.address = address_of(values), .type = type, .name = 'A'},
                            .entries = static_cast<u64>(entries),
                            .sparse_rows = row_indices,
                            .sparse_columns = column_indices,
                            .first_index = static_cast<u32>(base)};
  return SUCCESS;
}

Matrix indices(const void* start, int type) {
  return {.address = address_of(start), .type = index_type(type), .name = 'A'};
}

int check_product(const char* name, const LibraryHandle* handle, int operation, const call::Algebra* a, const Vector* x,
                  const Vector* y) {
  if (handle == nullptr || a == nullptr || x == nullptr || y == nullptr)
    return reject(name, INVALID_VALUE, "its handle or a descriptor is null");
  const auto [columns, rows] = operation != 0 ? std::pair(a->rows, a->terms) : std::pair(a->terms, a->rows);
  if (static_cast<u64>(x->size) == columns && static_cast<u64>(y->size) == rows) return SUCCESS;
  return reject(name, INVALID_VALUE,
                "x must have " + std::to_string(columns) + " elements and y " + std::to_string(rows) +
                    ", but they have " + std::to_string(x->size) + " and " + std::to_string(y->size));
}

template <class T>
int destroy(const T* handle) {
  const int status = handle != nullptr ? SUCCESS : INVALID_VALUE;
  delete handle;
  return status;
}

}  // namespace

extern "C" {

int cusparseCreate(LibraryHandle** handle) {
  *handle = new LibraryHandle;
  return SUCCESS;
}

int cusparseSetStream(LibraryHandle* handle, cudaStream_t stream) {
  handle->stream = stream != nullptr ? stream : cudaStreamLegacy;
  return SUCCESS;
}

int cusparseSetPointerMode(LibraryHandle* handle, int mode) {
  handle->pointer_mode = mode;
  return SUCCESS;
}

int cusparseDestroy(const LibraryHandle* handle) { return destroy(handle); }
int cusparseDestroySpMat(const call::Algebra* matrix) { return destroy(matrix); }
int cusparseDestroyDnVec(const Vector* vector) { return destroy(vector); }

const char* cusparseGetErrorName(int status) {
  switch (status) {
    case SUCCESS: return "CUSPARSE_STATUS_SUCCESS";
    case INVALID_VALUE: return "CUSPARSE_STATUS_INVALID_VALUE";
    case EXECUTION_FAILED: return "CUSPARSE_STATUS_EXECUTION_FAILED";
    case NOT_SUPPORTED: return "CUSPARSE_STATUS_NOT_SUPPORTED";
    default: return "unknown status";
  }
}

const char* cusparseGetErrorString(int status) { return cusparseGetErrorName(status); }

int cusparseCreateCsr(call::Algebra** matrix, s64 rows, s64 columns, s64 entries, const void* offsets,
                      const void* column_indices, const void* values, int offset_type, int column_type, int base,
                      u32 type) {
  return make_matrix(__func__, matrix, Formula::CsrProduct, rows, columns, entries, indices(offsets, offset_type),
                     indices(column_indices, column_type), base, values, type);
}

int cusparseCreateCoo(call::Algebra** matrix, s64 rows, s64 columns, s64 entries, const void* row_indices,
                      const void* column_indices, const void* values, int index_kind, int base, u32 type) {
  return make_matrix(__func__, matrix, Formula::CooProduct, rows, columns, entries, indices(row_indices, index_kind),
                     indices(column_indices, index_kind), base, values, type);
}

int cusparseCreateDnVec(Vector** vector, s64 size, const void* values, u32 type) {
  if (size < 0) return reject(__func__, INVALID_VALUE, "its size is negative");
  *vector = new Vector{size, {.address = address_of(values), .type = type}};
  return SUCCESS;
}

int cusparseDnVecSetValues(Vector* vector, const void* values) {
  vector->values.address = address_of(values);
  return SUCCESS;
}

decltype(cusparseCreateCsr) cusparseCreateConstCsr [[gnu::alias("cusparseCreateCsr")]];
decltype(cusparseCreateCoo) cusparseCreateConstCoo [[gnu::alias("cusparseCreateCoo")]];
decltype(cusparseCreateDnVec) cusparseCreateConstDnVec [[gnu::alias("cusparseCreateDnVec")]];

int cusparseSpMV_bufferSize(const LibraryHandle* handle, int operation, const void*, const call::Algebra* a,
                            const Vector* x, const void*, const Vector* y, u32, int, std::size_t* bytes) {
  *bytes = 0;
  return check_product(__func__, handle, operation, a, x, y);
}

int cusparseSpMV_preprocess(const LibraryHandle* handle, int operation, const void*, const call::Algebra* a,
                            const Vector* x, const void*, const Vector* y, u32, int, void*) {
  return check_product(__func__, handle, operation, a, x, y);
}

int cusparseSpMV(const LibraryHandle* handle, int operation, const void* alpha, const call::Algebra* a, const Vector* x,
                 const void* beta, const Vector* y, u32 type, int, void*) {
  if (const int status = check_product(__func__, handle, operation, a, x, y); status != SUCCESS) return status;
  call::Algebra call = *a;
  call.sparse_transposed = operation != 0;
  call.rows = y->size;
  call.terms = x->size;
  call.b = x->values;
  call.c = y->values;
  call.c.name = 'y';
  return handle->queue(__func__, call, type, alpha, beta) == cudaSuccess ? SUCCESS : EXECUTION_FAILED;
}

}  // extern "C"
}  // namespace pmpp::stand_in::sparse
