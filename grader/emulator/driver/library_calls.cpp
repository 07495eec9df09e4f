// The routines of cuBLAS and cuSPARSE. They are computed here, not by kernels, but their operands get the same checks.
#include <fmt/format.h>

#include "emulator/checks/wording.h"
#include "emulator/driver/algebra.h"
#include "emulator/driver/emulator.h"
#include "protocol/channel.h"

namespace pmpp::emulator {
namespace {

constexpr u64 MOST_ELEMENTS = u64{1} << 29;
constexpr u64 MULTIPLY_ADDS_PER_INSTRUCTION = 256;
constexpr s64 LARGEST_STEP = s64{1} << 40;

}  // namespace

/// One call, one member of its batch at a time.
class Emulator::LibraryCall {
 public:
  LibraryCall(Emulator& emulator, const call::Algebra& call) : emulator_(emulator), call_(call) {}

  void run() {
    const auto is_too_large = [](u64 a, u64 b) { return std::max(a, b) > MOST_ELEMENTS || a * b > MOST_ELEMENTS; };
    if (is_too_large(call_.rows, call_.columns) || is_too_large(call_.rows, call_.entries > 0 ? 0 : call_.terms) ||
        is_too_large(call_.terms, call_.columns) || is_too_large(call_.batch, 1) || is_too_large(call_.entries, 1))
      throw Unsupported("a library's call on more than 2^29 elements");
    alpha_ = value_of(call_.alpha);
    beta_ = value_of(call_.beta);
    for (member_ = 0; member_ < call_.batch && emulator_.machine_.executed <= emulator_.machine_.budget; ++member_) {
      emulator_.machine_.executed += CALL_COST;
      store(call_.c, compute());
    }
  }

  const std::vector<LibraryAccess>& accesses() const { return accesses_; }

 private:
  using Formula = call::Algebra::Formula;

  struct Located {
    Region* region;
    u64 offset;  ///< of the first element
  };

  double value_of(const Scalar& scalar) {
    return scalar.address != 0 ? load({scalar.address, scalar.type, 1, 0, 0, false, Triangle::Whole, 'a'}, 1, 1)(0)
                               : scalar.value;
  }

  Address start_of(const Matrix& matrix) {
    if (matrix.listed == 0) return matrix.address + member_ * matrix.batch_step * bytes_of_type(matrix.type);
    return static_cast<Address>(
        load({.address = matrix.address, .type = CUDA_R_64I, .batch_step = 1, .name = matrix.name}, 1, 1)(0));
  }

  /// Checks that all of a matrix is the device's, and shows it to the checks.
  Located locate_matrix(const Matrix& matrix, u64 rows, u64 columns, bool writes) {
    const u64 size = bytes_of_type(matrix.type);
    std::array<std::pair<s64, u64>, 2> axes = {{{matrix.row_step, rows}, {matrix.column_step, columns}}};
    const Address start = start_of(matrix);
    Rows touched{start, size, size, 1};
    for (auto& [step, count] : axes) {
      if (size == 0 || step < -LARGEST_STEP || step > LARGEST_STEP)
        throw Failure{cudaErrorInvalidValue, "a type or a step is not valid"};
      if (step < 0) touched.address += step * (count - 1) * size;
      if (step == 0) count = 1;
      step = count == 1 ? LARGEST_STEP : std::abs(step);
    }
    std::ranges::sort(axes);
    for (const auto& [step, count] : axes) {
      if (count == 1) continue;
      const bool adjoins = touched.height == 1 && step * size == touched.width;
      if (!adjoins && touched.height > 1) throw Failure{cudaErrorInvalidValue, "a matrix has gaps along both axes"};
      touched = adjoins ? Rows{touched.address, count * touched.width, count * touched.width, 1}
                        : Rows{touched.address, step * size, touched.width, count};
    }
    const Side side = find_operand(touched, matrix.name);
    emulator_.touch(side, writes);
    accesses_.push_back({*side.region, touched.bytes(), writes});
    return {side.region, start - side.region->base};
  }

