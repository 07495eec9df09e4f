#include "judge/focus.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

#include "base/errors.h"
#include "base/text.h"

namespace pmpp {
namespace {

constexpr std::size_t MOST_LAUNCHES_LISTED = 5;

std::optional<u32> whole_number(const std::string& text) {
  u32 number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::string extent_text(const Dim3& extent) {
  if (extent.z > 1) return fmt::format("({}, {}, {})", extent.x, extent.y, extent.z);
  return extent.y > 1 ? fmt::format("({}, {})", extent.x, extent.y) : std::to_string(extent.x);
}

}  // namespace

Dim3 place_named(const std::string& option, const std::string& typed) {
  std::vector<u32> numbers;
  for (const std::string& part : split(typed, ',')) {
    const std::optional<u32> number = whole_number(trim(part));
    if (!number || numbers.size() == 3) break;
    numbers.push_back(*number);
  }
  if (numbers.empty() || numbers.size() != split(typed, ',').size())
    throw SetupError(option + " takes one to three whole numbers, as X or X,Y or X,Y,Z");
  numbers.resize(3);
  return {numbers[0], numbers[1], numbers[2]};
}

std::pair<u32, Index> element_named(const std::string& typed, const std::vector<inspect::RecordedArray>& arrays) {
  const std::vector<std::string> parts = split(replace_all(typed, " ", ""), '[');
  std::optional<u32> found;
  std::vector<std::string> names;
  for (u32 i = 0; i < arrays.size(); ++i) {
    if (arrays[i].space == inspect::Space::Shared) continue;
    if (!parts.empty() && arrays[i].name == parts[0]) found = i;
    if (std::ranges::count(names, arrays[i].name) == 0) names.push_back(arrays[i].name);
  }
  if (!found) {
    throw SetupError(
        fmt::format("--element takes an element of global memory, as in 'c[3][7]'. The arrays there are: {}",
                    names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "))));
  }
  const inspect::RecordedArray& array = arrays[*found];
  const inspect::Extents extents = parts.size() == 2 ? inspect::Extents{static_cast<s64>(array.count)} : array.extents;
  const auto refuse = [&] {
    throw SetupError(fmt::format("there is no {}: the elements of {} go up to {}", clipped(typed, 100), array.name,
                                 inspect::element_text(array.name, array.extents, static_cast<s64>(array.count) - 1)));
  };
  if (parts.size() != extents.size() + 1) refuse();
  Index index = 0;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    const std::string& part = parts[axis + 1];
    const auto number = part.ends_with(']') ? whole_number(part.substr(0, part.size() - 1)) : std::nullopt;
    if (!number || *number >= extents[axis]) refuse();
    index = index * extents[axis] + *number;
  }
  return {*found, index};
}

std::string launch_text(const inspect::LaunchShape& launch) {
  return fmt::format("{}<<<{}, {}>>>", launch.kernel, extent_text(launch.grid), extent_text(launch.block));
}

void refuse_focus(const Focus& focus, const std::vector<inspect::LaunchShape>& launches) {
  std::string list;
  for (std::size_t i = 0; i < std::min(launches.size(), MOST_LAUNCHES_LISTED); ++i)
    list += fmt::format("\n  {}  {}", i + 1, launch_text(launches[i]));
  const bool lacks_the_launch = focus.launch && *focus.launch >= launches.size();
  throw SetupError(fmt::format(
      "{}. It makes {} launch{}{}{}",
      lacks_the_launch ? "there is no such launch" : "no kernel of yours has that block and thread, which count from 0",
      launches.size(), launches.size() == 1 ? "" : "es", list.empty() ? "." : ":", list));
}

}  // namespace pmpp
