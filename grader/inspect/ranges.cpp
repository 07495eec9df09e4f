#include "inspect/ranges.h"

#include <fmt/format.h>

#include <numeric>

namespace pmpp::inspect {
namespace {

constexpr std::size_t MOST_BOXES = 4;

std::string range_text(const Range& range) {
  if (range.count() == 1) return fmt::format("[{}]", range.first);
  if (range.step == 1) return fmt::format("[{}..{}]", range.first, range.last);
  return fmt::format("[{}, {}, {}{}]", range.first, range.first + range.step, range.count() > 3 ? "..., " : "",
                     range.last);
}

}  // namespace

std::vector<Box> boxes_of(std::span<const s64> elements, const Extents& extents) {
  if (extents.empty()) return {Box()};
  const Extents inner(extents.begin() + 1, extents.end());
  const s64 stride = std::accumulate(inner.begin(), inner.end(), s64{1}, std::multiplies());
  std::vector<std::pair<s64, std::vector<Box>>> slabs;
  for (std::size_t at = 0; at < elements.size();) {
    const s64 slab = elements[at] / stride;
    std::vector<s64> within;
    for (; at < elements.size() && elements[at] / stride == slab; ++at) within.push_back(elements[at] % stride);
    slabs.emplace_back(slab, boxes_of(within, inner));
  }

  std::vector<Box> boxes;
  for (std::size_t first = 0, end = 0; first < slabs.size(); first = end) {
    const s64 step = first + 1 < slabs.size() ? slabs[first + 1].first - slabs[first].first : 1;
    end = first + 1;
    while (end < slabs.size() && slabs[end].first - slabs[end - 1].first == step &&
           slabs[end].second == slabs[first].second)
      ++end;
    // Two indices make no pattern, and the second may start a run.
    if (step > 1 && end - first < 3) end = first + 1;
    for (Box box : slabs[first].second) {
      box.insert(box.begin(), {slabs[first].first, slabs[end - 1].first, end - first > 1 ? step : 1});
      boxes.push_back(std::move(box));
    }
  }
  return boxes;
}

std::vector<std::string> ranges_text(const std::string& array, std::span<const s64> elements, const Extents& extents) {
  std::vector<std::string> words;
  s64 left = std::ssize(elements);
  for (const Box& box : boxes_of(elements, extents)) {
    if (words.size() == MOST_BOXES) break;
    std::string& text = words.emplace_back(array);
    s64 count = 1;
    for (const Range& range : box) {
      text += range_text(range);
      count *= range.count();
    }
    left -= count;
  }
  if (left > 0) words.push_back(fmt::format("{} more of {}", left, array));
  return words;
}

}  // namespace pmpp::inspect
