#include "judge/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "judge/catalog/elements.h"
#include "judge/explain/table.h"

namespace pmpp {
namespace {

using Mark = OutputMap::Mark;

/// How many faulty elements are looked at to find what they have in common.
constexpr Index FAULTS_SAMPLED = 200;
/// A miss of less than this share of the values looks like rounding.
constexpr double ROUNDING_SIZED = 0.02;

/// The elements that carry one mark.
struct Faults {
  const Comparison& comparison;
  const std::vector<Mark>& marks;
  Mark mark;
  Index count = std::ranges::count(marks, mark);
  Index first = std::ranges::find(marks, mark) - marks.begin();
  Index last = marks.rend() - std::find(marks.rbegin(), marks.rend(), mark) - 1;
  Index size = comparison.array.counted();

  double actual(Index i) const { return load_element(comparison.array.element, comparison.written.data, i); }
  Expected expected(Index i) const { return comparison.expected(i); }

  /// Whether `holds` for an even sample of them.
  bool all(const std::function<bool(Index)>& holds) const {
    const Index stride = count / FAULTS_SAMPLED + 1;
    for (Index i = first, seen = 0; i <= last; ++i) {
      if (marks[i] == mark && seen++ % stride == 0 && !holds(i)) return false;
    }
    return true;
  }

