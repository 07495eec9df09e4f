#include "judge/catalog/inputs.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "judge/catalog/case_name.h"
#include "judge/catalog/elements.h"

namespace pmpp {
namespace {

/// Each run of this many elements has a generator of its own.
constexpr Index CHUNK = 1 << 16;

std::uint64_t trial_seed(const std::string& case_name, std::uint64_t seed, int repeat) {
  for (const unsigned char c : case_name) seed = Random(seed).bits() + c;
  return Random(seed + repeat).bits();
}

}  // namespace

std::uint64_t HostArray::bytes() const { return size * element_size(element); }

std::uint64_t HostArray::counted_bytes() const { return counted() * element_size(element); }

TrialInputs::TrialInputs(std::string case_name, std::uint64_t seed, int repeat, int threads)
    : case_name_(std::move(case_name)), random_(trial_seed(case_name_, seed, repeat)), threads_(threads) {}

int TrialInputs::size(const std::string& name) const { return case_size(case_name_, name); }

bool TrialInputs::has(const std::string& word) const { return case_has(case_name_, word); }

void TrialInputs::parallel(Index count, const std::function<void(Index)>& body) {
  in_parallel_runs(count, threads_, [&](Index first, Index end) {
    for (Index i = first; i < end; ++i) {
      throw_if_interrupted();
      body(i);
    }
  });
}

Array<char> TrialInputs::add(const std::string& name, Element element, Role role, const Shape& shape,
                             const Fill& fill) {
  HostArray& array = arrays_.emplace_back(HostArray{name, element, role, shape, 1});
  for (const Index extent : shape) array.size *= extent;
  if (role != Role::Output) array.data = Bytes(array.bytes());
  const std::uint64_t seed = random_.bits();
  parallel(fill ? (array.size + CHUNK - 1) / CHUNK : 0, [&](Index chunk) {
    fill_elements(element, array.data.get(), chunk * CHUNK, std::min((chunk + 1) * CHUNK, array.size), fill,
                  Random(Random(seed + chunk).bits()));
  });
  return {static_cast<int>(arrays_.size() - 1), array.data.get<char>(), array.size};
}

void TrialInputs::free_tail(int output, Index start) {
  HostArray& array = arrays_[output];
  if (start < 0 || start > array.size) {
    throw SetupError(
        fmt::format("the exercise asks for the first {} of the {} elements of {}", start, array.size, array.name));
  }
  array.free_tail = array.size - start;
}

}  // namespace pmpp
