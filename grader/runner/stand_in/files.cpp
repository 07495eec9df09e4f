// The system fails a read or a write whose buffer is under guard, where the program's own access would fault and be let
// in. So these touch each page of a mapped buffer first.
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <unistd.h>

#include "runner/stand_in/client.h"

namespace pmpp::stand_in {
namespace {

void touch(const void* buffer, std::size_t bytes, bool writes) {
  const Address end = address_of(buffer) + bytes;
  for (Address at = address_of(buffer); is_device_address(at) && at < end; at = round_up(at + 1, getpagesize())) {
    auto& byte = *pointer_to<volatile char*>(at);
    const char value = byte;
    if (writes) byte = value;
  }
}

template <class Function>
Function* from_libc(const char* name) {
  return reinterpret_cast<Function*>(dlsym(dlopen(LIBC_SO, RTLD_NOW | RTLD_NOLOAD), name));
}

}  // namespace

extern "C" {

ssize_t pmpp_read(int file, void* to, size_t bytes) __asm__("read");
ssize_t pmpp_write(int file, const void* from, size_t bytes) __asm__("write");
size_t pmpp_fread(void* to, size_t size, size_t count, void* file) __asm__("fread");
size_t pmpp_fwrite(const void* from, size_t size, size_t count, void* file) __asm__("fwrite");

ssize_t pmpp_read(int file, void* to, size_t bytes) {
  static auto* const real = from_libc<decltype(pmpp_read)>("read");
  touch(to, bytes, true);
  return real(file, to, bytes);
}

ssize_t pmpp_write(int file, const void* from, size_t bytes) {
  static auto* const real = from_libc<decltype(pmpp_write)>("write");
  touch(from, bytes, false);
  return real(file, from, bytes);
}

size_t pmpp_fread(void* to, size_t size, size_t count, void* file) {
  static auto* const real = from_libc<decltype(pmpp_fread)>("fread");
  touch(to, size * count, true);
  return real(to, size, count, file);
}

size_t pmpp_fwrite(const void* from, size_t size, size_t count, void* file) {
  static auto* const real = from_libc<decltype(pmpp_fwrite)>("fwrite");
  touch(from, size * count, false);
  return real(from, size, count, file);
}

}  // extern "C"
}  // namespace pmpp::stand_in
