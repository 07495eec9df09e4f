#include "inspect/replay/packing.h"

namespace pmpp::inspect {

void pack(std::span<const u32> numbers, std::vector<u32>& words) {
  const std::size_t head = words.size();
  words.push_back(0);
  for (std::size_t first = 0, end = 0; first < numbers.size(); first = end) {
    const u32 step = first + 1 < numbers.size() ? numbers[first + 1] - numbers[first] : 0;
    end = first + 1;
    while (end < numbers.size() && numbers[end] - numbers[end - 1] == step) ++end;
    words.insert(words.end(), {static_cast<u32>(end - first), numbers[first], step});
    if (3 * std::size_t{++words[head]} < numbers.size()) continue;
    words.resize(head + 1);
    words[head] = 0;
    words.insert(words.end(), numbers.begin(), numbers.end());
    return;
  }
}

void pack(std::span<const u64> values, Format format, std::vector<u32>& words) {
  thread_local std::vector<u32> halves;
  halves.resize(values.size());
  for (int shift = 0; shift < 8 * size_of(format); shift += 32) {
    for (std::size_t i = 0; i < values.size(); ++i) halves[i] = static_cast<u32>(values[i] >> shift);
    pack(halves, words);
  }
}

std::vector<u32> Unpacker::numbers(std::size_t count) {
  const u32 runs = *next++;
  std::vector<u32> list(next, next + (runs == 0 ? count : 0));
  next += list.size();
  for (u32 run = 0; run < runs; ++run, next += 3) {
    for (u32 i = 0; i < next[0]; ++i) list.push_back(next[1] + i * next[2]);
  }
  return list;
}

std::vector<u64> Unpacker::values(std::size_t count, Format format) {
  std::vector<u64> list(count);
  for (int shift = 0; shift < 8 * size_of(format); shift += 32) {
    const std::vector<u32> halves = numbers(count);
    for (std::size_t i = 0; i < count; ++i) list[i] |= u64{halves[i]} << shift;
  }
  return list;
}

}  // namespace pmpp::inspect
