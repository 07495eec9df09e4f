/// @file
/// What cuBLAS's routines share.
#pragma once

#include "runner/stand_in/libraries/library.h"

namespace pmpp::stand_in::blas {

// Of cublasStatus_t.
inline constexpr int SUCCESS = 0;
inline constexpr int NOT_INITIALIZED = 1;
inline constexpr int INVALID_VALUE = 7;
inline constexpr int MAPPING_ERROR = 11;
inline constexpr int EXECUTION_FAILED = 13;
inline constexpr int NOT_SUPPORTED = 15;

/// One call of a routine. The first argument that is wrong makes it fail.
class Routine {
 public:
  Routine(std::string_view name, const LibraryHandle* handle, u32 type)
      : name_(name.substr(0, name.find("_v2"))), handle_(handle), type_(type) {}

  u32 type() const { return type_; }
  void require(bool holds, const std::string& why, int status = INVALID_VALUE);
  u64 size(int given, const char* name);
  /// Whether a cublasOperation_t transposes.
  bool turns(int operation);
  Triangle triangle(int fill_mode);

  Matrix vector(const void* start, int step, int count, char name) const;
  /// Column by column, and `rows` by `columns` once it is turned as asked.
  Matrix matrix(const void* start, int leading, u64 rows, u64 columns, char name, bool turned = false);

  int queue(const call::Algebra& call, std::optional<const void*> alpha = {}, std::optional<const void*> beta = {});
  /// For a routine with one number as its result.
  int give(call::Algebra call, void* result, u32 type);

 private:
  std::string_view name_;
  const LibraryHandle* handle_;
  u32 type_;
  int status_ = SUCCESS;
};

}  // namespace pmpp::stand_in::blas