  /// A library cannot tell, and goes astray on the device.
  Side find_operand(const Rows& rows, char name) {
    try {
      return emulator_.find_side(rows, true, fmt::format("operand {}", name));
    } catch (Failure& failure) {
      failure.kind = Kind::OutOfBounds;
      failure.error = cudaErrorIllegalAddress;
      failure.advice =
          "Arrays must be in the GPU's memory, and as large as the sizes say. cuBLAS stores a matrix column "
          "by column, so a leading dimension is the length of a column.";
      throw;
    }
  }

  template <class Visit>
  static void for_each_element(const Matrix& matrix, u64 first, const Dense& shape, const Visit& visit) {
    for (u64 column = 0; column < shape.columns; ++column) {
      for (u64 row = 0; row < shape.rows; ++row) {
        if (is_stored(matrix.stored, row, column))
          visit(row, column,
                first + (row * matrix.row_step + column * matrix.column_step) * bytes_of_type(matrix.type));
      }
    }
  }

  /// A triangle of a square one is mirrored.
  Dense load(const Matrix& matrix, u64 rows, u64 columns, bool skips_diagonal = false) {
    if (rows * columns == 0) return {rows, columns};
    const Located at = locate_matrix(matrix, rows, columns, false);
    Dense dense{rows, columns};
    emulator_.machine_.executed += rows * columns / WARP_SIZE;
    std::optional<u64> unwritten;
    for_each_element(matrix, at.offset, dense, [&](u64 row, u64 column, u64 offset) {
      if (skips_diagonal && row == column) return;
      if (!unwritten && at.region->state(offset) != DEFINED) unwritten = offset;
      dense(row, column) = read_element(at.region->data.get() + offset, matrix.type);
      if (matrix.stored != Triangle::Whole && rows == columns)
        dense(column, row) = dense(row, column);  // NOLINT(readability-suspicious-call-argument)
    });
    if (unwritten) report_unwritten(*at.region, *unwritten, matrix);
    return dense;
  }

  void report_unwritten(const Region& region, u64 offset, const Matrix& matrix) {
    const std::string element = element_name(emulator_.sources(), region, static_cast<s64>(offset),
                                             static_cast<int>(bytes_of_type(matrix.type)));
    emulator_.log_.add({.kind = Kind::Uninitialized,
                        .message = fmt::format("{} reads {} before anything writes it", emulator_.name_, element),
                        .locations = {emulator_.here(fmt::format("it is part of operand {}", matrix.name))},
                        .advice = "Fresh allocations hold garbage. A routine reads its output too, unless beta is 0."});
  }

  void store(const Matrix& matrix, const Dense& dense) {
    if (dense.values.empty()) return;
    const u64 size = bytes_of_type(matrix.type);
    if (call_.to_host != 0 && &matrix == &call_.c) {
      std::array<u8, sizeof(double)> bytes{};
      write_element(bytes.data(), matrix.type, dense(0));
      return emulator_.caller_->host.write({matrix.address, size, size}, bytes.data(), size);
    }
    const Located at = locate_matrix(matrix, dense.rows, dense.columns, true);
    emulator_.machine_.executed += dense.values.size() / WARP_SIZE;
    for_each_element(matrix, at.offset, dense, [&](u64 row, u64 column, u64 offset) {
      write_element(at.region->data.get() + offset, matrix.type, dense(row, column));
      at.region->set_states(offset, size, DEFINED);
    });
  }

  /// Of c's shape, unless it has other rows. It is not read if the factor is 0.
  Dense scaled(const Matrix& matrix, double factor, std::optional<u64> other_rows = {}) {
    const u64 rows = other_rows.value_or(call_.rows);
    Dense dense = factor != 0 ? load(matrix, rows, call_.columns) : Dense{rows, call_.columns};
    for (double& value : dense.values) value *= factor;
    return dense;
  }

