/// @file
/// The arithmetic of the libraries' routines, on matrices of doubles.
#pragma once

#include <functional>
#include <vector>

#include "protocol/algebra.h"

namespace pmpp::emulator {

/// Column by column.
struct Dense {
  u64 rows = 0;
  u64 columns = 0;
  std::vector<double> values = std::vector<double>(rows * columns);

  double& operator()(u64 row, u64 column = 0) { return values[column * rows + row]; }
  double operator()(u64 row, u64 column = 0) const { return values[column * rows + row]; }
};

double read_element(const u8* bytes, u32 type);
void write_element(u8* bytes, u32 type, double value);

constexpr bool is_stored(Triangle stored, u64 row, u64 column) {
  return stored == Triangle::Whole || (stored == Triangle::Upper ? row <= column : row >= column);
}

/// Adds the product to `c`. `heartbeat` is called now and then.
void add_product(Dense& c, const Dense& a, const Dense& b, const std::function<void()>& heartbeat);
/// Replaces each column of `c` by what the triangle of `a` turns into it.
void solve(Dense& c, const Dense& a, Triangle triangle, bool unit_diagonal);
/// Of the routines that turn a vector into one number.
double reduce(call::Algebra::Formula formula, const Dense& vector);

}  // namespace pmpp::emulator
