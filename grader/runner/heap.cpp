#include "runner/heap.h"

#include <cerrno>
#include <map>
#include <mutex>

// The C library's own, under the names that it keeps for those who wrap them.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
void* __libc_malloc(std::size_t bytes);
void* __libc_calloc(std::size_t count, std::size_t bytes);
void* __libc_realloc(void* block, std::size_t bytes);
void* __libc_memalign(std::size_t alignment, std::size_t bytes);
void __libc_free(void* block);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace pmpp::host {
namespace {

template <class T>
struct Unnoted {
  using value_type = T;  // NOLINT(readability-identifier-naming)

  Unnoted() = default;
  template <class Other>
  explicit Unnoted(const Unnoted<Other>&) {}
  bool operator==(const Unnoted&) const = default;

  T* allocate(std::size_t count) {
    void* block = __libc_malloc(count * sizeof(T));
    if (block == nullptr) throw std::bad_alloc();
    return static_cast<T*>(block);
  }
  void deallocate(T* block, std::size_t) { __libc_free(block); }
};

using Blocks = std::map<Address, u64, std::greater<>, Unnoted<std::pair<const Address, u64>>>;

std::mutex blocks_mutex;

/// Blocks are made before any constructor runs, and freed after every destructor.
Blocks& blocks() {
  static Blocks& all = *new (__libc_malloc(sizeof(Blocks))) Blocks;
  return all;
}

void* noted(void* block, u64 bytes) noexcept {
  const std::scoped_lock lock(blocks_mutex);
  try {
    if (block != nullptr) blocks()[reinterpret_cast<Address>(block)] = bytes;
    return block;
  } catch (const std::bad_alloc&) {
    return block;
  }
}

void* forgotten(void* block) noexcept {
  const std::scoped_lock lock(blocks_mutex);
  blocks().erase(reinterpret_cast<Address>(block));
  return block;
}

}  // namespace

Span heap_block_at(Address address) {
  const std::scoped_lock lock(blocks_mutex);
  const auto found = blocks().lower_bound(address);
  const Span block = found != blocks().end() ? Span{found->first, found->second} : Span();
  return block.holds(address) ? block : Span();
}

}  // namespace pmpp::host

using pmpp::host::forgotten;
using pmpp::host::noted;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

void* malloc(std::size_t bytes) noexcept { return noted(__libc_malloc(bytes), bytes); }
void* calloc(std::size_t count, std::size_t bytes) noexcept {
  return noted(__libc_calloc(count, bytes), count * bytes);
}
void* realloc(void* block, std::size_t bytes) noexcept { return noted(__libc_realloc(forgotten(block), bytes), bytes); }
void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  return noted(__libc_memalign(alignment, bytes), bytes);
}
void free(void* block) noexcept { __libc_free(forgotten(block)); }

int posix_memalign(void** block, std::size_t alignment, std::size_t bytes) noexcept {
  if (alignment < sizeof(void*) || (alignment & (alignment - 1)) != 0) return EINVAL;
  *block = aligned_alloc(alignment, bytes);
  return *block != nullptr ? 0 : ENOMEM;
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
