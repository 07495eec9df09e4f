#include "emulator/checks/clock.h"

namespace pmpp::emulator {

using Tree = std::shared_ptr<const Clock::Node>;

struct Clock::Node {
  u64 prefix = 0;  ///< a leaf's key, or the bits above `bit` that all keys below share
  u64 bit = 0;     ///< 0 in a leaf
  u32 time = 0;
  Tree low{};
  Tree high{};
};

namespace {

u64 above(u64 key, u64 bit) { return key & ~(bit | (bit - 1)); }

Tree branch(u64 prefix, u64 bit, Tree low, Tree high) {
  return std::make_shared<const Clock::Node>(Clock::Node{prefix, bit, 0, std::move(low), std::move(high)});
}

Tree merge(const Tree& a, const Tree& b) {
  if (a == b || !b) return a;
  if (!a) return b;
  if (a->bit < b->bit) return merge(b, a);
  const bool same_place = a->bit == b->bit && a->prefix == b->prefix;
  if (same_place && a->bit == 0) return a->time >= b->time ? a : b;
  if (!same_place && (a->bit == b->bit || above(b->prefix, a->bit) != a->prefix)) {
    const u64 bit = std::bit_floor(a->prefix ^ b->prefix);
    return (a->prefix & bit) == 0 ? branch(above(a->prefix, bit), bit, a, b) : branch(above(a->prefix, bit), bit, b, a);
  }
  const bool goes_high = (b->prefix & a->bit) != 0;
  Tree low = same_place ? merge(a->low, b->low) : goes_high ? a->low : merge(a->low, b);
  Tree high = same_place ? merge(a->high, b->high) : goes_high ? merge(a->high, b) : a->high;
  if (low == a->low && high == a->high) return a;
  if (same_place && low == b->low && high == b->high) return b;
  return branch(a->prefix, a->bit, std::move(low), std::move(high));
}

}  // namespace

Clock::Clock(u64 key, u32 time) : root_(std::make_shared<const Node>(Node{.prefix = key, .time = time})) {}

u32 Clock::at(u64 key) const {
  const Node* node = root_.get();
  while (node != nullptr && node->bit != 0) node = (key & node->bit) != 0 ? node->high.get() : node->low.get();
  return node != nullptr && node->prefix == key ? node->time : 0;
}

void Clock::join(const Clock& other) { root_ = merge(root_, other.root_); }

}  // namespace pmpp::emulator
