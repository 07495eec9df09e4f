// How far the host's own arrays reach, where that can be known.
#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

#include "runner/heap.h"
#include "runner/stand_in/calls.h"

namespace pmpp::stand_in {
namespace {

/// A variable that the program exports.
Span variable_at(Address address) {
  Dl_info found{};
  void* entry = nullptr;
  if (dladdr1(pointer_to(address), &found, &entry, RTLD_DL_SYMENT) == 0 || entry == nullptr) return {};
  const Span variable{address_of(found.dli_saddr), static_cast<const ElfW(Sym)*>(entry)->st_size};
  return variable.holds(address) ? variable : Span();
}

/// All the local variables of the function that has this address among them.
Span frame_at(Address address) {
  constexpr u64 DEEPEST_STACK = u64{1} << 30;
  struct Search {
    Address wanted;
    Address below;
    Span frame{};
  } search{address, address_of(__builtin_frame_address(0))};
  const auto visit = [](_Unwind_Context* context, void* data) {
    Search& own = *static_cast<Search*>(data);
    const Address above = _Unwind_GetCFA(context);
    if (own.below <= own.wanted && own.wanted < above) own.frame = {own.below, above - own.below};
    own.below = above;
    return own.frame.bytes != 0 ? _URC_END_OF_STACK : _URC_NO_REASON;
  };
  if (address - search.below < DEEPEST_STACK) _Unwind_Backtrace(visit, &search);
  return search.frame;
}

}  // namespace

std::string overrun_of(const Span& span, const char* role) {
  if (span.address == 0 || is_device_address(span.address)) return "";
  const std::pair<Span (*)(Address), const char*> kinds[] = {{host::heap_block_at, "a block from malloc or new"},
                                                             {frame_at, "its function's local variables"},
                                                             {variable_at, "a variable"}};
  for (const auto& [find, what] : kinds) {
    const Span whole = find(span.address);
    if (whole.bytes == 0) continue;
    const u64 left = whole.address + whole.bytes - span.address;
    if (span.bytes <= left) return "";
    return std::string("the ") + role + " is " + std::to_string(span.bytes) + " bytes, but only " +
           std::to_string(left) + " are left of " + what +
           "\nSizes are in bytes, for malloc too. Check that the host's array is as long as the device's.";
  }
  return "";
}

}  // namespace pmpp::stand_in
