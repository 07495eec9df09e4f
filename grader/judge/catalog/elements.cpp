#include "judge/catalog/elements.h"

namespace pmpp {
namespace {

/// Calls `use(T())` with the type that stores an element.
template <class Use>
auto with_type(Element element, const Use& use) {
  switch (element) {
    case Element::Bool:
    case Element::U8: return use(std::uint8_t{});
    case Element::I8: return use(std::int8_t{});
    case Element::I32: return use(std::int32_t{});
    case Element::U32: return use(std::uint32_t{});
    case Element::I64: return use(std::int64_t{});
    case Element::U64: return use(std::uint64_t{});
    case Element::F16: return use(Half{});
    case Element::Bf16: return use(Bf16{});
    case Element::F32: return use(float{});
    default: return use(double{});
  }
}

}  // namespace

int element_size(Element element) {
  return with_type(element, [](auto value) { return static_cast<int>(sizeof value); });
}

double load_element(Element element, const void* array, Index index) {
  return with_type(element, [&]<class T>(T) { return static_cast<double>(static_cast<const T*>(array)[index]); });
}

void store_element(Element element, void* array, Index index, double value) {
  with_type(element, [&]<class T>(T) { static_cast<T*>(array)[index] = static_cast<T>(value); });
}

void fill_elements(Element element, void* array, Index first, Index end, const Fill& fill, Random random) {
  with_type(element, [&]<class T>(T) {
    for (Index i = first; i < end; ++i) static_cast<T*>(array)[i] = static_cast<T>(fill(random, i));
  });
}

bool are_within(Element element, const void* array, Index first, Index end,
                const std::function<Expected(Index)>& expected) {
  return with_type(element, [&]<class T>(T) {
    for (Index i = first; i < end; ++i) {
      if (!is_within(static_cast<double>(static_cast<const T*>(array)[i]), expected(i))) return false;
    }
    return true;
  });
}

}  // namespace pmpp
