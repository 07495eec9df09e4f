#include "base/bytes.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/files.h"

namespace pmpp {
namespace {

constexpr u64 SMALLEST_MAPPING = 64 << 10;
constexpr u64 HUGE_PAGE = 2 << 20;

void* map(u64 size, int flags, int file, u64 offset) {
  void* bytes = mmap(nullptr, size, PROT_READ | PROT_WRITE, flags, file, static_cast<off_t>(offset));
  if (bytes == MAP_FAILED) throw std::bad_alloc();
  return bytes;
}

}  // namespace

Bytes::Bytes(u64 size, Use use) {
  if (size < (use == Use::Dense ? HUGE_PAGE : SMALLEST_MAPPING)) {
    bytes_.reset(std::calloc(size + 1, 1));
    if (!bytes_) throw std::bad_alloc();
    return;
  }
  bytes_ = {map(size, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0), Release{size}};
  madvise(bytes_.get(), size, use == Use::Dense ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

Bytes::Bytes(u64 size, std::string_view pattern)
    : Bytes(round_up(size, std::max<u64>(pattern.size(), SMALLEST_MAPPING)), Use::Sparse) {
  const Descriptor file(memfd_create("pattern", MFD_CLOEXEC));
  if (write(file.get(), pattern.data(), pattern.size()) != std::ssize(pattern)) throw std::bad_alloc();
  for (u64 at = 0; at < size; at += pattern.size()) {
    if (mmap(get() + at, pattern.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file.get(),
             0) == MAP_FAILED)
      throw std::bad_alloc();
  }
}

Bytes::Bytes(u64 size, int file, u64 offset) {
  const u64 lead = offset % getpagesize();
  bytes_ = {static_cast<u8*>(map(lead + size, MAP_SHARED, file, offset - lead)) + lead, Release{lead + size}};
}

void Bytes::Release::operator()(void* bytes) const {
  if (mapped == 0) return std::free(bytes);
  munmap(static_cast<u8*>(bytes) - reinterpret_cast<std::uintptr_t>(bytes) % getpagesize(), mapped);
}

}  // namespace pmpp
