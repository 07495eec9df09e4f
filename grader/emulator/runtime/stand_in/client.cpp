#include "emulator/runtime/stand_in/client.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "emulator/runtime/stand_in/host.h"

namespace pmpp::stand_in {
namespace {

std::recursive_mutex channel_mutex;

/// A fault on a guarded page is no crash: the device only wants to know of it.
bool lift_guard(std::uint64_t address) {
  const cudaError_t before = last_error();
  if (!is_device_address(address) || ask("the host", Call::HostTouched, {address}).error != cudaSuccess) return false;
  last_error() = before;
  const auto page = static_cast<std::uint64_t>(getpagesize());
  return mprotect(reinterpret_cast<void*>(address / page * page), page, PROT_READ | PROT_WRITE) == 0;
}

[[gnu::constructor]] void start() { host::watch_for_crashes(lift_guard); }

std::string receive_text(std::size_t size) {
  std::string text(size, '\0');
  host::receive(text.data(), size);
  return text;
}

}  // namespace

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

cudaError_t fail(cudaError_t error) {
  if (error != cudaSuccess) last_error() = error;
  return error;
}

Answer ask(std::string_view name, Call call, std::initializer_list<Word> words, const Details& details) {
  Request request{.call = call,
                  .payload_bytes = details.payload.size(),
                  .site = details.site != nullptr ? *details.site : host::call_site()};
  name.copy(request.name.data(), request.name.size());
  std::size_t count = 0;
  for (const Word word : words) request.words.at(count++) = word.value;

  const std::scoped_lock lock(channel_mutex);
  host::send(&request, sizeof request);
  host::send(details.payload.data(), details.payload.size());
  Reply reply;
  host::receive(&reply, sizeof reply);
  const Answer answer{fail(static_cast<cudaError_t>(reply.error)), reply.words, receive_text(reply.payload_bytes)};
  const std::string printed = receive_text(reply.printed_bytes);
  if (!printed.empty()) std::fwrite(printed.data(), 1, printed.size(), stdout);
  std::vector<Guard> guards(reply.guards);
  host::receive(guards.data(), guards.size() * sizeof(Guard));
  for (const Guard& guard : guards)
    mprotect(reinterpret_cast<void*>(guard.address), guard.bytes, guard.on != 0 ? PROT_NONE : PROT_READ | PROT_WRITE);
  if (answer.error == cudaSuccess && details.then) details.then();
  return answer;
}

void unsupported(std::string_view what) {
  ask(what, Call::Unsupported, {}, {.payload = what});
  std::abort();
}

void map_shared(std::uint64_t address, std::size_t bytes, void* at) {
  const auto offset = static_cast<off_t>(address - DEVICE_ADDRESSES_BEGIN);
  if (mmap(at, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, SHARED_DESCRIPTOR, offset) == MAP_FAILED) {
    unsupported("managed or pinned memory on this system");
  }
}

}  // namespace pmpp::stand_in

/// What the stub of a function that the stand-in lacks calls.
extern "C" [[noreturn]] void pmpp_unsupported(const char* name) { pmpp::stand_in::unsupported(name); }
