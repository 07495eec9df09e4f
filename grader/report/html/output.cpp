#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "report/html/bitmap.h"
#include "report/html/parts.h"
#include "report/markup.h"
#include "report/text.h"

namespace pmpp::html {
namespace {

using Mark = OutputMap::Mark;

constexpr Index MAX_SIDE = 256;
// These read on a light page and on a dark one, and to people who confuse red with green.
constexpr std::uint32_t RIGHT = 0x9fc5e0, WRONG = 0xd7301f, UNWRITTEN = 0x5b2a86, NO_ELEMENT = 0x808080;
/// An image's palette is this many shades, and then WRONG for what is not finite and UNWRITTEN.
constexpr int SHADES = 254;

/// Some of an output's elements, laid out in rows, with the one that stands for each pixel.
struct Sampling {
  int width = 0;
  int height = 0;
  double aspect = 1;
  bool is_reduced = false;
  std::vector<Index> elements{};  ///< -1 past the end of the output
};

double error_of(const OutputMap& output, Index i) {
  return output.marks[i] == Mark::Right ? 0 : std::abs(double{output.actual[i]} - output.expected[i]);
}

/// Where a pixel covers several elements it takes the worst, so that a single wrong one still shows.
Sampling sample(const OutputMap& output, Index first, Index rows, Index cols) {
  const Index width = std::min(cols, MAX_SIDE), height = std::min(rows, MAX_SIDE);
  Sampling sampling{static_cast<int>(width), static_cast<int>(height),
                    std::clamp(static_cast<double>(cols) / static_cast<double>(rows), 0.75, 12.0),
                    width < cols || height < rows, std::vector<Index>(width * height, -1)};
  const auto badness = [&](Index i) { return std::pair(output.marks[i] != Mark::Right, error_of(output, i)); };
  for (Index i = first; i < std::min(first + rows * cols, std::ssize(output.marks)); ++i) {
    Index& kept = sampling.elements[(i - first) / cols * height / rows * width + (i - first) % cols * width / cols];
    if (kept < 0 || (output.marks[i] != Mark::Right && badness(i) > badness(kept))) kept = i;
  }
  return sampling;
}

template <class Colour>
std::string image(const Sampling& sampling, const char* name, std::vector<std::uint32_t> palette,
                  const Colour& colour) {
  Bitmap bitmap{sampling.width, sampling.height, std::move(palette)};
  for (const Index i : sampling.elements) bitmap.pixels.push_back(static_cast<std::uint8_t>(colour(i)));
  return fmt::format(R"(<img alt="{}" style="aspect-ratio:{:.3f}" src="{}">)", name, sampling.aspect,
                     data_address(bitmap));
}

std::string key(std::uint32_t colour, const std::string& meaning) {
  return fmt::format(R"(<span class="key"><span class="swatch" style="background:#{:06x}"></span>{}</span> )", colour,
                     meaning);
}

std::string map_figure(const OutputMap& output) {
  const Index size = std::ssize(output.marks);
  // A vector is folded at a power of two, where a fault that repeats with each warp or block makes stripes.
  Index cols = std::min<Index>(size, 32);
  while (cols * cols < size) cols *= 2;
  if (output.shape.size() > 1) cols = output.shape.back();
  const Sampling sampling = sample(output, 0, (size + cols - 1) / cols, cols);
  const auto counted = [&](Mark mark, std::uint32_t colour, const char* word) {
    const auto count = std::ranges::count(output.marks, mark);
    return count == 0 ? "" : key(colour, fmt::format("{} {}", figure_text(static_cast<double>(count)), word));
  };
  return fmt::format(
      "<figure class=\"map\">{}<figcaption>{}{}{}<br>Rows of {}, from the top left.{}</figcaption></figure>\n",
      image(sampling, "map", {RIGHT, WRONG, UNWRITTEN, NO_ELEMENT},
            [&](Index i) { return i < 0 ? 3 : static_cast<int>(output.marks[i]); }),
      counted(Mark::Right, RIGHT, "right"), counted(Mark::Wrong, WRONG, "wrong"),
      counted(Mark::Unwritten, UNWRITTEN, "never written"), cols,
      sampling.is_reduced ? " Each dot shows the worst of several elements." : "");
}

/// The least and the greatest of the values that are finite.
template <class Value>
std::pair<double, double> finite_range(const Sampling& sampling, const Value& value) {
  double low = std::numeric_limits<double>::infinity(), high = -low;
  for (const Index i : sampling.elements) {
    if (!std::isfinite(value(i))) continue;
    low = std::min(low, value(i));
    high = std::max(high, value(i));
  }
  return low <= high ? std::pair(low, high) : std::pair(0.0, 0.0);
}

/// The last two dimensions, where the first wrong element lies.
std::string image_figures(const OutputMap& output) {
  const Index cols = output.shape.back(), rows = output.shape[output.shape.size() - 2];
  const Index first_wrong =
      std::ranges::find_if(output.marks, [](Mark mark) { return mark != Mark::Right; }) - output.marks.begin();
  const Index plane = first_wrong % std::ssize(output.marks) / (rows * cols);
  const Sampling sampling = sample(output, plane * rows * cols, rows, cols);

  std::vector<std::uint32_t> palette(SHADES);
  for (int shade = 0; shade < SHADES; ++shade) palette[shade] = shade * 255 / (SHADES - 1) * 0x010101;
  palette.insert(palette.end(), {WRONG, UNWRITTEN});
  const auto figure = [&](const char* name, const auto& value, std::pair<double, double> range, bool from_solve) {
    const double low = range.first, high = range.second;
    bool has_unwritten = false, has_infinite = false;
    const std::string picture = image(sampling, name, palette, [&](Index i) {
      const bool unwritten = from_solve && output.marks[i] == Mark::Unwritten;
      has_unwritten |= unwritten;
      has_infinite |= !unwritten && !std::isfinite(value(i));
      if (unwritten || !std::isfinite(value(i))) return SHADES + (unwritten ? 1 : 0);
      const double share = high > low ? (value(i) - low) / (high - low) : value(i) > low ? 1 : 0;
      return static_cast<int>(std::lround(std::clamp(share, 0.0, 1.0) * (SHADES - 1)));
    });
    const std::string white = high > low ? fmt::format(", white {:.3g}", high) : "";
    return fmt::format("<figure>{}<figcaption><b>{}</b>: black is {:.3g}{}<br>{}{}</figcaption></figure>\n", picture,
                       name, low, white, has_unwritten ? key(UNWRITTEN, "never written") : "",
                       has_infinite ? key(WRONG, "NaN or infinite") : "");
  };
  const auto expected = [&](Index i) -> double { return output.expected[i]; };
  const auto actual = [&](Index i) -> double { return output.actual[i]; };
  const auto error = [&](Index i) { return output.marks[i] == Mark::Unwritten ? 0 : error_of(output, i); };
  const Index planes = std::ssize(output.marks) / (rows * cols);
  return (planes > 1
              ? fmt::format("<p>The first wrong element is in image {} of {}, counting from 0:</p>\n", plane, planes)
              : "") +
         "<div class=\"pictures\">\n" + figure("expected", expected, finite_range(sampling, expected), false) +
         figure("actual", actual, finite_range(sampling, expected), true) +
         figure("difference", error, {0, finite_range(sampling, error).second}, true) + "</div>\n";
}

}  // namespace

std::string output_part(const OutputMap& output) {
  // The finding says all there is to say of a single number.
  if (output.marks.size() < 2) return "";
  std::string shape;
  for (const Index side : output.shape) shape += fmt::format("{}{}", shape.empty() ? "" : " × ", side);
  return fmt::format("<h3>Where {} is wrong <span class=\"dim\">({})</span></h3>\n", escaped(output.array), shape) +
         map_figure(output) + (output.shape.size() > 1 ? image_figures(output) : "");
}

}  // namespace pmpp::html