  Dense sparse_product() {
    const bool is_csr = call_.formula == Formula::CsrProduct;
    const bool turns = call_.sparse_transposed != 0;
    const u64 own_rows = turns ? call_.terms : call_.rows;
    const Dense rows = load(call_.sparse_rows, is_csr ? own_rows + 1 : call_.entries, 1);
    const Dense columns = load(call_.sparse_columns, call_.entries, 1);
    const Dense values = load(call_.a, call_.entries, 1);
    const Dense x = load(call_.b, call_.terms, 1);
    Dense y = scaled(call_.c, beta_);
    const auto index = [&](double stored, u64 count, const char* what) {
      const double place = stored - call_.first_index;
      if (place >= 0 && place < static_cast<double>(count)) return static_cast<u64>(place);
      throw Failure{cudaErrorIllegalAddress,
                    fmt::format("the sparse matrix has {} of {}, which is out of range", what, stored),
                    Kind::OutOfBounds, "Check the matrix's sizes, and whether its indices start from 0 or from 1."};
    };
    const auto add = [&](u64 row, u64 entry) {
      const u64 column = index(columns(entry), turns ? call_.rows : call_.terms, "a column");
      y(turns ? column : row) += alpha_ * values(entry) * x(turns ? row : column);
    };
    for (u64 entry = 0; !is_csr && entry < call_.entries; ++entry) add(index(rows(entry), own_rows, "a row"), entry);
    for (u64 row = 0; is_csr && row < own_rows; ++row) {
      const u64 end = index(rows(row + 1), call_.entries + 1, "an offset");
      for (u64 entry = index(rows(row), end + 1, "an offset"); entry < end; ++entry) add(row, entry);
    }
    return y;
  }

  Dense compute() {
    const u64 rows = call_.rows;
    const u64 columns = call_.columns;
    Machine& machine = emulator_.machine_;
    switch (call_.formula) {
      case Formula::Sum: {
        Dense sum = scaled(call_.a, alpha_);
        std::ranges::transform(sum.values, scaled(call_.b, beta_).values, sum.values.begin(), std::plus());
        return sum;
      }
      case Formula::Swap: {
        Dense other = scaled(call_.b, 1);
        store(call_.b, scaled(call_.c, 1));
        return other;
      }
      case Formula::Product: {
        Dense c = scaled(call_.c, beta_);
        machine.executed += rows * columns * call_.terms / MULTIPLY_ADDS_PER_INSTRUCTION;
        if (alpha_ != 0 && !c.values.empty() && machine.executed <= machine.budget)
          add_product(c, load(call_.a, rows, call_.terms), scaled(call_.b, alpha_, call_.terms), machine.heartbeat);
        return c;
      }
      case Formula::Solve: {
        Dense c = scaled(call_.c, alpha_);
        machine.executed += rows * rows * columns / MULTIPLY_ADDS_PER_INSTRUCTION;
        if (call_.terms == rows && !c.values.empty() && machine.executed <= machine.budget)
          solve(c, load(call_.a, rows, rows, call_.unit_diagonal != 0), call_.a.stored, call_.unit_diagonal != 0);
        return c;
      }
      case Formula::Norm:
      case Formula::SumOfSizes:
      case Formula::PlaceOfLargest:
      case Formula::PlaceOfSmallest: return {1, 1, {reduce(call_.formula, load(call_.a, call_.terms, 1))}};
      case Formula::CsrProduct:
      case Formula::CooProduct: return columns == 1 ? sparse_product() : Dense();
      default: return {};
    }
  }

  Emulator& emulator_;
  const call::Algebra& call_;
  double alpha_ = 0;
  double beta_ = 0;
  u64 member_ = 0;
  std::vector<LibraryAccess> accesses_;
};

Nothing Emulator::on(const call::Algebra& call) {
  LibraryCall work(*this, call);
  const auto run = [&] {
    begin({.name = name_, .call = caller_->site, .stream = stream(call.stream)});
    work.run();
    return call.to_host == 0;
  };
  run_or_repeat(std::string(bytes_of(call)), stream(call.stream), false, run);
  for (Observer* observer : machine_.observers) observer->on_library_call(work.accesses());
  if (call.to_host != 0) host_waits(timeline_.queued_in(stream(call.stream)));
  return {};
}

}  // namespace pmpp::emulator
