#include "emulator/driver/algebra.h"

#include <cstring>

#include "base/narrow_float.h"
#include "emulator/machine/lanes.h"

namespace pmpp::emulator {
namespace {

template <class T>
void put(u8* bytes, T value) {
  std::memcpy(bytes, &value, sizeof value);
}

template <class T>
T whole(double value) {
  constexpr double LARGEST = 1e18;
  return static_cast<T>(std::isnan(value) ? 0 : static_cast<s64>(std::clamp(value, -LARGEST, LARGEST)));
}

PMPP_VECTORISED void add_multiple(double* __restrict to, const double* __restrict from, double factor, u64 count) {
  for (u64 i = 0; i < count; ++i) to[i] += factor * from[i];
}

constexpr u64 TERMS_AT_ONCE = 4;

/// Of neighbouring columns, each `count` long.
PMPP_VECTORISED void add_multiples(double* __restrict to, const double* __restrict from, const double* factors,
                                   u64 count) {
  const auto [a, b, c, d] = std::array<double, TERMS_AT_ONCE>{factors[0], factors[1], factors[2], factors[3]};
  for (u64 i = 0; i < count; ++i)
    to[i] += (a * from[i] + b * from[count + i]) + (c * from[2 * count + i] + d * from[3 * count + i]);
}

}  // namespace

double read_element(const u8* bytes, u32 type) {
  switch (type) {
    case CUDA_R_8I: return read_unaligned<s8>(bytes);
    case CUDA_R_16F: return half_to_float(read_unaligned<u16>(bytes));
    case CUDA_R_16BF: return bf16_to_float(read_unaligned<u16>(bytes));
    case CUDA_R_32F: return read_unaligned<float>(bytes);
    case CUDA_R_32I: return read_unaligned<s32>(bytes);
    case CUDA_R_64I: return static_cast<double>(read_unaligned<s64>(bytes));
    default: return read_unaligned<double>(bytes);
  }
}

void write_element(u8* bytes, u32 type, double value) {
  switch (type) {
    case CUDA_R_8I: return put(bytes, whole<s8>(value));
    case CUDA_R_16F: return put(bytes, float_to_half(round_to_odd(value)));
    case CUDA_R_16BF: return put(bytes, float_to_bf16(round_to_odd(value)));
    case CUDA_R_32F: return put(bytes, static_cast<float>(value));
    case CUDA_R_32I: return put(bytes, whole<s32>(value));
    case CUDA_R_64I: return put(bytes, whole<s64>(value));
    default: return put(bytes, value);
  }
}

void add_product(Dense& c, const Dense& a, const Dense& b, const std::function<void()>& heartbeat) {
  // A column of `a` serves this many of `c` while it is in the cache.
  constexpr u64 TOGETHER = 8;
  for (u64 first = 0; first < c.columns; first += TOGETHER) {
    if (heartbeat) heartbeat();
    for (u64 term = 0; term < a.columns;) {
      const u64 terms = term + TERMS_AT_ONCE <= a.columns ? TERMS_AT_ONCE : 1;
      for (u64 column = first; column < std::min(first + TOGETHER, c.columns); ++column) {
        if (terms == 1) add_multiple(&c(0, column), &a.values[term * a.rows], b(term, column), c.rows);
        if (terms > 1)
          add_multiples(&c(0, column), &a.values[term * a.rows], &b.values[column * b.rows + term], c.rows);
      }
      term += terms;
    }
  }
}

void solve(Dense& c, const Dense& a, Triangle triangle, bool unit_diagonal) {
  const bool is_lower = triangle == Triangle::Lower;
  for (u64 column = 0; column < c.columns; ++column) {
    for (u64 done = 0; done < c.rows; ++done) {
      const u64 row = is_lower ? done : c.rows - 1 - done;
      if (!unit_diagonal) c(row, column) /= a(row, row);
      const u64 first = is_lower ? row + 1 : 0;
      add_multiple(&c(0, column) + first, a.values.data() + row * a.rows + first, -c(row, column), c.rows - 1 - done);
    }
  }
}

double reduce(call::Algebra::Formula formula, const Dense& vector) {
  using Formula = call::Algebra::Formula;
  const std::vector<double>& all = vector.values;
  if (formula == Formula::Norm || formula == Formula::SumOfSizes) {
    double sum = 0;
    for (const double value : all) sum += formula == Formula::Norm ? value * value : std::abs(value);
    return formula == Formula::Norm ? std::sqrt(sum) : sum;
  }
  const auto size = [](double value) { return std::abs(value); };
  const auto found = formula == Formula::PlaceOfLargest ? std::ranges::max_element(all, {}, size)
                                                        : std::ranges::min_element(all, {}, size);
  return all.empty() ? 0 : static_cast<double>(found - all.begin() + 1);
}

}  // namespace pmpp::emulator
