#include "runner/stand_in/libraries/xorwow.h"

namespace pmpp::stand_in {

Xorwow::Xorwow(u64 seed) {
  const u32 low = 1099087573U * (static_cast<u32>(seed) ^ 0xaad26b49U);
  const u32 high = 2591861531U * (static_cast<u32>(seed >> 32) ^ 0xf7dcefddU);
  bits_ = {123456789U + low, 362436069U ^ low, 521288629U + high, 88675123U ^ high, 5783321U + low};
  counter_ = 6615241U + low + high;
}

void Xorwow::shift(Bits& bits) {
  const u32 oldest = bits[0] ^ bits[0] >> 2;
  bits = {bits[1], bits[2], bits[3], bits[4], bits[4] ^ bits[4] << 4 ^ oldest ^ oldest << 1};
}

u32 Xorwow::next() {
  shift(bits_);
  counter_ += 362437;
  return bits_[4] + counter_;
}

Xorwow::Bits Xorwow::apply(const Map& map, const Bits& bits) {
  Bits result{};
  for (std::size_t bit = 0; bit < map.size(); ++bit) {
    for (std::size_t word = 0; word < result.size() && (bits[bit / 32] >> bit % 32 & 1) != 0; ++word)
      result[word] ^= map[bit][word];
  }
  return result;
}

void Xorwow::skip_subsequence() {
  static const Map leap = [] {
    Map map{};
    for (std::size_t bit = 0; bit < map.size(); ++bit) {
      map[bit][bit / 32] = 1U << bit % 32;
      shift(map[bit]);
    }
    for (int doubling = 0; doubling < 67; ++doubling) {
      const Map before = map;
      for (Bits& image : map) image = apply(before, image);
    }
    return map;
  }();
  bits_ = apply(leap, bits_);
}

}  // namespace pmpp::stand_in