  std::string element(Index i) const { return element_name(comparison.array, i); }
  std::string number(double value) const { return value_text(comparison.array, value); }
};

/// The rows or columns that the faults keep to, if they do.
std::string place_in_rows(const Faults& faults) {
  const Index cols = faults.comparison.array.shape.back();
  const Index rows = faults.size / cols;
  if (rows == 1 || cols == 1) return "";
  Index leftmost = cols;
  bool only_edges = rows > 2 && cols > 2;
  for (Index i = faults.first; i <= faults.last; ++i) {
    if (faults.marks[i] != faults.mark) continue;
    leftmost = std::min(leftmost, i % cols);
    only_edges = only_edges && (i % cols == 0 || i % cols == cols - 1 || i < cols || i >= faults.size - cols);
  }
  if (leftmost > 0 && faults.count == rows * (cols - leftmost)) {
    return fmt::format("It is every column from {} on: check that the grid's x covers the {} columns, rounded up.",
                       leftmost, cols);
  }
  if (faults.first % cols == 0 && faults.count == faults.size - faults.first) {
    return fmt::format("It is every row from {} on: check that the grid covers the {} rows, rounded up.",
                       faults.first / cols, rows);
  }
  return only_edges && faults.count > 2 ? "Only the edges are affected: check the bounds there." : "";
}

std::string place_of(const Faults& faults) {
  // Where the data decide an element's place, that place says nothing about the grid.
  if (faults.count == faults.size || !faults.comparison.has_fixed_places()) return "";
  if (std::string in_rows = place_in_rows(faults); !in_rows.empty()) return in_rows;
  if (faults.count != faults.size - faults.first) return "";
  if (faults.first % 32 == 0 && faults.first <= 4096 && faults.count >= faults.first) {
    return fmt::format("It is everything but the first {}, as if only the first block did its part.", faults.first);
  }
  if (faults.count > faults.size / 4)
    return fmt::format("It is everything from element {} on: check that the grid covers it all.", faults.first);
  const bool starts_a_block = faults.mark == Mark::Wrong && faults.first % 32 == 0;
  return fmt::format("It is only the last {}: check the last, partly filled block, and that {}.",
                     faults.count == 1 ? "one" : std::to_string(faults.count),
                     starts_a_block ? "the blocks' results are combined" : "the number of blocks is rounded up");
}

std::string likeness_of(const Faults& faults) {
  const Comparison& comparison = faults.comparison;
  const std::string_view now(static_cast<const char*>(comparison.written.data), comparison.array.bytes());
  if (now == comparison.previous)
    return "It is the answer to the call before. Each call has new inputs, even at the same addresses.";
  if (faults.all([&](Index i) { return !std::isfinite(faults.actual(i)); })) {
    return "No wrong value is finite: look for an overflow, 0 / 0, or infinity minus infinity.";
  }
  if (faults.count > 1 && faults.all([&](Index i) { return faults.actual(i) == 0; })) return "Every wrong value is 0.";
  const Shape& shape = comparison.array.shape;
  if (shape.size() == 2 && comparison.has_fixed_places() && faults.count > 1 && faults.all([&](Index i) {
        return is_within(faults.actual(i), faults.expected(i % shape[0] * shape[1] + i / shape[0]));
      })) {
    return "The output is transposed: rows and columns are swapped in an index.";
  }
  for (const Index shift : {-1, 1}) {
    const auto is_neighbours = [&](Index i) {
      return i + shift < 0 || i + shift >= faults.size || is_within(faults.actual(i), faults.expected(i + shift));
    };
    if (faults.count > 4 && faults.all(is_neighbours))
      return fmt::format("Each wrong value belongs one place {}.", shift < 0 ? "earlier" : "later");
  }
  double largest = 0;
  faults.all([&](Index i) { return (largest = std::max(largest, std::abs(faults.expected(i).value))) >= 0; });
  const auto is_near = [&](Index i) {
    const double miss = std::abs(faults.actual(i) - faults.expected(i).value);
    return miss <= ROUNDING_SIZED * largest && miss != std::round(miss);
  };
  if (is_floating(comparison.array.element) && faults.all(is_near)) {
    return "The miss is rounding-sized: look for a type narrower than float, or a subtraction of nearly equal numbers.";
  }
  return "";
}

std::string joined(const std::string& a, const std::string& b) { return a.empty() || b.empty() ? a + b : a + "\n" + b; }

std::string elements_that_count(const Faults& faults) {
  return fmt::format("{}{} elements", faults.comparison.array.free_tail > 0 ? "first " : "", faults.size);
}

std::string extent_of(const Faults& faults) {
  if (faults.size == 1) return "";
  return fmt::format("{} of the {} {} wrong.", faults.count, elements_that_count(faults),
                     faults.count == 1 ? "is" : "are");
}

Finding describe_unwritten(const Faults& faults) {
  if (faults.count == faults.size) {
    return {
        .kind = Kind::UnwrittenOutput,
        .message = "nothing writes " + faults.comparison.array.name,
        .advice = "Check that a kernel stores its result there, and that its guard lets at least one thread through."};
  }
  const std::string others =
      faults.count > 1 ? fmt::format(", nor {} more of its {}", faults.count - 1, elements_that_count(faults)) : "";
  const std::string which =
      faults.comparison.array.free_tail > 0 ? fmt::format("the first {} elements", faults.size) : "every element";
  return {
      .kind = Kind::UnwrittenOutput,
      .message = fmt::format("nothing writes {}{}", faults.element(faults.first), others),
      .advice = joined(place_of(faults), fmt::format("Outputs arrive holding garbage, so {} must be written.", which))};
}

Finding describe_wrong(const Faults& faults) {
  const Expected expected = faults.expected(faults.first);
  const std::string slack = expected.tolerance > 0 ? fmt::format(" (within {:.2g})", expected.tolerance) : "";
  return {.kind = Kind::WrongResult,
          .message = fmt::format("{} is {}, but should be {}{}", faults.element(faults.first),
                                 faults.number(faults.actual(faults.first)), faults.number(expected.value), slack),
          .advice = joined(joined(extent_of(faults), place_of(faults)), likeness_of(faults)),
          .detail = faults.comparison.has_fixed_places() ? table_of(faults.comparison, faults.marks) : ""};
}

Finding describe_objection(const Faults& faults, const Objection& objection) {
  return {.kind = Kind::WrongResult,
          .message = fmt::format("{} is {}, but {}", faults.element(faults.first),
                                 faults.number(faults.actual(faults.first)), objection(faults.first)),
          .advice = extent_of(faults)};
}

std::optional<Mismatch> mismatch_of(const Comparison& comparison, std::vector<Mark> marks,
                                    const std::function<Finding(const Faults&)>& describe) {
  if (std::ranges::count(marks, Mark::Right) == std::ssize(marks)) return std::nullopt;
  const Faults unwritten{comparison, marks, Mark::Unwritten};
  Mismatch mismatch{unwritten.count > 0 ? describe_unwritten(unwritten) : describe({comparison, marks, Mark::Wrong})};
  if (unwritten.count == 0) mismatch.wrong = std::ranges::find(marks, Mark::Wrong) - marks.begin();
  const HostArray& array = comparison.array;
  if (array.counted() > OutputMap::MAX_ELEMENTS) return mismatch;
  OutputMap& map = mismatch.map.emplace(OutputMap{array.name, array.shape, std::move(marks)});
  for (Index i = 0; comparison.has_fixed_places() && i < array.size; ++i) {
    map.expected.push_back(static_cast<float>(comparison.expected(i).value));
    map.actual.push_back(static_cast<float>(load_element(array.element, comparison.written.data, i)));
  }
  return mismatch;
}

}  // namespace

std::string element_name(const HostArray& array, Index i) {
  std::string indices;
  for (auto extent = array.shape.rbegin(); extent != array.shape.rend(); i /= *extent++)
    indices.insert(0, fmt::format("[{}]", i % *extent));
  return array.name + indices;
}

std::string value_text(const HostArray& array, double value) {
  return is_floating(array.element) && array.element != Element::F64 ? fmt::format("{}", static_cast<float>(value))
                                                                     : fmt::format("{}", value);
}

std::optional<Mismatch> compare_values(const Comparison& comparison, Trial& trial) {
  // Marking every element takes several times as long as finding that all are right.
  std::atomic<bool> is_right = true;
  trial.parallel_runs(comparison.array.counted(), [&](Index first, Index end) {
    if (is_right && !are_within(comparison.array.element, comparison.written.data, first, end, comparison.expected))
      is_right = false;
  });
  if (is_right) return std::nullopt;

  std::vector<Mark> marks(comparison.array.counted());
  trial.parallel(std::ssize(marks), [&](Index i) {
    if (is_within(load_element(comparison.array.element, comparison.written.data, i), comparison.expected(i))) return;
    marks[i] = comparison.written.is_unwritten(i) ? Mark::Unwritten : Mark::Wrong;
  });
  return mismatch_of(comparison, std::move(marks), describe_wrong);
}

std::optional<Mismatch> hear_objections(const Comparison& comparison, const Objection& objection, Trial& trial) {
  std::vector<Mark> marks(comparison.array.counted());
  trial.parallel(std::ssize(marks), [&](Index i) {
    if (!comparison.written.is_surely_unwritten(i) && objection(i).empty()) return;
    marks[i] = comparison.written.is_unwritten(i) ? Mark::Unwritten : Mark::Wrong;
  });
  return mismatch_of(comparison, std::move(marks),
                     [&](const Faults& faults) { return describe_objection(faults, objection); });
}

Mismatch mismatch_at(const Comparison& comparison, std::vector<Mark> marks, const Finding& if_all_are_written) {
  return mismatch_of(comparison, std::move(marks), [&](const Faults&) { return if_all_are_written; }).value();
}

}  // namespace pmpp
