#include "report/html/bitmap.h"

namespace pmpp::html {
namespace {

std::string base64(const std::string& bytes) {
  constexpr std::string_view DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    std::uint32_t group = 0;
    for (std::size_t i = at; i < at + 3; ++i) group = group << 8 | (i < bytes.size() ? std::uint8_t(bytes[i]) : 0);
    for (std::size_t i = 0; i < 4; ++i) text += at + i <= bytes.size() ? DIGITS[group >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

}  // namespace

std::string data_address(const Bitmap& bitmap) {
  constexpr std::uint32_t FILE_HEADER = 14, INFO_HEADER = 40, ONE_PLANE_OF_8_BITS = 1 | 8 << 16;
  const std::uint32_t width = bitmap.width, height = bitmap.height, colours = bitmap.palette.size();
  const std::uint32_t stride = (width + 3) / 4 * 4;
  const std::uint32_t start = FILE_HEADER + INFO_HEADER + 4 * colours;
  std::vector<std::uint32_t> words = {start + stride * height, 0, start};
  words.insert(words.end(), {INFO_HEADER, width, height, ONE_PLANE_OF_8_BITS, 0, stride * height, 0, 0, colours, 0});
  words.insert(words.end(), bitmap.palette.begin(), bitmap.palette.end());

  std::string file = "BM";
  for (const std::uint32_t word : words) {
    for (int shift = 0; shift < 32; shift += 8) file += static_cast<char>(word >> shift);
  }
  for (std::ptrdiff_t row = bitmap.height - 1; row >= 0; --row) {
    file.append(bitmap.pixels.begin() + row * width, bitmap.pixels.begin() + (row + 1) * width);
    file.append(stride - width, '\0');
  }
  return "data:image/bmp;base64," + base64(file);
}

}  // namespace pmpp::html
