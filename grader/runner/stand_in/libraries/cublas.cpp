// cuBLAS: its handle, its helpers, and the checks that its routines share.
#include "runner/stand_in/libraries/cublas.h"

#include <cstring>

namespace pmpp::stand_in::blas {
namespace {

constexpr std::pair<int, const char*> STATUS_NAMES[] = {{SUCCESS, "CUBLAS_STATUS_SUCCESS"},
                                                        {NOT_INITIALIZED, "CUBLAS_STATUS_NOT_INITIALIZED"},
                                                        {INVALID_VALUE, "CUBLAS_STATUS_INVALID_VALUE"},
                                                        {MAPPING_ERROR, "CUBLAS_STATUS_MAPPING_ERROR"},
                                                        {EXECUTION_FAILED, "CUBLAS_STATUS_EXECUTION_FAILED"},
                                                        {NOT_SUPPORTED, "CUBLAS_STATUS_NOT_SUPPORTED"}};

template <class Use>
int with(LibraryHandle* handle, const Use& use) {
  if (handle == nullptr) return NOT_INITIALIZED;
  use(*handle);
  return SUCCESS;
}

/// A vector is a matrix of one row.
int copy_matrix(const char* name, int rows, int columns, int bytes, const void* from, int from_leading, void* to,
                int to_leading, unsigned kind, Queue queue) {
  if (rows < 0 || columns < 0 || bytes <= 0 || from_leading <= 0 || to_leading <= 0)
    return reject(name, INVALID_VALUE, "a size is negative, or a step is not positive");
  const auto size = static_cast<u64>(bytes);
  const Rows source{address_of(from), from_leading * size, rows * size, static_cast<u64>(columns)};
  return copy(name, to, to_leading * size, source, kind, queue) == cudaSuccess ? SUCCESS : MAPPING_ERROR;
}

}  // namespace

void Routine::require(bool holds, const std::string& why, int status) {
  if (!holds && status_ == SUCCESS) status_ = reject(name_, status, why);
}

u64 Routine::size(int given, const char* name) {
  require(given >= 0, std::string(name) + " is negative");
  return std::max(given, 0);
}

bool Routine::turns(int operation) {
  require(operation >= 0 && operation <= 2, "an operation is not a cublasOperation_t");
  return operation != 0;
}

Triangle Routine::triangle(int fill_mode) {
  require(fill_mode == 0 || fill_mode == 1, "the triangle is neither the lower nor the upper");
  return fill_mode == 0 ? Triangle::Lower : Triangle::Upper;
}

Matrix Routine::vector(const void* start, int step, int count, char name) const {
  // With a negative step, the first element is the last in memory.
  const s64 first = step < 0 ? s64{1 - count} * step : 0;
  return {.address = address_of(start) + first * bytes_of_type(type_), .type = type_, .row_step = step, .name = name};
}

Matrix Routine::matrix(const void* start, int leading, u64 rows, u64 columns, char name, bool turned) {
  const u64 least = std::max<u64>(turned ? columns : rows, 1);
  require(leading >= 0 && static_cast<u64>(leading) >= least,
          std::string("the leading dimension of ") + name + " is " + std::to_string(leading) +
              ", and its columns have " + std::to_string(least) +
              " elements\ncuBLAS stores a matrix column by column. For matrices in rows, swap A with B and m with n.");
  const Matrix stored{.address = address_of(start), .type = type_, .column_step = leading, .name = name};
  return turned ? stored.transposed() : stored;
}

int Routine::queue(const call::Algebra& call, std::optional<const void*> alpha, std::optional<const void*> beta) {
  require(handle_ != nullptr, "its handle is null\nMake one with cublasCreate.", NOT_INITIALIZED);
  if (status_ != SUCCESS || call.rows * call.columns == 0) return status_;
  return handle_->queue(name_, call, type_, alpha, beta) == cudaSuccess ? SUCCESS : EXECUTION_FAILED;
}

int Routine::give(call::Algebra call, void* result, u32 type) {
  double own = 0;
  call.to_host = handle_ == nullptr || handle_->pointer_mode == 0;
  call.c = {.address = address_of(call.to_host != 0 ? &own : result), .type = type, .name = 'r'};
  const int status = queue(call);
  if (status == SUCCESS && call.to_host != 0) std::memcpy(result, &own, bytes_of_type(type));
  return status;
}

extern "C" {

int cublasCreate_v2(LibraryHandle** handle) {
  *handle = new LibraryHandle;
  return SUCCESS;
}

int cublasDestroy_v2(LibraryHandle* handle) {
  return with(handle, [](const LibraryHandle& own) { delete &own; });
}
int cublasSetStream_v2(LibraryHandle* handle, cudaStream_t stream) {
  return with(handle, [&](LibraryHandle& own) { own.stream = stream != nullptr ? stream : cudaStreamLegacy; });
}
int cublasGetStream_v2(LibraryHandle* handle, cudaStream_t* stream) {
  return with(handle,
              [&](const LibraryHandle& own) { *stream = own.stream != cudaStreamLegacy ? own.stream : nullptr; });
}
int cublasSetPointerMode_v2(LibraryHandle* handle, int mode) {
  return with(handle, [&](LibraryHandle& own) { own.pointer_mode = mode; });
}
int cublasGetPointerMode_v2(LibraryHandle* handle, int* mode) {
  return with(handle, [&](const LibraryHandle& own) { *mode = own.pointer_mode; });
}
int cublasSetMathMode(LibraryHandle* handle, int mode) {
  return with(handle, [&](LibraryHandle& own) { own.math_mode = mode; });
}
int cublasGetMathMode(LibraryHandle* handle, int* mode) {
  return with(handle, [&](const LibraryHandle& own) { *mode = own.math_mode; });
}
int cublasGetVersion_v2(LibraryHandle* handle, int* version) {
  return with(handle, [&](const LibraryHandle&) { *version = 120000; });
}
int cublasSetWorkspace_v2(LibraryHandle* handle, void*, std::size_t) {
  return with(handle, [](const LibraryHandle&) {});
}
int cublasSetAtomicsMode(LibraryHandle* handle, int) {
  return with(handle, [](const LibraryHandle&) {});
}

const char* cublasGetStatusName(int status) {
  const auto* found = std::ranges::find(STATUS_NAMES, status, &std::pair<int, const char*>::first);
  return found != std::end(STATUS_NAMES) ? found->second : "unknown status";
}

const char* cublasGetStatusString(int status) { return cublasGetStatusName(status); }

#define PMPP_COPIES(Verb, KIND)                                                                                 \
  int cublas##Verb##Vector(int n, int bytes, const void* from, int from_step, void* to, int to_step) {          \
    return copy_matrix(__func__, 1, n, bytes, from, from_step, to, to_step, KIND, {});                          \
  }                                                                                                             \
  int cublas##Verb##VectorAsync(int n, int bytes, const void* from, int from_step, void* to, int to_step,       \
                                cudaStream_t stream) {                                                          \
    return copy_matrix(__func__, 1, n, bytes, from, from_step, to, to_step, KIND, on(stream));                  \
  }                                                                                                             \
  int cublas##Verb##Matrix(int rows, int columns, int bytes, const void* from, int from_leading, void* to,      \
                           int to_leading) {                                                                    \
    return copy_matrix(__func__, rows, columns, bytes, from, from_leading, to, to_leading, KIND, {});           \
  }                                                                                                             \
  int cublas##Verb##MatrixAsync(int rows, int columns, int bytes, const void* from, int from_leading, void* to, \
                                int to_leading, cudaStream_t stream) {                                          \
    return copy_matrix(__func__, rows, columns, bytes, from, from_leading, to, to_leading, KIND, on(stream));   \
  }

PMPP_COPIES(Set, cudaMemcpyHostToDevice)
PMPP_COPIES(Get, cudaMemcpyDeviceToHost)

}  // extern "C"
}  // namespace pmpp::stand_in::blas
