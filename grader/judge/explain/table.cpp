#include "judge/explain/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "judge/catalog/elements.h"

namespace pmpp {
namespace {

using Mark = OutputMap::Mark;

constexpr Index LARGEST_OUTPUT = 128;
constexpr Index MOST_ROWS = 8;
constexpr std::size_t WIDTH = 76;

struct Cells {
  std::vector<std::string> got;
  std::vector<std::string> expected;
};

/// With the fewest digits, from `least`, that tell each wrong value from the right one.
Cells cells_of(const Comparison& comparison, const std::vector<Mark>& marks, int least) {
  const Element element = comparison.array.element;
  for (int digits = least;; ++digits) {
    const auto text = [&](double value) {
      return is_floating(element) ? fmt::format("{:.{}g}", std::isnan(value) ? NAN : value, digits)
                                  : fmt::format("{:.0f}", value);
    };
    Cells cells;
    bool tells_apart = true;
    for (Index i = 0; i < std::ssize(marks); ++i) {
      cells.got.push_back(text(load_element(element, comparison.written.data, i)));
      cells.expected.push_back(text(comparison.expected(i).value));
      tells_apart &= marks[i] == Mark::Right || cells.got[i] != cells.expected[i];
    }
    if (tells_apart || digits >= 9) return cells;
  }
}

std::size_t widest(const std::vector<std::string>& cells) {
  return std::ranges::max(cells, {}, &std::string::size).size();
}

std::string grids_of(const Cells& cells, const std::vector<Mark>& marks, Index cols) {
  const std::size_t width = std::max(widest(cells.got), widest(cells.expected));
  const std::size_t side = cols * (width + 2);
  if (2 * side + 2 > WIDTH) return "";
  std::string text = fmt::format("{:{}}  should be", "got", side);
  for (Index first = 0; first < std::ssize(marks); first += cols) {
    std::string got;
    std::string expected;
    for (Index i = first; i < first + cols; ++i) {
      got += fmt::format("{:>{}}{} ", cells.got[i], width, marks[i] == Mark::Right ? ' ' : '*');
      expected += fmt::format("{}{:>{}}", i > first ? "  " : "", cells.expected[i], width);
    }
    text += fmt::format("\n{}  {}", got, expected);
  }
  return text;
}

std::string list_of(const HostArray& array, const Cells& cells, const std::vector<Mark>& marks) {
  const Index first_wrong = std::ranges::find(marks, Mark::Wrong) - marks.begin();
  const Index first = std::max<Index>(0, std::min(first_wrong - 2, array.size - MOST_ROWS));
  const Index end = std::min(first + MOST_ROWS, array.size);
  const std::size_t names = element_name(array, array.size - 1).size();
  const std::size_t width = std::max<std::size_t>(widest(cells.got), 3);
  const std::size_t other = std::max<std::size_t>(widest(cells.expected), 9);
  std::string text = fmt::format("{:{}}  {:>{}}   {:>{}}", "", names, "got", width, "should be", other);
  for (Index i = first; i < end; ++i) {
    text += fmt::format("\n{:{}}  {:>{}}{}  {:>{}}", element_name(array, i), names, cells.got[i], width,
                        marks[i] == Mark::Right ? ' ' : '*', cells.expected[i], other);
  }
  return text;
}

}  // namespace

std::string table_of(const Comparison& comparison, const std::vector<Mark>& marks) {
  const HostArray& array = comparison.array;
  if (array.size == 1 || array.size > LARGEST_OUTPUT) return "";
  const Index cols = array.shape.back();
  const bool is_a_grid = cols > 1 && cols < array.size && array.size / cols <= MOST_ROWS;
  const std::string grids = is_a_grid ? grids_of(cells_of(comparison, marks, 3), marks, cols) : "";
  return !grids.empty() ? grids : list_of(array, cells_of(comparison, marks, 5), marks);
}

}  // namespace pmpp
