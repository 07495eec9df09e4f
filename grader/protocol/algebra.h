/// @file
/// The work of a library such as cuBLAS, as one call that covers its routines.
#pragma once

#include <library_types.h>

#include "protocol/values.h"

namespace pmpp {

enum class Triangle : u8 { Whole, Upper, Lower };

/// A vector is a matrix of one column. Steps are in elements, and may be negative.
struct Matrix {
  Address address = 0;  ///< of its first element; of a batch that is `listed`, that of an array of such addresses
  u32 type = CUDA_R_32F;
  s64 row_step = 1;
  s64 column_step = 0;
  s64 batch_step = 0;
  Flag listed = false;
  Triangle stored = Triangle::Whole;
  char name = 'x';  ///< as the routine's documentation has it

  Matrix transposed() const {
    Matrix other = *this;
    std::swap(other.row_step, other.column_step);
    if (stored != Triangle::Whole) other.stored = stored == Triangle::Upper ? Triangle::Lower : Triangle::Upper;
    return other;
  }
};

struct Scalar {
  double value = 0;
  Address address = 0;  ///< where the device finds it instead, if not 0
  u32 type = CUDA_R_32F;
};

/// 0 for a type that no routine takes.
constexpr u32 bytes_of_type(u32 type) {
  switch (type) {
    case CUDA_R_8I: return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF: return 2;
    case CUDA_R_32F:
    case CUDA_R_32I: return 4;
    case CUDA_R_64F:
    case CUDA_R_64I: return 8;
    default: return 0;
  }
}

namespace call {

/// `c` has `rows` and `columns`. An operand whose factor is 0 is not read.
struct Algebra : Gives<> {
  enum class Formula : u8 {
    Elsewhere,  ///< the library's work was done by other calls
    Sum,        ///< c = alpha a + beta b
    Swap,       ///< of b and c
    Product,    ///< c = alpha a b + beta c, where a triangle of a or b stands for a symmetric matrix
    Solve,      ///< a c = alpha c, for the triangle a
    // Of the `terms` elements of a, into the one of c.
    Norm,
    SumOfSizes,
    PlaceOfLargest,
    PlaceOfSmallest,
    // c = alpha a b + beta c, where a has `entries` values, in the places that `sparse_rows` and `sparse_columns` give.
    CsrProduct,
    CooProduct,
  };

  Formula formula = Formula::Elsewhere;
  u64 rows = 1;
  u64 columns = 1;
  u64 terms = 0;
  u64 batch = 1;
  Scalar alpha{1};
  Scalar beta{};
  Matrix a{};
  Matrix b{};
  Matrix c{};
  Flag unit_diagonal = false;
  Flag to_host = false;  ///< c is one element of the host's, which waits for it
  StreamId stream{};

  u64 entries = 0;
  Matrix sparse_rows{};
  Matrix sparse_columns{};
  u32 first_index = 0;
  Flag sparse_transposed = false;
};

}  // namespace call
}  // namespace pmpp
